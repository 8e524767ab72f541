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
