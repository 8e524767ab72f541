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
