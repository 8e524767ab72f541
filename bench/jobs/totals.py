"""Totals over each parent's rows, against the same job without them."""

import csv
import re
from collections import defaultdict
from decimal import Decimal

from documents import ORDERS, TYPED_ORDERS
from harness import Bench, Command, job

AHEAD = TYPED_ORDERS.replace("    line:\n", "    total: {$sum: lines.price}\n    line:\n")
COMPUTED = TYPED_ORDERS + "tables:\n  orders: {flatten: {compute: {total: sum(lines.price)}}}\n"


def write_orders(bench: Bench) -> list[Decimal]:
    """in.xml and its tables in t/. Returns the total of each order, from a plain loop."""
    ORDERS.write(bench, megabytes=200)
    for name, mapping in {"plain": TYPED_ORDERS, "ahead": AHEAD, "computed": COMPUTED}.items():
        bench.write(f"{name}.yaml", mapping)
    bench.shell("rm -rf t && xmlmap flatten in.xml -m plain.yaml -o t/")
    totals: dict[str, Decimal] = defaultdict(Decimal)
    with (bench.folder / "t" / "lines.csv").open(encoding="utf-8") as file:
        for line in csv.DictReader(file):
            totals[line["id"]] += Decimal(line["price"])
    return list(totals.values())


@job
def build(bench: Bench) -> None:
    expected = write_orders(bench)
    bench.shell("xmlmap build t/ -m ahead.yaml -o ahead.xml")
    found = re.findall("<total>(.*)</total>", (bench.folder / "ahead.xml").read_text(encoding="utf-8"))
    if list(map(Decimal, found)) != expected:
        raise SystemExit("build wrote wrong totals")
    line = "xmlmap build t/ -o out/built.xml -m"
    plain, ahead = bench.seconds(Command(f"{line} plain.yaml"), Command(f"{line} ahead.yaml"))
    detail = f"{bench.megabytes('ahead.xml') / ahead:,.0f} MB/s of XML"
    bench.at_most("Build with a total ahead of each parent's rows, against plain", ahead / plain, 2, detail=detail)


@job
def flatten(bench: Bench) -> None:
    expected = write_orders(bench)
    bench.shell("xmlmap build t/ -m ahead.yaml -o ahead.xml && xmlmap flatten in.xml -m computed.yaml --table orders -o sums.csv")
    with (bench.folder / "sums.csv").open(encoding="utf-8") as file:
        if [Decimal(order["total"]) for order in csv.DictReader(file)] != expected:
            raise SystemExit("flatten computed wrong totals")
    line = "xmlmap flatten ahead.xml -o out/ -m"
    plain, computed, checked = bench.seconds(*(Command(f"{line} {name}.yaml") for name in ("plain", "computed", "ahead")))
    size = bench.megabytes("ahead.xml")
    for what, seconds in (("computing", computed), ("checking", checked)):
        detail = f"{size / seconds:,.0f} MB/s"
        bench.at_most(f"Flatten {what} a total of each parent's rows, against plain", seconds / plain, 1.5, detail=detail)
