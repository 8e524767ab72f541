"""Work on rows: computed columns, a filter and a lookup."""

import csv
import itertools
import random
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from documents import day, words
from harness import Bench, Command, job

PRODUCTS = 1_000_000

TREE = """tree:
  sales/sale:
    $loop: sales
    "@id": id
    day: day date
    customer: customer
    sku: sku
    qty: qty integer
    price: price decimal
"""

WORK = """lookups:
  product: {file: products.csv}
tables:
  sales:
    flatten:
      join: [{lookup: product, by: {code: sku}}]
      compute:
        total decimal(2): qty * price * 1.19
        customer: upper(customer)
        title: coalesce(product.title, sku)
        year: year(day)
        size: case when qty >= 100 then 'bulk' else 'retail' end
      where: total > 1000
"""


def sales(rng: random.Random) -> Iterator[str]:
    """They name products at random, so the lookup misses the processor's caches. One in eleven names none."""
    heads = [f"    <day>{day(rng)}</day>\n    <customer>{words(rng, 2)}</customer>\n" for _ in range(5_000)]
    tails = [
        f"    <qty>{rng.randint(1, 200)}</qty>\n    <price>{rng.randint(1, 99999) / 100:.2f}</price>\n"
        for _ in range(5_003)
    ]
    for number, head, tail in zip(itertools.count(1), itertools.cycle(heads), itertools.cycle(tails)):
        sku = int(rng.random() * PRODUCTS * 1.1)
        yield f'  <sale id="{number}">\n{head}    <sku>P{sku:07}</sku>\n{tail}  </sale>\n'


def worked_out(bench: Bench, titles: dict[str, str]) -> Iterator[list[str]]:
    with (bench.folder / "plain.csv").open(encoding="utf-8") as file:
        for number, date, customer, sku, qty, price in itertools.islice(csv.reader(file), 1, None):
            total = (int(qty) * Decimal(price) * Decimal("1.19")).quantize(Decimal("0.01"), ROUND_HALF_UP)
            size = "bulk" if int(qty) >= 100 else "retail"
            title = titles.get(sku, sku)
            if total > 1000:
                yield [number, date, customer.upper(), sku, qty, price, str(total), title, date[:4], size]


@job
def computed_columns(bench: Bench) -> None:
    rng = random.Random(1)
    titles = {f"P{number:07}": words(rng, 2) for number in range(PRODUCTS)}
    products = "".join(f"{code},{title},12\n" for code, title in titles.items())
    bench.write("products.csv", "code,title,stock\n" + products)
    bench.generate("in.xml", 500, sales(rng), "<sales>\n", "</sales>\n")
    bench.write("plain.yaml", TREE)
    bench.write("work.yaml", TREE + WORK)

    bench.shell("xmlmap flatten in.xml -m plain.yaml -o plain.csv && xmlmap flatten in.xml -m work.yaml -o work.csv")
    with (bench.folder / "work.csv").open(encoding="utf-8") as file:
        for ours, expected in zip(itertools.islice(csv.reader(file), 1, None), worked_out(bench, titles), strict=True):
            if ours != expected:
                raise SystemExit(f"expected {expected}, found {ours}")
    bench.shell("rm plain.csv work.csv")

    flatten = "xmlmap flatten in.xml -o out/ -m"
    plain, work = bench.seconds(Command(f"{flatten} plain.yaml"), Command(f"{flatten} work.yaml"))
    size = bench.megabytes("in.xml")
    detail = f"{size / work:,.0f} MB/s on {size:,.0f} MB, loading included; plain {size / plain:,.0f}"
    what = "Five computed columns, a filter and a million-row lookup, against plain"
    bench.at_least(what, plain / work, 0.5, detail=detail)
