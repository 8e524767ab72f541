"""The studio, by the calls that its page makes: the time to the first tree, and from a change to its preview."""

import json
import random
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from documents import ORDERS, day, varied, words
from harness import ROOT, XMLMAP, Bench, job

UBL = ROOT.parent / "shared" / "corpus" / "ubl21-peppol" / "schema" / "maindoc" / "UBL-Invoice-2.1.xsd"
EXAMPLE = ROOT / "mappings" / "invoice"
SIZES = (("5 KB", 0.005), ("1 GB", 1000))
TARGET_MILLISECONDS = 200
ORDERS_DTD = """<!ELEMENT orders (order*)>
<!ELEMENT order (#PCDATA)>
<!ATTLIST order id CDATA #REQUIRED day CDATA #IMPLIED note CDATA #IMPLIED>
"""
ORDERS_FROM_CSV = """schema: orders.dtd
tree:
  orders/order: {$loop: orders, $column: customer, "@id": id integer, "@day": day date, "@note": {$value: NAME}}
"""


class Page:
    """Asks a running studio what its page would."""

    def __init__(self, address: str, direction: str) -> None:
        self.address = address
        self.direction = direction
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, name: str, yaml: str) -> Any:
        body = json.dumps({"yaml": yaml, "direction": self.direction, "rows": 50}).encode()
        request = urllib.request.Request(self.address + name, body, {"Content-Type": "application/json"})
        with self.opener.open(request) as response:
            return json.load(response)

    def load(self, yaml: str, has_sample: bool) -> None:
        """Returns once the tree shows, with the sample's counts if there is one."""
        for name in ("", "main.js", "main.css"):
            with self.opener.open(self.address + name) as response:
                response.read()
        self.call("state", yaml)
        while not any(root["count"] or not has_sample for root in self.call("outline", yaml)["roots"]):
            time.sleep(0.03)

    def change(self, yaml: str, expected: str) -> None:
        self.call("outline", yaml)
        if expected not in json.dumps(self.call("preview", yaml)):
            raise SystemExit(f"the preview lacks {expected}")


@contextmanager
def running_studio(bench: Bench, files: list[str], direction: str) -> Iterator[Page]:
    command = [str(XMLMAP), "studio", "--no-open", "new.yaml", *files]
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield Page(server.stdout.readline().decode().strip(), direction)
        finally:
            server.terminate()


def measure(bench: Bench, what: str, files: list[str], direction: str, mapping: str, renamed: str) -> None:
    """Each round starts a studio, and makes five changes from the moment that the tree shows.

    A change puts another name in the place of `renamed`, and its preview must have that name.
    """
    trees: list[float] = []
    slowest: list[float] = []
    changes: list[float] = []
    for _ in range(bench.rounds):
        start = time.perf_counter()
        with running_studio(bench, files, direction) as page:
            page.load("", has_sample=direction == "flatten")
            trees.append(1000 * (time.perf_counter() - start))
            page.call("preview", "")
            for number in range(5):
                start = time.perf_counter()
                page.change(mapping.replace(renamed, f"changed_{number}"), f"changed_{number}")
                changes.append(1000 * (time.perf_counter() - start))
            slowest.append(max(changes[-5:]))
    bench.at_most(f"Studio, {what}: from its start to the tree", statistics.median(trees), TARGET_MILLISECONDS, " ms")
    row = f"Studio, {what}: the slowest of five changes, to its preview"
    detail = f"median change {statistics.median(changes):.0f} ms"
    bench.at_most(row, statistics.median(slowest), TARGET_MILLISECONDS, " ms", detail)


@job
def flatten(bench: Bench) -> None:
    for title, megabytes in SIZES:
        ORDERS.write(bench, megabytes)
        mapping = ORDERS.mapping.replace("qty: qty", "qty: NAME")
        measure(bench, f"{title} of XML", ["in.xml"], "flatten", mapping, "NAME")


@job
def build(bench: Bench) -> None:
    bench.write("orders.dtd", ORDERS_DTD)
    rng = random.Random(1)
    for title, megabytes in SIZES:
        bodies = varied(rng, lambda: f"{words(rng, 8)},{day(rng)}\n")
        rows = (f"{number},{body}" for number, body in enumerate(bodies, 1))
        bench.generate("orders.csv", megabytes, rows, "id,customer,day\n")
        measure(bench, f"{title} of CSV", ["orders.csv", "orders.dtd"], "build", ORDERS_FROM_CSV, "NAME")


@job
def with_schema(bench: Bench) -> None:
    """With UBL 2.1 if it lies beside the project."""
    title, schema = ("UBL 2.1", str(UBL)) if UBL.exists() else ("its small schema", str(EXAMPLE / "invoice.xsd"))
    tables = str(EXAMPLE / "tables")
    mapping = EXAMPLE.with_suffix(".yaml").read_text().replace("schema: invoice/invoice.xsd", f"schema: {schema}")
    bench.write("m.yaml", mapping)
    bench.shell(f"xmlmap build '{tables}' -m m.yaml -o 'invoices/{{n}}.xml'")
    measure(bench, f"invoices to tables with {title}", ["invoices", schema], "flatten", mapping, "item")
    measure(bench, f"tables to invoices with {title}", [tables, schema], "build", mapping, "Tin Works")
