"""Holds the mappings for EN 16931 to public invoices that come in both syntaxes, and to the official schemas and rules.

Usage: invoice_pairs.py XMLMAP CORPUS    CORPUS has the folders en16931 and ubl21-peppol.
"""

import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path

KIT = Path(__file__).resolve().parents[2] / "mappings" / "en16931"
XMLMAP, CORPUS = (Path(argument).resolve() for argument in sys.argv[1:3])
UBL_SCHEMAS = CORPUS / "ubl21-peppol/schema/maindoc"
CHECKS: dict[str, list[str | Path]] = {
    "ubl": ["--schema", UBL_SCHEMAS / "UBL-Invoice-2.1.xsd", "--schema", UBL_SCHEMAS / "UBL-CreditNote-2.1.xsd",
            "--rules", CORPUS / "en16931/rules/ubl/EN16931-UBL-validation.sch"],
    "cii": ["--schema", CORPUS / "en16931/schema-cii/CrossIndustryInvoice_100pD16B.xsd",
            "--rules", CORPUS / "en16931/rules/cii/EN16931-CII-validation.sch"],
}  # fmt: skip

# The values in which the originals differ from each other, by the end of their path.
FILLERS = {
    "OrderReference/ID": {"Dummywert", "NA"},
    "BuyerOrderReferencedDocument/IssuerAssignedID": {"Dummywert"},
    "PartyTaxScheme/TaxScheme/ID": {"???", "FC"},
}
VAT_IDS = {"DE152338654", "DE 123456789"}
REASONS = {"Umkehrung der Steuerschuldnerschaft", "als gemeinnützig anerkannt"}
DIFFERENCES = {
    "01.21a": {
        "PartyTaxScheme/CompanyID": VAT_IDS,
        "SpecifiedTaxRegistration/ID": VAT_IDS,
        "ExemptionReason": REASONS,
        "PaymentMeansCode/@name": {"Information", "Rechnung"},
        "PaymentMeans/Information": {"Information", "Rechnung"},
        "AllowanceTotalAmount": {"0"},
        "AllowanceTotalAmount/@currencyID": {"EUR"},
    }
}


def xmlmap(*arguments: str | Path) -> None:
    subprocess.run([XMLMAP, *arguments, "-q"], check=True)


def by_value(text: str) -> str:
    """Amounts may differ in the zeros at their end."""
    try:
        return f"{Decimal(text).normalize():f}" if "." in text else text
    except InvalidOperation:
        return text


def values_in(element: ET.Element, path: str = "") -> Counter[tuple[str, str]]:
    values = Counter((f"{path}/@{name}", value) for name, value in element.attrib.items())
    if len(element) == 0 and element.text:
        values[path, by_value(element.text)] += 1
    for child in element:
        values += values_in(child, f"{path}/{child.tag.split('}')[-1]}")
    return values


def disagreements(converted: Path, twin: Path) -> list[str]:
    ours, theirs = (values_in(ET.parse(file).getroot()) for file in (converted, twin))
    known = FILLERS | DIFFERENCES.get(twin.name.split("-")[0], {})
    return [
        f"{twin.name}: only {side} has {path} = {value!r}"
        for side, values in (("the conversion", ours - theirs), ("the twin", theirs - ours))
        for path, value in values
        if not any(path.endswith(end) and value in allowed for end, allowed in known.items())
    ]


def main(scratch: Path) -> int:
    pairs = [
        {"ubl": ubl, "cii": ubl.with_name(ubl.name.replace("_ubl", "_uncefact"))}
        for ubl in sorted((CORPUS / "en16931/pairs").glob("*_ubl.xml"))
    ]
    faults = [] if pairs else ["there are no pairs"]
    for source, target in (("ubl", "cii"), ("cii", "ubl")):
        mapping, folder = KIT / f"{target}.yaml", scratch / target
        for example in ("export", "every-term"):
            xmlmap("build", KIT / example, "-m", mapping, "-o", folder / "{number}.xml")
        for pair in pairs:
            converted = folder / pair[target].name
            xmlmap("convert", pair[source], "--from", KIT / f"{source}.yaml", "--to", mapping, "-o", converted)
            faults += disagreements(converted, pair[target])
        xmlmap("validate", folder, *CHECKS[target])
    print("\n".join(faults) or f"{len(pairs)} pairs: both conversions of each are valid, and agree with their twins")
    return 1 if faults else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
