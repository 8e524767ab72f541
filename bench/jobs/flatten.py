"""XML to CSV, against a streaming flattener on quick-xml."""

from documents import DEEP, KINDS, ORDERS, TYPED_ORDERS, Kind
from harness import BASELINES, BUILT_BASELINES, Bench, Command, job

FLATTEN = "xmlmap flatten in.xml -m m.yaml -o out/"


def quickxml(bench: Bench, kind: Kind, folder: str) -> str:
    bench.shell(f"cd '{BASELINES}/quickxml' && cargo build --release --offline --target-dir '{BUILT_BASELINES}'")
    tables = " ".join(f"{folder}/{table}.csv {paths}" for table, paths in kind.quickxml.items())
    return f"'{BUILT_BASELINES}/release/quickxml-flatten' in.xml {tables}"


@job
def records(bench: Bench) -> None:
    for kind in KINDS:
        kind.write(bench)
        bench.shell(f"mkdir -p peer && {quickxml(bench, kind, 'peer')} && {FLATTEN}")
        for table in kind.quickxml:
            bench.shell(f"tail -n +2 out/{table}.csv | cmp - peer/{table}.csv")
        ours, alone, theirs, copy = bench.seconds(
            Command(FLATTEN),
            Command(f"{FLATTEN} --threads 1"),
            Command(quickxml(bench, kind, "out")),
            Command("cp in.xml out/"),
        )
        size = bench.megabytes("in.xml")
        detail = f"{size / ours:,.0f} MB/s; baseline {size / theirs:,.0f}; `cp` {size / copy:,.0f}"
        bench.at_least(f"Flatten {kind.title}, against quick-xml", theirs / ours, kind.target, detail=detail)
        if kind in (ORDERS, DEEP):
            bench.at_least("The same on one thread", theirs / alone, 6, detail=f"{size / alone:,.0f} MB/s")


@job
def keys_and_types(bench: Bench) -> None:
    ORDERS.write(bench)
    bench.write("typed.yaml", TYPED_ORDERS.replace("$key: id", ""))
    plain, with_types = bench.seconds(Command(FLATTEN), Command(FLATTEN.replace("m.yaml", "typed.yaml")))
    bench.at_most("Generated keys and typed columns, against plain text", with_types / plain, 1.3)


@job
def memory(bench: Bench) -> None:
    DEEP.write(bench, megabytes=20, frame=False)
    bench.write("head", DEEP.head)
    bench.write("tail", DEEP.tail)
    key = "<t:Id>ST-1</t:Id>"
    bench.write("late_head", DEEP.head.replace(key, ""))
    bench.write("late_tail", key + DEEP.tail)
    for what, ends in (("", ""), (", the parent's key last", "late_")):
        stream = f"(cat {ends}head; for i in $(seq 100); do cat in.xml; done; cat {ends}tail)"
        peak = bench.peak_megabytes(f"{stream} | {{measured}} xmlmap flatten - -m m.yaml -o {ends}out/")
        bench.at_most(f"Peak memory on {bench.megabytes('in.xml') / 10:.0f} GB through a pipe{what}", peak, 100, " MB")
    bench.same("out/entries.csv", "late_out/entries.csv")
