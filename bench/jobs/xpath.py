"""XPath on each record, and documents held in a column."""

import itertools
import random

from documents import ORDERS, day, varied, words
from harness import Bench, Command, job

MAPPING = """tree:
  orders/order[count(line) > 1]:
    $loop: orders
    "@id": id
    $xpath:
      lines integer: count(line)
      items integer: sum(line/qty)
      last: line[last()]/sku
      month: substring(day, 1, 7)
"""

STYLESHEET = """<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><output method="text"/>
<template match="/"><text>id,lines,items,last,month&#10;</text><for-each select="orders/order[count(line) > 1]">
<value-of select="concat(@id, ',', count(line), ',', sum(line/qty), ',', line[last()]/sku, ',', substring(day, 1, 7))"/>
<text>&#10;</text></for-each></template></stylesheet>
"""


@job
def per_record(bench: Bench) -> None:
    ORDERS.write(bench, megabytes=50)
    bench.write("m.yaml", MAPPING)
    bench.write("orders.xsl", STYLESHEET)
    flatten = "xmlmap flatten in.xml -m m.yaml -o ours.csv"
    xsltproc = Command("xsltproc -o theirs.csv orders.xsl in.xml")
    ours, theirs, xmllint = bench.seconds(Command(flatten), xsltproc, Command("xmllint --stream in.xml"))
    bench.same("ours.csv", "theirs.csv")
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s in {bench.peak_megabytes('{measured} ' + flatten):.0f} MB"
    bench.at_least("XPath on each record, against xsltproc", theirs / ours, 3, detail=detail)
    bench.at_least("XPath on each record, against xmllint --stream", xmllint / ours, 4)


@job
def beyond_the_record(bench: Bench) -> None:
    """Expressions that look at the header or the siblings, each of which could take time in the square of the records."""
    records = (f"<o id='{n}'><q>{n % 7}</q><note>the order with the number {n}</note></o>\n" for n in range(10**9))
    bench.generate("in.xml", 50, records, "<r><h> 3 </h>\n", "</r>")
    for predicate, value in (
        ("", "concat(/r/h, '-', @id)"),
        ("[q = number(/r/h)]", "@id"),
        ("", "normalize-space(../h)"),
        ("[position() > 1]", "@id"),
        ("", "count(preceding-sibling::o)"),
    ):
        bench.write("m.yaml", f'tree: {{"r/o{predicate}": {{$loop: o, $xpath: {{v: "{value}"}}}}}}')
        flatten = "xmlmap flatten in.xml -m m.yaml -o out/o.csv"
        ours, xmllint = bench.seconds(Command(flatten), Command("xmllint --stream in.xml"))
        detail = f"{bench.peak_megabytes('{measured} ' + flatten):.0f} MB"
        bench.at_least(f"{predicate or value}, against xmllint --stream", xmllint / ours, 1, detail=detail)


@job
def in_a_column(bench: Bench) -> None:
    rng = random.Random(1)

    def customer() -> str:
        phones = "".join(f"<phone>{rng.randint(1000000, 9999999)}</phone>" for _ in range(rng.randint(1, 3)))
        return (
            f"<customer><name>{words(rng, 2)}</name><since>{day(rng)}</since><address><street>{words(rng, 3)}</street>"
            f"<town>{words(rng, 1)}</town></address>{phones}</customer>"
        )

    records = list(itertools.islice(varied(rng, customer), int(1_000_000 * bench.scale)))
    bench.write("in.xml", "<all>\n" + "\n".join(records) + "\n</all>\n")
    bench.write("in.csv", "id,details\n" + "".join(f"{number},{text}\n" for number, text in enumerate(records)))
    tree = (
        "customer: {$loop: customers, name: name, since: since, address: {street: street, town: town},"
        " phone: {$loop: phones, $column: phone}}"
    )
    bench.write("file.yaml", f"tree: {{all/{tree}}}")
    bench.write("column.yaml", f"embedded: {{column: details}}\ntree: {{{tree}}}")
    from_file, from_column = "xmlmap flatten in.xml -m file.yaml -o", "xmlmap flatten in.csv -m column.yaml -o"
    bench.shell(f"{from_file} a/ && {from_column} b/ && diff -r a b && rm -r a b")
    one_file, column = bench.seconds(Command(f"{from_file} out/"), Command(f"{from_column} out/"))
    detail = f"{len(records) / column / 1e6:.1f} million documents a second"
    bench.at_least("Documents in a column, against the same records in one file", one_file / column, 0.5, detail=detail)
