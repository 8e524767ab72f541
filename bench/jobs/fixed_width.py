"""Fixed-width records against CSV, with the same rows, in both directions."""

import random
from collections.abc import Iterator

from documents import WORDS, day, varied, words
from harness import Bench, Command, job

TREE = """tree:
  payments/payment:
    $loop: payments
    "@id": id integer
    payee: payee
    day: day date
    reference: reference
    items: items integer
    amount: amount decimal(2)
"""
FIXED_WIDTH = """tables:
  payments:
    columns:
      - {name: id, width: 9, pad: 0}
      - {name: payee, width: 22}
      - {name: day, width: 10}
      - {name: reference, width: 15}
      - {name: items, width: 4}
      - {name: amount, width: 10, pad: 0, implied-decimals: 2}
"""


def payments(rng: random.Random) -> Iterator[str]:
    def body() -> str:
        return (
            f"    <payee>{words(rng, 2)}</payee>\n    <day>{day(rng)}</day>\n"
            f"    <reference>{rng.choice(WORDS[:20]).upper()}-{rng.randint(1, 99999)}</reference>\n"
            f"    <items>{rng.randint(1, 200)}</items>\n    <amount>{rng.randint(1, 9999999) / 100:.2f}</amount>\n"
        )

    for number, text in enumerate(varied(rng, body), 1):
        yield f'  <payment id="{number}">\n{text}  </payment>\n'


@job
def against_csv(bench: Bench) -> None:
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<payments>\n'
    bench.generate("in.xml", 200, payments(random.Random(1)), head, "</payments>\n")
    bench.write("csv.yaml", TREE)
    bench.write("fixed.yaml", TREE + FIXED_WIDTH)
    kinds = ("fixed", "csv")
    for kind in kinds:
        bench.shell(f"xmlmap flatten in.xml -m {kind}.yaml >{kind}.txt")
        bench.shell(f"xmlmap build {kind}.txt -m {kind}.yaml | cmp - in.xml")

    fixed, csv = bench.seconds(*(Command(f"xmlmap flatten in.xml -m {kind}.yaml >out/rows") for kind in kinds))
    bench.at_most("Flatten to fixed width, against CSV", fixed / csv, 1.5)
    fixed, csv = bench.seconds(*(Command(f"xmlmap build {kind}.txt -m {kind}.yaml -o out/in.xml") for kind in kinds))
    bench.at_most("Build from fixed width, against CSV", fixed / csv, 1.5)
