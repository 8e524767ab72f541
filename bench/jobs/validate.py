"""Validating against an XSD, by itself and in flatten and build, against xmllint and Xerces-C."""

import shutil
from pathlib import Path

from documents import ORDERS
from harness import Bench, Command, job
from public_samples import CORPUS, Sample

ORDERS_SCHEMA = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
<xs:simpleType name="Name"><xs:restriction base="xs:string"><xs:minLength value="1"/><xs:maxLength value="70"/>
</xs:restriction></xs:simpleType>
<xs:element name="orders"><xs:complexType><xs:sequence>
<xs:element name="order" maxOccurs="unbounded"><xs:complexType><xs:sequence>
  <xs:element name="customer" type="Name"/>
  <xs:element name="day" type="xs:date"/>
  <xs:element name="note" type="Name" minOccurs="0"/>
  <xs:element name="line" maxOccurs="unbounded"><xs:complexType><xs:sequence>
    <xs:element name="sku"><xs:simpleType><xs:restriction base="xs:string">
      <xs:pattern value="[A-Z]{3,8}-\\d{1,5}"/></xs:restriction></xs:simpleType></xs:element>
    <xs:element name="qty"><xs:simpleType><xs:restriction base="xs:int">
      <xs:minInclusive value="1"/><xs:maxInclusive value="1000"/></xs:restriction></xs:simpleType></xs:element>
    <xs:element name="price"><xs:simpleType><xs:restriction base="xs:decimal">
      <xs:minExclusive value="0"/><xs:totalDigits value="10"/><xs:fractionDigits value="2"/>
    </xs:restriction></xs:simpleType></xs:element>
  </xs:sequence></xs:complexType></xs:element>
</xs:sequence>
<xs:attribute name="id" type="xs:long" use="required"/>
<xs:attribute name="status" use="required"><xs:simpleType><xs:restriction base="xs:token">
  <xs:enumeration value="new"/><xs:enumeration value="paid"/><xs:enumeration value="sent"/>
</xs:restriction></xs:simpleType></xs:attribute>
</xs:complexType></xs:element>
</xs:sequence></xs:complexType>
<xs:key name="order"><xs:selector xpath="order"/><xs:field xpath="@id"/></xs:key>
</xs:element></xs:schema>
"""

INVOICE = CORPUS / "ubl21-peppol" / "xml" / "ubl-tc434-example1.xml"
INVOICE_SCHEMA = CORPUS / "ubl21-peppol" / "schema" / "maindoc" / "UBL-Invoice-2.1.xsd"
PUBLIC: dict[str, tuple[Path | str, Path | str]] = {
    "camt.053": ("iso20022-camt053/xml/camt053.v8.xml", "iso20022-camt053/schema/camt.053.001.08.xsd"),
    "pain.001": ("iso20022-pain001/xml/pain001lib-pain.001.001.09.xml", "iso20022-pain001/schema/pain.001.001.09.xsd"),
    "UBL": (INVOICE, INVOICE_SCHEMA),
}


def compare(bench: Bench, title: str, schema: str) -> None:
    """For in.xml, and its mapping m.yaml."""
    bench.shell(f"rm -rf t && xmlmap flatten in.xml -m m.yaml -o t/ && xmlmap build t/ -m m.yaml --schema '{schema}' -o built.xml")
    xmllint = f"xmllint --stream --noout --schema '{schema}'"
    validate, flatten, build, on_input, on_result = bench.seconds(
        Command(f"xmlmap validate in.xml --schema '{schema}'"),
        Command(f"xmlmap flatten in.xml -m m.yaml --schema '{schema}' --validate -o out/"),
        Command(f"xmlmap build t/ -m m.yaml --schema '{schema}' -o out/built.xml"),
        Command(f"{xmllint} in.xml"),
        Command(f"{xmllint} built.xml"),
    )
    against = "against `xmllint --stream --schema`"
    detail = f"{bench.megabytes('in.xml') / validate:,.0f} MB/s"
    bench.at_least(f"Validate {title}, {against}", on_input / validate, 12, detail=detail)
    bench.at_least(f"Flatten {title} with `--validate`, {against}", on_input / flatten, 12)
    bench.at_least(f"A validated build of {title}, {against} on the result", on_result / build, 10)


def write_orders(bench: Bench) -> None:
    ORDERS.write(bench, megabytes=200)
    # The last digit of an order's number picks its status.
    statuses = (f"""s/<order id="[0-9]*[{digits}]"/& status="{word}"/""" for digits, word in (("0-1", "new"), ("2-6", "paid"), ("7-9", "sent")))
    bench.shell(f"LC_ALL=C sed -i '/<order /{{{';'.join(statuses)}}}' in.xml")
    bench.write("m.yaml", ORDERS.mapping.replace('"@id": id\n', '"@id": id\n    "@status": status\n'))
    bench.write("orders.xsd", ORDERS_SCHEMA)


@job
def orders(bench: Bench) -> None:
    """Patterns, an enumeration, ranges and a key."""
    write_orders(bench)
    compare(bench, "orders", "orders.xsd")


@job
def public(bench: Bench) -> None:
    """The public samples, grown to 200 MB, with their own schemas."""
    for title, (document, schema) in PUBLIC.items() if CORPUS.exists() else ():
        Sample(title, CORPUS / document, None).write(bench, 200)
        bench.shell("rm -f m.yaml && xmlmap infer in.xml -o m.yaml")
        compare(bench, title, str(CORPUS / schema))


@job
def one_invoice(bench: Bench) -> None:
    """Nearly all of this is loading the schema. Each command runs 20 times, so that starting the shell counts little."""
    if not CORPUS.exists():
        return
    lines = (f"{program} --schema '{INVOICE_SCHEMA}' '{INVOICE}'" for program in ("xmlmap validate", "xmllint --noout"))
    ours, theirs = bench.seconds(*(Command(f"for _ in {{1..20}}; do {line} || exit; done") for line in lines))
    detail = f"{ours * 50:,.1f} ms; xmllint {theirs * 50:,.1f} ms"
    bench.at_least("Validate one invoice with UBL 2.1, against `xmllint --schema`", theirs / ours, 2, detail=detail)


@job
def xerces(bench: Bench) -> None:
    """Needs SAX2Count, of Debian's libxerces-c-samples. It takes the schema from the document."""
    if not shutil.which("SAX2Count"):
        return
    write_orders(bench)
    hint = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="orders.xsd"'
    bench.shell(f"sed -i '2s#<orders>#<orders {hint}>#' in.xml")
    ours, theirs = bench.seconds(Command("xmlmap validate in.xml --schema orders.xsd"), Command("SAX2Count -v=always in.xml"))
    bench.at_least("Validate orders, against Xerces-C", theirs / ours, 10, detail=f"Xerces-C {theirs:.1f} s")
