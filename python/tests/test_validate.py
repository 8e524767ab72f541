import pickle
from pathlib import Path

import pytest

import xmlmap

SCHEMA = '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d" type="int"/></schema>'


def test_findings_are_listed_in_the_order_of_the_inputs() -> None:
    Path("d.xsd").write_text(SCHEMA)
    Path("bad.xml").write_text("\n<d>x</d>")
    assert xmlmap.validate(b"<d>1</d>", "d.xsd") == []
    value, malformed = xmlmap.validate(["bad.xml", b"<d>"], Path("d.xsd"), threads=2)
    assert str(value) == 'bad.xml:2: /d: expected a whole number, found "x"; correct the value'
    assert (value.path, value.rule, value.level, malformed.rule) == ("/d", "value", "error", "malformed")


def test_a_mapping_gives_the_schema_and_the_column_of_the_documents() -> None:
    Path("d.xsd").write_text(SCHEMA)
    Path("rows.csv").write_text("xml\n<d>1</d>\n<d>y</d>\n")
    mapping = "schema: d.xsd\nembedded: {column: xml}\ntree: {d: {$loop: d, $column: v}}"
    assert [finding.line for finding in xmlmap.validate("rows.csv", mapping=mapping)] == [3]


def test_a_wrong_or_absent_schema_is_an_error_and_no_finding() -> None:
    Path("d.xsd").write_text(SCHEMA.replace('"int"', '"itn"'))
    with pytest.raises(xmlmap.MappingError, match="no type itn"):
        xmlmap.validate(b"<d/>", "d.xsd")
    with pytest.raises(xmlmap.UsageError):
        xmlmap.validate(b"<d/>")


RULES = """<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
<phase id="none"/><diagnostics><diagnostic id="x">use 0</diagnostic></diagnostics>
<pattern><rule context="d"><assert id="A" test=". >= 0" diagnostics="x">negative</assert></rule></pattern></schema>"""


def test_rules_give_findings_with_their_diagnostics() -> None:
    Path("r.sch").write_text(RULES)
    (finding,) = xmlmap.validate(b"<d>-1</d>", rules="r.sch")
    assert (finding.rule, finding.level, finding.message, finding.diagnostics) == ("A", "error", "negative", ("use 0",))
    assert [finding.rule for finding in xmlmap.validate(b"<d>1</d>", rules=["r.sch"], phase="none")] == ["unchecked"]


def test_a_mapping_keeps_its_rules_when_it_is_pickled() -> None:
    Path("r.sch").write_text(RULES)
    mapping = pickle.loads(pickle.dumps(xmlmap.Mapping("tree: {d: {$loop: d, $column: v}}", rules="r.sch")))
    with pytest.raises(xmlmap.Error, match=r"\[A\] negative \(use 0\)"):
        xmlmap.flatten(b"<d>-1</d>", mapping, validate=True)
