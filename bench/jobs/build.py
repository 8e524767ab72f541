"""Tables to XML, and appending, against libxml2."""

import math
import random

from documents import ORDERS, WORDS, varied, words
from harness import ROOT, Bench, Command, job

BUILD = "xmlmap build t/ -m m.yaml -o out/built.xml"
APPEND = "xmlmap build lines=more.csv -m m.yaml --append -o out/in.xml"
FRESH_COPY = "rm -rf out && mkdir out && cp in.xml out/"


def write_orders(bench: Bench, megabytes: float = 200) -> None:
    """in.xml, its tables in t/, and in shuffled/ the same with the lines in a seeded random order."""
    ORDERS.write(bench, megabytes=megabytes)
    bench.shell("rm -rf t shuffled && xmlmap flatten in.xml -m m.yaml -o t/ && mkdir shuffled && cp t/orders.csv shuffled/")
    bench.shell("(head -1 t/lines.csv; tail -n +2 t/lines.csv | shuf --random-source=in.xml) > shuffled/lines.csv")


def write_more_lines(bench: Bench, count: int) -> None:
    rng = random.Random(3)
    orders = int(bench.shell("tail -1 t/orders.csv | cut -d, -f1"))
    rows = (f"{rng.randint(1, orders)},NEW-{number},1,{rng.randint(1, 999)}.50\n" for number in range(count))
    bench.write("more.csv", bench.shell("head -1 t/lines.csv") + "".join(rows))


@job
def multi_record(bench: Bench) -> None:
    rng = random.Random(1)

    def disc() -> str:
        date = f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/{rng.randint(1960, 2026)}"
        songs = "".join(f"02;{words(rng, 2)}{rng.choice([' &', '', '', ''])} {rng.choice(WORDS)}\n" for _ in range(rng.randint(1, 14)))
        libraries = "".join(f"03;{words(rng, 2)} library\n" for _ in range(rng.randint(0, 3)))
        return f"01;{words(rng, 3).upper()};{words(rng, 2)};{date}\n{songs}{libraries}"

    bench.generate("in.txt", 50, varied(rng, disc))
    writer = bench.program("discs_writer")
    bench.write("m.yaml", (ROOT / "mappings" / "discs.yaml").read_text().replace("$key: name", ""))
    build = "xmlmap build in.txt -m m.yaml -o"
    bench.shell(f"{build} ours.xml && '{writer}' in.txt theirs.xml")
    bench.same("ours.xml", "theirs.xml")
    ours, theirs = bench.seconds(Command(f"{build} out/a.xml"), Command(f"'{writer}' in.txt out/a.xml"))
    detail = f"{bench.megabytes('ours.xml') / ours:,.0f} MB/s of XML"
    bench.at_least("Build from a multi-record file, against libxml2's writer", theirs / ours, 4, detail=detail)


@job
def keyed_tables(bench: Bench) -> None:
    write_orders(bench)
    bench.shell(f"{BUILD} && xmlmap flatten out/built.xml -m m.yaml -o back/ && diff -r t back")
    ordered, shuffled, reading = bench.seconds(
        Command(BUILD), Command(BUILD.replace(" t/", " shuffled/")), Command("xmllint --stream --noout in.xml")
    )
    detail = f"{bench.megabytes('in.xml') / ordered:,.0f} MB/s of XML"
    bench.at_least("Build from two keyed tables, against `xmllint --stream` reading the result", reading / ordered, 6, detail=detail)
    bench.at_most("The same with shuffled child rows, against the ordered case", shuffled / ordered, 3)


@job
def append(bench: Bench) -> None:
    write_orders(bench)
    count = int(100_000 * bench.scale)
    write_more_lines(bench, count)
    bench.shell(f"{FRESH_COPY} && {APPEND} && test $(grep -c '<sku>NEW-' out/in.xml) = {count}")
    ours, theirs, reading = bench.seconds(
        Command(APPEND, before=FRESH_COPY), Command("xmllint -o out/in.xml in.xml"), Command("xmllint --stream --noout in.xml")
    )
    bench.at_least("Append 100,000 rows, against `xmllint -o` loading and saving", theirs / ours, 10, detail=f"{ours:.2f} s")
    bench.at_least("The same against `xmllint --stream` reading the document", reading / ours, 6)


@job
def growth(bench: Bench) -> None:
    """Ten times the sizes above, with the default --memory of 256M."""
    lines = {"ordered": BUILD, "shuffled": BUILD.replace(" t/", " shuffled/"), "append": APPEND}
    seconds: dict[str, list[float]] = {what: [] for what in lines}
    copying: list[float] = []
    for factor in (1, 10):
        write_orders(bench, megabytes=200 * factor)
        write_more_lines(bench, int(100_000 * factor * bench.scale))
        copying += bench.seconds(Command("cp in.xml out/"))
        for what, line in lines.items():
            command = Command(line, before=FRESH_COPY) if what == "append" else Command(line)
            seconds[what] += bench.seconds(command)
            if factor == 10:
                peak = bench.peak_megabytes(f"{command.before} && {{measured}} {line}")
                bench.at_most(f"Peak memory at 2 GB, {what}", peak, 256 * 1.048576 + 50, unit=" MB")
    rows = 2e6 * bench.scale
    for what, (small, large) in seconds.items():
        target = round(10 * math.log(10 * rows) / math.log(rows), 1)
        detail = f"{large:.1f} s; `cp` grows {copying[1] / copying[0]:.1f}x"
        bench.at_most(f"Time at 2 GB, {what}, against 200 MB", large / small, target, detail=detail)
