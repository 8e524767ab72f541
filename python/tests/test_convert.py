"""convert, nested rows, and rejected rows."""

from pathlib import Path

import pyarrow as pa
import pytest

import xmlmap

BARE = "xml: {indent: 0, declaration: false}\n"
TREE = "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, l: {$loop: lines, '@q': qty integer}}}\n"
DOCUMENT = b'<d><o id="1"><l q="2"/><l q="3"/></o><o id="2"/></d>\n'
NESTED = [{"id": 1, "lines": [{"qty": 2}, None, {"qty": 3}]}, {"id": 2, "lines": None}]


@pytest.fixture
def ours(tmp_path: Path) -> Path:
    (tmp_path / "ours.yaml").write_text(BARE + TREE)
    return tmp_path / "ours.yaml"


def test_convert_reads_xml_records_and_tables(tmp_path: Path, ours: Path) -> None:
    records = tmp_path / "records.yaml"
    records.write_text(TREE + "tables: {orders: {record: O}, lines: {record: L}}")
    lines = b"O,1\nL,2\nL,3\nO,2\n"
    assert xmlmap.convert(DOCUMENT, from_=ours, to=records) == lines
    summary = xmlmap.convert(xmlmap.flatten(DOCUMENT, ours), to=records, output=tmp_path / "out.txt")
    assert summary.rows == {"orders": 2, "lines": 2}
    assert xmlmap.convert(tmp_path / "out.txt", from_=records, to=ours) == DOCUMENT


def test_nested_json_lines_go_both_ways(tmp_path: Path, ours: Path) -> None:
    xmlmap.flatten_nested(DOCUMENT, ours, tmp_path / "o.jsonl")
    assert (tmp_path / "o.jsonl").read_text() == '{"id":1,"lines":[{"qty":2},{"qty":3}]}\n{"id":2,"lines":[]}\n'
    assert xmlmap.build(tmp_path / "o.jsonl", ours) == DOCUMENT


@pytest.mark.parametrize("kind", [pa.list_, pa.large_list])
def test_lists_of_structs_are_child_tables_also_in_a_slice(ours: Path, kind: object) -> None:
    assert callable(kind)
    schema = pa.schema({"id": pa.int64(), "lines": kind(pa.struct({"qty": pa.int64()}))})
    table = pa.Table.from_pylist([{"id": 0, "lines": [{"qty": 9}]}, *NESTED], schema)
    assert xmlmap.build(table.slice(1), ours) == DOCUMENT


def test_a_bad_nested_row_comes_back_inside_its_parent(tmp_path: Path, ours: Path) -> None:
    table = pa.Table.from_pylist([{"id": 1, "lines": [{"qty": "2"}, {"qty": "many"}]}, {"id": 2, "lines": []}])
    out, again = tmp_path / "out.xml", tmp_path / "again"
    assert xmlmap.build(table, ours, out, rejects=tmp_path / "r.csv", rejected_rows=again).rejects == 1
    assert (tmp_path / "r.csv").read_text().splitlines()[1].startswith("<orders>,1,lines,qty,")
    rows = again / "orders.jsonl"
    rows.write_text(rows.read_text().replace("many", "3"))
    xmlmap.build(again, ours, out, append=True)
    assert out.read_bytes() == DOCUMENT
