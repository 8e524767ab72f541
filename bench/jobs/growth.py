"""Jobs whose shape, and not only their size, could make time or memory grow faster than the work."""

import random
from collections.abc import Callable

from harness import Bench, Command, job

LITTLE_MEMORY = "--memory 16M"
# The program itself, its pieces of input and its buffers come on top of --memory.
MOST_MEGABYTES = 64


def each(count: int, text: str, separator: str = "") -> str:
    return separator.join(text.format(number) for number in range(count))


def compare_sizes(bench: Bench, what: str, prepare: Callable[[int], Command], small: int) -> None:
    """Ten times the input may take twenty times as long. Too short a run says nothing, so it counts as 50 ms."""
    (before,), (after,) = (bench.seconds(prepare(count)) for count in (small, 10 * small))
    detail = f"{before:.2f} to {after:.2f} s"
    bench.at_most(f"{what.format(f'{small:,} and {10 * small:,}')}", after / max(before, 0.05), 20, detail=detail)


@job
def limits_of_rejects(bench: Bench) -> None:
    bench.generate(
        "in.xml", 262, (f"<r><id>{n}</id><qty>{n % 97} boxes</qty></r>\n" for n in range(10**9)), "<d>", "</d>"
    )
    bench.write("m.yaml", "tree: {d/r: {$loop: r, id: id integer, qty: qty integer}}")
    flatten = f"xmlmap flatten in.xml -m m.yaml -o out/r.csv --rejects out/bad.csv {LITTLE_MEMORY}"
    peak = bench.peak_megabytes(f"mkdir -p out; {{measured}} {flatten} -q; test $? = 3")
    bench.at_most("flatten --rejects of 262 MB in which every row is bad", peak, MOST_MEGABYTES, " MB")
    (seconds,) = bench.seconds(Command(f"{flatten} --max-rejects 10; test $? = 1"))
    bench.at_most("the same with --max-rejects 10", seconds, 0.5, " s")


@job
def limits_of_joins(bench: Bench) -> None:
    bench.write("parts.csv", "kit,part\n" + each(1000, "1,part number {}\n"))
    bench.write("in.xml", "<d>" + each(10_000, "<r id='{}' kit='1'/>\n") + "</d>")
    bench.write("in.csv", "id,kit\n" + each(10_000, "{},1\n"))
    work = "{join: [{lookup: parts, by: {kit: kit}, match: all}], compute: {part: parts.part}}"
    head = "lookups: {parts: {file: parts.csv}}\ntree: {d/r: {$loop: r, '@id': id, '@kit': kit"
    bench.write("flatten.yaml", f"{head}}}}}\ntables: {{r: {{flatten: {work}}}}}")
    bench.write("build.yaml", f"{head}, '@part': part}}}}\ntables: {{r: {{build: {work}}}}}")
    for command, files in (("flatten", "in.xml -o r.csv"), ("build", "in.csv -o r.xml")):
        peak = bench.peak_megabytes(f"{{measured}} xmlmap {command} {files} -m {command}.yaml {LITTLE_MEMORY}")
        bench.at_most(f"match: all with 1,000 matches a row: {command}", peak, MOST_MEGABYTES, " MB")


def write_wide_mapping(bench: Bench, columns: int) -> None:
    bench.write("m.yaml", "tree:\n  d/r:\n    $loop: r\n    $key: c0\n" + each(columns, "    c{0}: c{0}\n"))
    bench.write("in.xml", "<d>" + each(100, "<r>" + each(columns, "<c{0}>{{0}}</c{0}>") + "</r>\n") + "</d>")


@job
def limits_of_width(bench: Bench) -> None:
    def flatten(columns: int) -> Command:
        write_wide_mapping(bench, columns)
        return Command("xmlmap flatten in.xml -m m.yaml -o out/r.csv")

    def append(columns: int) -> Command:
        write_wide_mapping(bench, columns)
        bench.write("r.csv", each(columns, "c{}", ",") + "\n" + each(100, "{}" + ",new" * (columns - 1) + "\n"))
        return Command("xmlmap build r.csv -m m.yaml --append --on-conflict update -o old.xml", "cp in.xml old.xml")

    compare_sizes(bench, "flatten 100 rows of {} columns", flatten, 2000)
    compare_sizes(bench, "append with update, {} columns", append, 500)


@job
def limits_of_depth(bench: Bench) -> None:
    def chains(depth: int, is_shuffled: bool) -> Command:
        bench.write("m.yaml", "tree: {d/n: {$loop: n, '@k': k, n: {$like: n}}}\nxml: {indent: 0}")
        rows = [f"{row + 1},{row if row % depth else ''},x\n" for row in range(200 * depth)]
        if is_shuffled:
            random.Random(1).shuffle(rows)
        bench.write("n.csv", "n_row,parent_n_row,k\n" + "".join(rows))
        return Command("xmlmap build n.csv -m m.yaml -o out/d.xml")

    def descendants(depth: int) -> Command:
        bench.write("m.yaml", "tree: {//n: {$loop: n, '@k': k, //p: {$column: p, $many: first}}}")
        bench.write("in.xml", "<d>" + ("<n k='1'><p>x</p>" * depth + "</n>" * depth) * 20 + "</d>")
        return Command("xmlmap flatten in.xml -m m.yaml -o out/n.csv")

    compare_sizes(bench, "build 200 $like chains, {} deep", lambda depth: chains(depth, False), 50)
    compare_sizes(bench, "the same from shuffled rows, {} deep", lambda depth: chains(depth, True), 50)
    compare_sizes(bench, "//n with //p, {} deep", descendants, 100)


@job
def limits_of_prefixes(bench: Bench) -> None:
    records = (f"<p{n}:r xmlns:p{n}='urn:a' id='{n}'/>\n" for n in range(10**9))
    bench.generate("in.xml", 50, records, "<d xmlns='urn:a'>\n", "</d>")
    bench.write("m.yaml", "namespaces: {default: 'urn:a'}\ntree: {d/r: {$loop: r, $key: id, '@id': id}}")
    bench.write("r.csv", "id\nnew\n")
    peak = bench.peak_megabytes(f"{{measured}} xmlmap build r.csv -m m.yaml --append -o in.xml {LITTLE_MEMORY}")
    bench.at_most("append with another prefix on each record", peak, MOST_MEGABYTES, " MB")
