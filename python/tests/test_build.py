import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import ORDERS, orders_xml, values_mapping, values_xml

import xmlmap


@pytest.mark.parametrize("convert", [pa.table, pa.Table.to_pandas, pl.from_arrow, duckdb.from_arrow])
def test_the_tables_of_each_library_build_the_document(convert: Callable[[pa.Table], Any]) -> None:
    document = orders_xml(5_000)
    tables = {name: convert(table) for name, table in xmlmap.flatten(document, ORDERS).items()}
    assert xmlmap.build(tables, ORDERS) == document


def test_output_is_a_path_a_pattern_or_a_file_object() -> None:
    tables = xmlmap.flatten("orders.xml", ORDERS)
    file = io.BytesIO()
    assert xmlmap.build(tables, output=file).rows == {"orders": 3, "lines": 3}
    xmlmap.build(tables, mapping="orders.yaml", output=Path("built.xml"))
    assert file.getvalue() == Path("built.xml").read_bytes() == orders_xml(3)
    assert xmlmap.build(tables, output="part{n}.xml", split=2).documents == 2
    assert Path("part2.xml").read_bytes() == orders_xml(1, first=3)


def test_a_sliced_table_gives_only_its_rows() -> None:
    table = pa.table({"x": [True, None, False] * 5}).slice(10, 3)
    assert xmlmap.build(table, values_mapping("boolean")) == values_xml(None, "false", "true")


def test_integers_that_pandas_made_floats_are_integers_again() -> None:
    assert xmlmap.build(pd.DataFrame({"X": [1, None]}), values_mapping("integer")) == values_xml("1", None)


def test_a_bad_row_names_its_table_and_number_and_writes_nothing() -> None:
    with pytest.raises(xmlmap.DataError) as caught:
        xmlmap.build(pa.table({"x": [1.0] * 4999 + [1.5]}), values_mapping("integer"), "built.xml")
    assert (caught.value.file, caught.value.line) == ("<t>", 5000)
    assert not Path("built.xml").exists()


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"tt": pa.table({"x": [1]})}, "tt"),
        ({}, "no input for the table t"),
        (pa.table({"y": [1]}), "x"),
        (pa.table({"x": [[1]]}), "nested"),
        (pa.table({"x": [b"\xff"]}), "UTF-8"),
        (pa.chunked_array([[1]]), "not a table"),
    ],
)
def test_what_is_not_the_table_is_refused(tables: Any, words: str) -> None:
    with pytest.raises(xmlmap.Error, match=words):
        xmlmap.build(tables, values_mapping("text"))


def test_a_stream_that_fails_halfway_fails_the_build() -> None:
    first = pa.record_batch({"x": [1]})

    def batches() -> Iterator[pa.RecordBatch]:
        yield first
        raise RuntimeError("connection lost")

    with pytest.raises(xmlmap.FileError, match="connection lost"):
        xmlmap.build(pa.RecordBatchReader.from_batches(first.schema, batches()), values_mapping("text"))


def test_root_picks_one_of_several_kinds_of_document() -> None:
    tables = xmlmap.flatten([b"<invoice>1</invoice>", b"<credit>2</credit>"])
    assert xmlmap.build(tables, root="credit").endswith(b"<credit>2</credit>\n")


def test_duckdb_results_of_one_connection_lose_no_table() -> None:
    document = orders_xml(3)
    connection = duckdb.connect()
    for name, table in xmlmap.flatten(document, ORDERS).items():
        connection.from_arrow(table).create(name)
    orders, lines = connection.table("orders"), connection.table("lines")
    assert xmlmap.build({"orders": orders, "lines": lines}, ORDERS) == document
    assert xmlmap.build({"orders": orders, "lines": connection.sql("from lines").arrow()}, ORDERS) == document
    with pytest.raises(xmlmap.UsageError, match="the reader of lines gives nothing"):
        xmlmap.build({name: connection.sql(f"from {name}").arrow() for name in ("lines", "orders")}, ORDERS)
    readers = {name: connection.cursor().sql(f"from {name}").arrow() for name in ("lines", "orders")}
    assert xmlmap.build(readers, ORDERS) == document


def test_a_stream_of_our_own_may_be_empty() -> None:
    streams = {name: xmlmap.open_table(orders_xml(0), ORDERS, name) for name in ("orders", "lines")}
    assert xmlmap.build(streams, ORDERS, io.BytesIO()).rows == {"orders": 0, "lines": 0}


def test_a_period_is_refused_and_its_hint_cures_it() -> None:
    frame = pd.DataFrame({"x": pd.period_range("2027-01", periods=1, freq="M")})
    with pytest.raises(xmlmap.DataError, match="pandas.period"):
        xmlmap.build(frame, values_mapping("text"))
    assert xmlmap.build(frame.astype("string"), values_mapping("text")) == values_xml("2027-01")


def test_a_float_is_written_out_unless_it_may_have_lost_digits() -> None:
    table = pa.table({"x": pa.array([100000, 0.1], pa.float32())})
    assert xmlmap.build(table, values_mapping("text")) == values_xml("100000", "0.1")
    with pytest.raises(xmlmap.DataError, match="too large"):
        xmlmap.build(pd.DataFrame({"x": [2**53 + 1, None]}), values_mapping("integer"))


def test_the_day_of_a_zoned_timestamp_is_that_of_its_own_clock() -> None:
    def table(moment: str, zone: str) -> pa.Table:
        return pa.table({"x": pa.array([moment]).cast(pa.timestamp("s", zone))})

    mapping = values_mapping("date")
    assert xmlmap.build(table("2027-01-04T00:00+09:00", "+09:00"), mapping) == values_xml("2027-01-04")
    assert xmlmap.build(table("2027-01-04T00:00Z", "Etc/UTC"), mapping) == values_xml("2027-01-04")
    with pytest.raises(xmlmap.DataError, match="2027-01-04T19:00:00-05:00"):
        xmlmap.build(table("2027-01-04T19:00-05:00", "-05:00"), mapping)
    with pytest.raises(xmlmap.DataError, match="time zone"):
        xmlmap.build(table("2027-01-04T19:00-05:00", "America/New_York"), mapping)


def test_numbered_columns_and_lists_are_rows_in_both_directions() -> None:
    mapping = """
tree: {d/p: {$loop: p, "@k": k, n: {$loop: n, $column: n integer}, t: {$loop: t, $column: t}}}
tables: {p: {rename: {k: Key}}, n: {repeat: {times: 2}}, t: {repeat: {in: tags}}}
xml: {indent: 0, declaration: false}"""
    document = b'<d><p k="a"><n>1</n><t>x</t><t>y</t></p></d>\n'
    table = pa.table({"Key": ["a"], "n1": [1], "n2": pa.array([None], pa.int64()), "tags": ["x|y"]})
    assert xmlmap.flatten(document, mapping) == {"p": table}
    assert xmlmap.open_table(document, mapping).read_all() == table
    assert xmlmap.build(table.to_pandas(), mapping) == document
