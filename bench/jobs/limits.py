"""Inputs that lean on one limit each: how a run grows below it, and how soon it ends past it."""

import shutil
import subprocess
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from harness import Bench, job

MAPPING = "tree: {d/r: {$loop: r, a: a}}\n"
HOLDING = "tree: {d: {$loop: d, $xpath: {n: count(//*)}}}\n"
XSD = "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>{}</xs:schema>"
OPEN_XSD = XSD.format("<xs:element name='d'/>")
# An entity that holds a tag leaves the whole document to libxml2.
FOR_LIBXML2 = "<!DOCTYPE d [<!ENTITY markup '<b/>'>]>"

COMMANDS = {
    "flatten": "xmlmap flatten in.xml -m m.yaml -o out/",
    "XPath": "xmlmap flatten in.xml -m holding.yaml -o out/",
    "validate": "xmlmap flatten in.xml -m m.yaml --schema open.xsd --validate -o out/",
    "infer": "xmlmap infer in.xml -o out/m.yaml",
    "infer and flatten": "xmlmap flatten in.xml -o out/",
    "append": "xmlmap build r.csv -m m.yaml --append -o in.xml",
    "embedded": "xmlmap flatten in.xml -m embedded.yaml -o out/",
    "workbook": "xmlmap build in.xlsx -m m.yaml -o out/d.xml",
    "import": "xmlmap import in.xml -o out/",
    "XSD": "xmlmap infer --schema in.xml -o out/m.yaml",
    "DTD": "xmlmap check m.yaml --schema in.dtd",
    "check": "xmlmap check in.yaml",
    "build": "xmlmap build in.csv -m m.yaml -o out/d.xml",
    "archive": "xmlmap flatten in.xml.zst -m m.yaml -o out/",
}
READERS = ("flatten", "infer", "append", "embedded", "workbook", "import")


def each(count: int, text: str) -> str:
    return "".join(text.format(number) for number in range(count))


def attributes(count: int) -> str:
    return "<e" + each(count, " a{}='1'") + "/>"


def multiplying_entities(count: int) -> str:
    levels = "".join(f"<!ENTITY e{level + 1} '{f'&e{level};' * 10}'>" for level in range(len(str(count)) - 1))
    return f"<!ENTITY e0 'ten bytes.'>{levels}<!ENTITY e '&e{len(str(count)) - 1};'>"


def in_groups(count: int, size: int, group: str, member: str) -> str:
    return "".join(group.format(number, each(size, member)) for number in range(count // size))


@dataclass(frozen=True)
class Case:
    """`text` makes what stands in the root element, or else the whole file, from a count."""

    what: str
    text: Callable[[int], str]
    commands: tuple[str, ...]
    usual: int = 0  # it is also run at ten times this
    past: int = 0
    option: str = ""
    doctype: Callable[[int], str] = lambda count: ""


def for_libxml2(count: int) -> str:
    return FOR_LIBXML2


CASES = [
    Case(
        "depth",
        lambda n: ("<e>" * n + "</e>" * n) * max(1, 200 * (n < 2000)),
        (*READERS, "XPath", "validate"),
        190,
        1_000_000,
        "--max-depth",
    ),
    Case("depth", lambda n: "<e>" * n + "</e>" * n, ("XSD",), past=1_000_000, option="--max-depth"),
    Case(
        "attributes",
        lambda n: attributes(n) * max(1, 20 * (n <= 10_000)),
        (*READERS, "XPath", "validate"),
        1000,
        1_000_000,
        "--max-attributes",
    ),
    Case("attributes", attributes, ("XSD",), past=1_000_000, option="--max-attributes"),
    Case("attributes through libxml2", attributes, ("flatten",), 1000, 1_000_000, "--max-attributes", for_libxml2),
    Case(
        "attributes in an entity",
        lambda n: "&e;",
        ("flatten",),
        1000,
        1_000_000,
        "--max-attributes",
        lambda n: f'<!DOCTYPE d [<!ENTITY e "{attributes(n)}">]>',
    ),
    Case(
        "declared attributes",
        lambda n: "<e/>",
        ("flatten",),
        1000,
        1_000_000,
        "--max-attributes",
        lambda n: "<!DOCTYPE d [<!ATTLIST e" + each(n, " a{} CDATA ''") + ">]>",
    ),
    Case(
        "namespaces",
        lambda n: "<e" + each(n, " xmlns:p{0}='u{0}' p{0}:a='1'") + "/>",
        ("flatten", "infer and flatten"),
        500,
        500_000,
        "--max-attributes",
    ),
    Case(
        "element names",
        lambda n: each(n, "<n{0}>1</n{0}>"),
        (*READERS, "XPath", "validate", "infer and flatten"),
        50_000,
    ),
    Case(
        "element names through libxml2",
        lambda n: each(n, "<n{}/>"),
        ("flatten",),
        19_000,
        2_000_000,
        "--max-names",
        for_libxml2,
    ),
    Case("element names", lambda n: each(n, "<n{}/>"), ("XSD",), past=2_000_000, option="--max-names"),
    Case("attribute names", lambda n: each(n, "<e a{}='1'/>"), ("infer",), 9000, 2_000_000, "--max-names"),
    Case(
        "rows of 2,000 columns with one value",
        lambda n: "".join(f"<e a{i % 2000}='1'/>" for i in range(n)),
        ("infer and flatten",),
        4000,
    ),
    Case(
        "attribute names on many elements",
        lambda n: "".join(f"<e{i % 2000} a{i}='1'/>" for i in range(n)),
        ("infer",),
        9000,
        2_000_000,
        "--max-names",
    ),
    Case(
        "entities",
        lambda n: "",
        ("flatten",),
        19_000,
        2_000_000,
        "--max-names",
        lambda n: "<!DOCTYPE d [" + each(n, "<!ENTITY e{} ''>") + "]>",
    ),
    Case(
        "nested entities",
        lambda n: "<e>&e;</e>",
        (*READERS, "XSD"),
        10_000,
        10**12,
        "--max-entity-expansion",
        lambda n: f"<!DOCTYPE d [{multiplying_entities(n)}]>",
    ),
    Case(
        "uses of a long entity",
        lambda n: "<e>&e;</e>" * n,
        (*READERS, "XSD"),
        90,
        1_000_000,
        "--max-entity-expansion",
        lambda n: f"<!DOCTYPE d [<!ENTITY e '{'x' * 10_000}'>]>",
    ),
    Case(
        "empty defaults",
        lambda n: "<e/>" * n,
        ("flatten",),
        100,
        1_000_000,
        "--max-entity-expansion",
        lambda n: "<!DOCTYPE d [<!ATTLIST e" + each(1000, " a{} CDATA ''") + ">]>",
    ),
    Case("one text", lambda n: f"<r><a>{'x' * n}</a></r>", READERS, 10_000_000, 300_000_000, "--max-value"),
    Case(
        "one text with tags in CDATA",
        lambda n: f"<r><a><![CDATA[{'<p>words</p>' * (n // 12)}]]></a></r>",
        ("flatten", "XPath"),
        10_000_000,
        300_000_000,
        "--max-value",
    ),
    Case(
        "one text through libxml2",
        lambda n: f"<r><a><![CDATA[{'<p>words</p>' * (n // 12)}]]></a></r>",
        ("flatten",),
        10_000_000,
        300_000_000,
        "--max-value",
        for_libxml2,
    ),
    Case("one field", lambda n: f'a\n"{"x" * n}"\n', ("build",), 10_000_000, 300_000_000, "--max-value"),
    Case("unpacked bytes", lambda n: "<r/>" * (n // 4), ("archive",), 900_000, 400_000_000, "--max-archive-expansion"),
    Case(
        "aliases",
        lambda n: MAPPING + "params:\n  p: &p x\n" + each(n, "  p{}: *p\n"),
        ("check",),
        9000,
        1_000_000,
        "--max-aliases",
    ),
    Case(
        "aliases of a long text",
        lambda n: MAPPING + f"params:\n  p: &p {'x' * 1_000_000}\n" + each(n, "  p{}: *p\n"),
        ("check",),
        9,
        50_000,
        "--max-aliases",
    ),
    Case(
        "nested YAML",
        lambda n: "tree: " + "{e: " * n + "{$loop: r, a: a}" + "}" * n,
        ("check",),
        39,
        1_000_000,
        "--max-mapping-depth",
    ),
    Case(
        "tables",
        lambda n: in_groups(n, 50, "<g{0}>{1}</g{0}>", "<t{0} a='1'/>" * 2),
        ("infer", "infer and flatten"),
        450,
        9000,
        "--max-tables",
    ),
    Case(
        "columns",
        lambda n: in_groups(n, 500, "<g{0}{1}/>", " a{}='1'"),
        ("infer", "infer and flatten"),
        9500,
        190_000,
        "--max-columns",
    ),
    Case(
        "declared elements",
        lambda n: "<!ELEMENT d (r*)><!ELEMENT r (a)><!ELEMENT a ANY>" + each(n, "<!ELEMENT e{} EMPTY>"),
        ("DTD",),
        19_000,
        2_000_000,
        "--max-names",
    ),
    Case(
        "declared attributes",
        lambda n: "<!ELEMENT d (r*)><!ELEMENT r (a)><!ELEMENT a ANY><!ATTLIST d" + each(n, " a{} CDATA #IMPLIED") + ">",
        ("DTD",),
        1000,
        1_000_000,
        "--max-attributes",
    ),
]


def write_workbook(bench: Bench, doctype: str, inside: str) -> None:
    links = "<Relationships><Relationship Id='1' Type='x/{}' Target='{}'/></Relationships>"
    row = "<row><c t='inlineStr'><is><t>a</t></is></c></row>"
    with zipfile.ZipFile(bench.folder / "in.xlsx", "w") as book:
        book.writestr("_rels/.rels", links.format("officeDocument", "book.xml"))
        book.writestr("_rels/book.xml.rels", links.format("worksheet", "sheet.xml"))
        book.writestr("book.xml", "<workbook><sheets><sheet name='r' id='1'/></sheets></workbook>")
        book.writestr("sheet.xml", f"{doctype}<worksheet><sheetData>{row}</sheetData>{inside}</worksheet>")


def prepare(bench: Bench, case: Case, command: str, count: int) -> None:
    bench.shell("rm -rf in.* out; mkdir out; printf 'a\\n1\\n' > r.csv")
    bench.write("m.yaml", MAPPING)
    bench.write("holding.yaml", HOLDING)
    bench.write("embedded.yaml", MAPPING + "embedded: {separator: '~~'}\n")
    bench.write("open.xsd", OPEN_XSD)
    doctype, text = case.doctype(count), case.text(count)
    if whole_file := {"check": "in.yaml", "build": "in.csv", "DTD": "in.dtd"}.get(command):
        bench.write(whole_file, text)
    elif command == "workbook":
        write_workbook(bench, doctype, text)
    elif command == "XSD":
        bench.write("in.xml", doctype + XSD.format(f"<xs:element name='d'/><xs:annotation>{text}</xs:annotation>"))
    else:
        root = "ProcessType" if command == "import" else "d"
        bench.write("in.xml", f"{doctype}<{root}>{text}</{root}>")
    if command == "archive":
        bench.shell("zstd -q --rm in.xml")


@dataclass(frozen=True)
class Outcome:
    status: int
    message: str
    seconds: float
    megabytes: float


def outcome_of(bench: Bench, case: Case, command: str, count: int) -> Outcome:
    """Seconds are those of the processor, which for one run are steadier than the clock's."""
    prepare(bench, case, command, count)
    line = f"{shutil.which('time')} -f '%U %S %M' -o used prlimit --cpu=10 {COMMANDS[command]}"
    done = subprocess.run(["bash", "-c", line], cwd=bench.folder, capture_output=True, text=True, check=False)
    user, system, kilobytes = (bench.folder / "used").read_text().split()[-3:]
    return Outcome(done.returncode, done.stderr, float(user) + float(system), int(kilobytes) * 1024 / 1e6)


@job
def growth(bench: Bench) -> None:
    for case in CASES:
        for command in case.commands if case.usual else ():
            small, large = (outcome_of(bench, case, command, count) for count in (case.usual, 10 * case.usual))
            # Too short a run says nothing about its growth.
            ratio = max(large.seconds / max(small.seconds, 0.1), large.megabytes / small.megabytes)
            detail = f"{small.seconds:.2f} to {large.seconds:.2f} s, {small.megabytes:.0f} to {large.megabytes:.0f} MB"
            if large.status != 0:
                ratio, detail = float("inf"), large.message[:200].strip()
            bench.at_most(f"{case.what}, {case.usual:,} and ten times that: {command}", ratio, 20, detail=detail)


@job
def refusals(bench: Bench) -> None:
    for case in CASES:
        for command in case.commands if case.past else ():
            run = outcome_of(bench, case, command, case.past)
            is_clear = run.status == 1 and case.option in run.message and run.megabytes <= 1000
            detail = f"{run.megabytes:.0f} MB" + (
                "" if is_clear else f", status {run.status}: {run.message[:200].strip()}"
            )
            seconds = run.seconds if is_clear else float("inf")
            bench.at_most(f"{case.what}, {case.past:,}: {command}", seconds, 5, " s", detail)
