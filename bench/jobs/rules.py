"""The rules of EN 16931 on UBL invoices, against Saxon-HE on the official stylesheet."""

import re
from pathlib import Path

from harness import Bench, Command, job
from public_samples import CORPUS

INVOICE = CORPUS / "ubl21-peppol" / "xml" / "ubl-tc434-example1.xml"
RULES = CORPUS / "en16931" / "rules" / "ubl" / "EN16931-UBL-validation.sch"
STYLESHEET = CORPUS / "en16931" / "xslt" / "EN16931-UBL-validation.xslt"
SAXON = Path("/usr/share/java/Saxon-HE.jar")
CAN_RUN = CORPUS.exists() and SAXON.exists()


def ours(source: str) -> str:
    """Status 1 is an invoice that breaks a rule."""
    return f"{{ xmlmap validate {source} --rules '{RULES}' -q >out/findings || test $? = 1; }}"


def saxon(source: str) -> str:
    return f"java -cp {SAXON} net.sf.saxon.Transform -s:{source} -xsl:'{STYLESHEET}' -o:out{'' if source == 'in' else '/report.xml'}"


def compare_findings(bench: Bench, source: str) -> None:
    bench.shell(f"rm -rf out && mkdir out && {ours(source)} && {saxon(source)}")
    reports = "".join(file.read_text() for file in (bench.folder / "out").glob("*.xml"))
    expected = re.findall(r'<svrl:failed-assert\s+test="[^"]*"\s+id="([^"]*)"', reports)
    found = re.findall(r": (?:warning )?\[([A-Z][^]]*)\]", (bench.folder / "out" / "findings").read_text())
    if not expected or sorted(found) != sorted(expected):
        raise SystemExit(f"Saxon finds {sorted(set(expected))}, and xmlmap {sorted(set(found))}")


def with_lines(count: int) -> str:
    """The sample with its lines repeated. Its totals stay, so it breaks a few rules."""
    text = INVOICE.read_text(encoding="utf-8")
    lines = re.findall(r"<cac:InvoiceLine>.*?</cac:InvoiceLine>\s*", text, re.DOTALL)
    return text.replace("".join(lines), "".join(lines[number % len(lines)] for number in range(count)))


@job
def many_invoices(bench: Bench) -> None:
    """One in twenty has a wrong currency."""
    if not CAN_RUN:
        return
    text = INVOICE.read_text(encoding="utf-8")
    (bench.folder / "in").mkdir()
    count = round(1000 * bench.scale)
    for number in range(count):
        invoice = re.sub(r"<cbc:ID>[^<]*", f"<cbc:ID>{number}", text, count=1)
        bench.write(f"in/{number}.xml", invoice if number % 20 else invoice.replace(">EUR<", ">Euro<"))
    compare_findings(bench, "in")
    own, theirs = bench.seconds(Command(ours("in")), Command(saxon("in")))
    detail = f"{own * 1000:,.0f} ms; Saxon {theirs:.1f} s"
    bench.at_least(f"Check {count:,} invoices of 21 KB against EN 16931, against Saxon-HE", theirs / own, 10, detail=detail)


@job
def one_invoice(bench: Bench) -> None:
    """Nearly all of this is loading the rules. xmlmap runs 20 times, so that starting the shell counts little."""
    if not CAN_RUN:
        return
    bench.write("in.xml", with_lines(21))
    compare_findings(bench, "in.xml")
    own, theirs = bench.seconds(Command(f"for _ in {{1..20}}; do {ours('in.xml')} || exit; done"), Command(saxon("in.xml")))
    detail = f"{own * 50:,.1f} ms; Saxon {theirs:.1f} s"
    bench.at_least("Check one invoice, start to end, against Saxon-HE", theirs / own * 20, 30, detail=detail)


@job
def long_invoice(bench: Bench) -> None:
    if not CAN_RUN:
        return
    count = round(10_000 * bench.scale)
    bench.write("in.xml", with_lines(count))
    bench.write("longer.xml", with_lines(4 * count))
    compare_findings(bench, "in.xml")
    own, longer, theirs = bench.seconds(Command(ours("in.xml")), Command(ours("longer.xml")), Command(saxon("in.xml")))
    detail = f"{own * 1000:,.0f} ms; Saxon {theirs:.1f} s"
    bench.at_least(f"Check one invoice of {count:,} lines, against Saxon-HE", theirs / own, 10, detail=detail)
    bench.at_most("The time for four times as many lines", longer / own, 5)
