"""Python, Parquet and Spark. These run in the conda environment, on the wheel's own program."""

from documents import ORDERS, TYPED_ORDERS
from harness import BASELINES, ROOT, Bench, Command, job

ENVIRONMENT = ROOT / "build-conda" / "env"
FLATTEN = f"'{ENVIRONMENT}/bin/xmlmap' flatten in.xml -m m.yaml -o out/"


def prepare(bench: Bench, megabytes: float) -> None:
    bench.install_wheel()
    ORDERS.write(bench, megabytes)


def call_seconds(bench: Bench, script: str, *readers: str) -> list[float]:
    """The script checks that its readers agree, and prints the median time of each, without start-up."""
    command = bench.in_conda(f"python '{BASELINES}/{script}' {bench.rounds} {' '.join(readers)}")
    return [float(word) for word in bench.shell(command).split()]


@job
def flatten(bench: Bench) -> None:
    prepare(bench, 200)
    (command_line,) = bench.seconds(Command(FLATTEN))
    (ours,) = call_seconds(bench, "python_readers.py", "xmlmap")
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s, without Python's start-up"
    bench.at_most("Python's `flatten`, against the command line", ours / command_line, 1.2, detail=detail)


@job
def other_readers(bench: Bench) -> None:
    prepare(bench, 50)
    ours, *others = call_seconds(bench, "python_readers.py", "xmlmap", "lxml", "pandas")
    size = bench.megabytes("in.xml")
    for title, theirs in zip(("an lxml `iterparse` script", "`pandas.read_xml`"), others):
        detail = f"{size / ours:,.0f} MB/s; baseline {size / theirs:,.0f}"
        bench.at_least(f"Python's `flatten`, against {title}", theirs / ours, 30, detail=detail)


@job
def parquet(bench: Bench) -> None:
    prepare(bench, 200)
    for title, mapping in (("text", ORDERS.mapping), ("typed", TYPED_ORDERS)):
        bench.write("m.yaml", mapping)
        csv, ours = bench.seconds(Command(FLATTEN), Command(f"{FLATTEN} --format parquet"))
        build = f"'{ENVIRONMENT}/bin/xmlmap' build -m m.yaml"
        bench.shell(f"{build} out/ | cksum >ours && rm -r out && {FLATTEN} && {build} out/ | cksum >theirs")
        bench.same("ours", "theirs")
        detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s"
        bench.at_most(f"Parquet output of {title} columns, against CSV", ours / csv, 2, detail=detail)


@job
def spark(bench: Bench) -> None:
    prepare(bench, 500)
    ours, theirs = call_seconds(bench, "spark_readers.py")
    size = bench.megabytes("in.xml")
    detail = f"{size / ours:,.0f} MB/s; baseline {size / theirs:,.0f}"
    bench.at_least("Under Spark, warm, against its own XML reader", theirs / ours, 10, detail=detail)
