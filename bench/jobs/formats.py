"""Compressed input, JSON Lines, workbooks and start-up time."""

from documents import ORDERS
from harness import Bench, Command, job

FLATTEN = "xmlmap flatten in.xml -m m.yaml"


@job
def gzip_input(bench: Bench) -> None:
    ORDERS.write(bench)
    packed = "xmlmap flatten in.xml.gz -m m.yaml -o out/"
    bench.shell(f"gzip -k in.xml && {FLATTEN} -o plain/ && {packed}")
    bench.same("plain/lines.csv", "out/lines.csv")
    ours, theirs = bench.seconds(Command(packed), Command("gzip -dc in.xml.gz >/dev/null"))
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s of XML"
    bench.at_most("Flatten a .gz file, against `gzip -dc`", ours / theirs, 1.1, detail=detail)


@job
def json_lines(bench: Bench) -> None:
    ORDERS.write(bench)
    bench.shell(f"{FLATTEN} -o csv/ && {FLATTEN} -o jsonl/ --format jsonl")
    csv, jsonl = bench.seconds(Command(f"{FLATTEN} -o out/"), Command(f"{FLATTEN} -o out/ --format jsonl"))
    bench.at_most("Flatten to JSON Lines, against CSV", jsonl / csv, 1.5)

    bench.shell("xmlmap build csv -m m.yaml -o csv.xml && xmlmap build jsonl -m m.yaml -o jsonl.xml")
    bench.same("csv.xml", "jsonl.xml")
    csv, jsonl = bench.seconds(*(Command(f"xmlmap build {folder} -m m.yaml -o out/x.xml") for folder in ("csv", "jsonl")))
    bench.at_most("Build from JSON Lines, against CSV", jsonl / csv, 1.5)


@job
def small_job(bench: Bench) -> None:
    runs = 100
    ORDERS.write(bench, megabytes=0.005 / bench.scale)
    ours, theirs = bench.seconds(
        *(Command(f"for _ in $(seq {runs}); do {line}; done") for line in (f"{FLATTEN} -o out/", "xmllint --noout in.xml"))
    )
    detail = f"{ours / runs * 1e3:.1f} ms"
    bench.at_most("Flatten 5 KB to CSV, against `xmllint --noout`", ours / theirs, 5, detail=detail)


@job
def memory(bench: Bench) -> None:
    ORDERS.write(bench)
    bench.shell("gzip -1k in.xml && tar --zstd -cf in.tar.zst in.xml")
    for what, line in (
        ("a .gz file", "flatten in.xml.gz -o out/"),
        ("a .tar.zst archive", "flatten in.tar.zst -o out/"),
        ("flatten to JSON Lines", "flatten in.xml -o jsonl/ --format jsonl"),
        ("build from JSON Lines", "build jsonl -o /dev/null --memory 32M"),
    ):
        bench.at_most(f"Peak memory of {what}", bench.peak_megabytes(f"{{measured}} xmlmap {line} -m m.yaml"), 100, " MB")

    # As many rows as a sheet holds.
    ORDERS.write(bench, megabytes=100 / max(bench.scale, 1))
    for what, line in (("flatten to", "flatten in.xml -o t.xlsx"), ("build from", "build t.xlsx -o /dev/null --memory 32M")):
        peak = bench.peak_megabytes(f"{{measured}} xmlmap {line} -m m.yaml")
        bench.at_most(f"Peak memory of {what} a workbook", peak, 100, " MB")
