"""Inference against flattening, and small documents with a large schema against xmllint."""

from documents import KINDS
from harness import ROOT, Bench, Command, job

UBL = ROOT.parent / "shared" / "corpus" / "ubl21-peppol" / "schema" / "maindoc" / "UBL-Invoice-2.1.xsd"
EXAMPLE = ROOT / "mappings" / "invoice"


@job
def inference(bench: Bench) -> None:
    for kind in KINDS:
        kind.write(bench)
        infer, flatten = bench.seconds(
            Command("xmlmap infer in.xml -o out/m.yaml"), Command("xmlmap flatten in.xml -m m.yaml -o out/")
        )
        detail = f"{bench.megabytes('in.xml') / infer:,.0f} MB/s"
        bench.at_most(f"Infer {kind.title}, against flatten", infer / flatten, 2, detail=detail)


def large_schema(bench: Bench) -> tuple[str, str]:
    """A title and a file: UBL 2.1 if it lies beside the project, else the example's schema grown to that size."""
    if UBL.exists():
        return "UBL 2.1", str(UBL)
    note = f"<xs:annotation><xs:documentation>{'What this element is for. ' * 35}</xs:documentation></xs:annotation>"
    parts = "".join(f'<xs:element name="E{i}" type="xs:string" minOccurs="0">{note}</xs:element>\n' for i in range(12))
    content = f"<xs:sequence>{parts}</xs:sequence>"
    types = "".join(f'<xs:complexType name="T{i}">{content}</xs:complexType>' for i in range(250))
    bench.shell(f"cp '{EXAMPLE}'/*.xsd .")
    bench.write("large.xsd", (EXAMPLE / "invoice.xsd").read_text().replace("</xs:schema>", f"{types}</xs:schema>"))
    return "a 3 MB schema", "large.xsd"


def write_invoices(bench: Bench, folder: str, count: int) -> None:
    bench.shell(f"mkdir {folder}")
    invoices = "".join(f"{n},2027-01-04,2027-02-03,EUR,Buyer {n},19\n" for n in range(count))
    lines = "".join(f"{n},{line},Item {line},{line}.5,C62,{n % 90}.25\n" for n in range(count) for line in range(1, 6))
    bench.write(f"{folder}/invoices.csv", "number,issued,due,currency,buyer,tax_percent\n" + invoices)
    bench.write(f"{folder}/lines.csv", "number,line,item,quantity,unit,price\n" + lines)


@job
def invoices(bench: Bench) -> None:
    title, schema = large_schema(bench)
    for folder, count, what in (("one", 1, "One invoice"), ("many", 10_000, "10,000 invoices")):
        write_invoices(bench, folder, count)
        build = f"xmlmap build {folder}/ -m '{EXAMPLE}.yaml' --schema '{schema}' -o"
        bench.shell(f"{build} 'built_{folder}/{{number}}.xml'")
        ours, theirs = bench.seconds(
            Command(f"{build} 'out/{{number}}.xml'"), Command(f"xmllint --noout --schema '{schema}' built_{folder}/*")
        )
        detail = f"{ours * 1000:,.0f} ms; xmllint {theirs * 1000:,.0f} ms"
        row = f"{what} built with {title}, against `xmllint --schema` on the result"
        bench.at_most(row, ours / theirs, 2, detail=detail)
