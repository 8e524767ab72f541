from pathlib import Path

import pytest

import xmlmap

MAPPING = "tree: {d/r: {$loop: r, $column: v}}"


def test_repairs_are_chosen_and_counted() -> None:
    document = b"<d>\n<r>&eacute; & \xe9</r></d>"
    with pytest.raises(xmlmap.DataError, match="--repair all"):
        xmlmap.flatten(document, MAPPING, xml_encoding="latin1")
    tables = xmlmap.flatten(document, repair="all", xml_encoding="latin1")
    assert [table.column(0).to_pylist() for table in tables.values()] == [["é & é"]]
    assert tables.summary.repairs == (
        xmlmap.RepairCount("html_entity", 1, "<input 1>", 2),
        xmlmap.RepairCount("bare_ampersand", 1, "<input 1>", 2),
    )


def test_text_is_not_decoded_again_whatever_is_declared_or_stated() -> None:
    document = '<?xml version="1.0" encoding="latin1"?><d><r>é</r></d>'
    assert xmlmap.flatten("\n\n" + document * 2, MAPPING)["r"]["v"].to_pylist() == ["é", "é"]
    assert xmlmap.flatten(document, MAPPING, xml_encoding="latin1")["r"]["v"].to_pylist() == ["é"]


def test_files_are_picked_in_subfolders(tmp_path: Path) -> None:
    (tmp_path / "in/01").mkdir(parents=True)
    (tmp_path / "in/01/day.xml").write_text("<d><r>1</r></d>")
    (tmp_path / "in/index.xml").write_text("<index/>")
    assert xmlmap.flatten(tmp_path / "in", MAPPING, recursive=True, include="day*")["r"]["v"].to_pylist() == ["1"]
