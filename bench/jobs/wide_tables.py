"""Flatten with no mapping where inference has most to do, against the time that xmllint takes merely to read."""

import itertools
import random
from collections.abc import Iterator

from documents import ORDERS, words
from harness import Bench, Command, job

MEGABYTES = 100


def compare(bench: Bench, what: str, options: str, target: float) -> None:
    flatten = f"xmlmap flatten in.xml {options} -o out/"
    ours, theirs = bench.seconds(Command(flatten), Command("xmllint --stream --noout in.xml"))
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s"
    bench.at_least(f"Infer and flatten {what}, against `xmllint --stream`", theirs / ours, target, detail=detail)


@job
def rows(bench: Bench) -> None:
    rng = random.Random(1)
    ORDERS.write(bench, MEGABYTES)
    compare(bench, "with `--rows`", "--rows line", 3)

    def records(element: str, field: str) -> Iterator[str]:
        for number in itertools.count():
            names = [f"Field{number % 3}x{index}" for index in range(12)]
            yield f"<{element}>{''.join(field.format(name, words(rng, 2)) for name in names)}</{element}>\n"

    bench.generate("in.xml", MEGABYTES, records("Event", '<Data Name="{}">{}</Data>'), "<Log>", "</Log>")
    compare(bench, "fields named by an attribute", "--rows Event", 1)
    entries = records("dict", "<key>{}</key><string>{}</string>")
    bench.generate("in.xml", MEGABYTES / 10, entries, "<plist><array>", "</array></plist>")
    compare(bench, "a property list", "--rows dict", 0.1)


@job
def siblings(bench: Bench) -> None:
    rng = random.Random(1)
    facts = (
        f'<g:Fact{name}x context="c{number % 50}" unit="usd">{rng.randrange(10**8)}</g:Fact{name}x>\n'
        for number, name in enumerate(rng.randrange(500) for _ in itertools.count())
    )
    bench.generate("in.xml", MEGABYTES, facts, '<report xmlns:g="urn:facts">', "</report>")
    compare(bench, "siblings of 500 names", "", 2)
