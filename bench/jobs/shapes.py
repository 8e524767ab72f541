"""Flatten on documents and mappings of many shapes, against the time that xmllint takes merely to read them."""

import itertools
import random

from documents import ORDERS, orders, varied, words
from harness import Bench, Command, job

MEGABYTES = 100


def compare(bench: Bench, what: str, name: str = "in.xml", options: str = "-m m.yaml") -> None:
    flatten = f"xmlmap flatten {name} {options} -o out/"
    ours, theirs = bench.seconds(Command(flatten), Command(f"xmllint --stream --noout --noent {name}"))
    detail = f"{bench.megabytes(name) / ours:,.0f} MB/s"
    bench.at_least(f"Flatten {what}, against `xmllint --stream`", theirs / ours, 3, detail=detail)


@job
def spellings(bench: Bench) -> None:
    ORDERS.write(bench, MEGABYTES)
    bench.shell("xmlmap flatten in.xml -m m.yaml -o plain/")
    doctype = """1s/$/<!DOCTYPE orders [<!ENTITY uuml "\\&#252;">]>/; s/ü/\\&uuml;/g"""
    nested = """1s/$/<!DOCTYPE orders [<!ENTITY and "\\&amp;">]>/; 1!s/&amp;/\\&and;/g"""
    for what, conversion in {
        "a DOCTYPE with entities": f"sed '{doctype}' in.xml",
        "entities that hold references": f"sed '{nested}' in.xml",
        "ISO-8859-1": "sed 1s/UTF-8/ISO-8859-1/ in.xml | iconv -t ISO-8859-1",
        "UTF-16": "sed 1s/UTF-8/UTF-16/ in.xml | iconv -t UTF-16",
        "CRLF line ends": "sed 's/$/\\r/' in.xml",
        "values in CDATA": r"sed -E 's/<(sku|qty|price|customer)>([^<]*)</<\1><![CDATA[\2]]></' in.xml",
    }.items():
        bench.shell(f"{conversion} > other.xml && xmlmap flatten other.xml -m m.yaml -o same/ && diff -r plain same")
        compare(bench, what, "other.xml")


@job
def mappings(bench: Bench) -> None:
    ORDERS.write(bench, MEGABYTES)
    compare(bench, "with an inferred mapping, inference included", options="")
    bench.write("m.yaml", "tree:\n  //order: {$loop: orders, //customer: customer, //line: {$loop: lines, sku: sku}}")
    compare(bench, "with `//` steps")
    bench.write(
        "m.yaml",
        "tree:\n  orders/order:\n    $loop: orders\n    line[1]/sku: first\n"
        "    line[qty='7']: {$loop: sevens, sku: sku, price: price}",
    )
    compare(bench, "with predicates")
    bench.write("m.yaml", "tree:\n  orders/order: {$loop: orders, 'line[qty > 100]': {$loop: lines, sku: sku}}")
    compare(bench, "with a comparison in a predicate")


@job
def wide(bench: Bench) -> None:
    rng = random.Random(1)

    def fields(names: list[str]) -> str:
        return "".join(f"<{name}>{words(rng, 1)}</{name}>" for name in names if rng.random() < 0.8)

    columns = [f"field{number}" for number in range(500)]
    bench.generate("in.xml", MEGABYTES, varied(rng, lambda: f"<r>{fields(columns)}</r>\n", 300), "<d>", "</d>")
    bench.write("m.yaml", "tree:\n  d/r:\n    $loop: r\n" + "".join(f"    {name}: {name}\n" for name in columns))
    compare(bench, "500 optional columns")

    def record() -> str:
        kind = rng.randrange(100)
        return f"<kind{kind}>{fields(columns[:5])}</kind{kind}>\n"

    bench.generate("in.xml", MEGABYTES, varied(rng, record), "<d>", "</d>")
    own = ", ".join(f"{name}: {name}" for name in columns[:5])
    bench.write("m.yaml", "tree:\n" + "".join(f"  d/kind{n}: {{$loop: kind{n}, {own}}}\n" for n in range(100)))
    compare(bench, "100 tables in random order")


@job
def small_files(bench: Bench) -> None:
    (bench.folder / "in").mkdir()
    records = orders(random.Random(1))
    for number in range(20_000):
        bench.write(f"in/{number}.xml", ORDERS.head + "".join(itertools.islice(records, 10)) + ORDERS.tail)
    bench.write("m.yaml", ORDERS.mapping)
    for what, mapping in (("", "-m m.yaml"), (" with no mapping", "")):
        ours, theirs = bench.seconds(Command(f"xmlmap flatten in {mapping} -o out/"), Command("xmllint --noout in/*"))
        row = f"Flatten 20,000 small files{what}, against `xmllint`"
        bench.at_least(row, theirs / ours, 2, detail=f"{ours * 1e3:.0f} ms")
