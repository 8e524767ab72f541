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
    tails = [f"    <qty>{rng.randint(1, 200)}</qty>\n    <price>{rng.randint(1, 99999) / 100:.2f}</price>\n" for _ in range(5_003)]
    for number, head, tail in zip(itertools.count(1), itertools.cycle(heads), itertools.cycle(tails)):
        yield f'  <sale id="{number}">\n{head}    <sku>P{int(rng.random() * PRODUCTS * 1.1):07}</sku>\n{tail}  </sale>\n'


def worked_out(bench: Bench, titles: dict[str, str]) -> Iterator[list[str]]:
    with (bench.folder / "plain.csv").open(encoding="utf-8") as file:
        for number, date, customer, sku, qty, price in itertools.islice(csv.reader(file), 1, None):
            total = (int(qty) * Decimal(price) * Decimal("1.19")).quantize(Decimal("0.01"), ROUND_HALF_UP)
            size = "bulk" if int(qty) >= 100 else "retail"
            if total > 1000:
                yield [number, date, customer.upper(), sku, qty, price, str(total), titles.get(sku, sku), date[:4], size]


@job
def computed_columns(bench: Bench) -> None:
    rng = random.Random(1)
    titles = {f"P{number:07}": words(rng, 2) for number in range(PRODUCTS)}
    bench.write("products.csv", "code,title,stock\n" + "".join(f"{code},{title},12\n" for code, title in titles.items()))
    bench.generate("in.xml", 500, sales(rng), "<sales>\n", "</sales>\n")
    bench.write("plain.yaml", TREE)
    bench.write("work.yaml", TREE + WORK)

    bench.shell("xmlmap flatten in.xml -m plain.yaml -o plain.csv && xmlmap flatten in.xml -m work.yaml -o work.csv")
    with (bench.folder / "work.csv").open(encoding="utf-8") as file:
        for ours, expected in zip(itertools.islice(csv.reader(file), 1, None), worked_out(bench, titles), strict=True):
            if ours != expected:
                raise SystemExit(f"expected {expected}, found {ours}")
    bench.shell("rm plain.csv work.csv")

    plain, work = bench.seconds(*(Command(f"xmlmap flatten in.xml -m {name}.yaml -o out/") for name in ("plain", "work")))
    size = bench.megabytes("in.xml")
    detail = f"{size / work:,.0f} MB/s on {size:,.0f} MB, loading included; plain {size / plain:,.0f}"
    bench.at_least("Five computed columns, a filter and a million-row lookup, against plain", plain / work, 0.5, detail=detail)
