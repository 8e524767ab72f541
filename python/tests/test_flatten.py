import datetime
import gzip
import io
import os
import pickle
import signal
import threading
import zipfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pytest
from samples import ORDERS, orders_xml, run, values_mapping, values_xml

import xmlmap


class EndlessOrders(io.RawIOBase):
    def __init__(self, on_read: Callable[[int], object] = lambda reads: None) -> None:
        self.reads = 0
        self._on_read = on_read

    def read(self, size: int = -1) -> bytes:
        if size == 0:
            return b""
        self.reads += 1
        assert self.reads < 2_000, "nothing ended the run"
        self._on_read(self.reads)
        return b'<orders shop="x">' if self.reads == 1 else (b'<order id="1"/>' * (size // 15) or b" ")


def runs_going_on() -> int:
    return sum(thread.name == "xmlmap" for thread in threading.enumerate())


def test_tables_come_typed_and_linked() -> None:
    tables = xmlmap.flatten("orders.xml", mapping="orders.yaml")
    assert list(tables) == ["orders", "lines"]
    first = {"shop": "north", "orders_row": 1, "id": 1, "day": datetime.date(2027, 1, 2), "note": None}
    assert tables["orders"].to_pylist()[0] == first
    assert tables["lines"].to_pylist()[2] == {"orders_row": 2, "sku": "S2-1", "price": Decimal("1.50")}
    assert tables.summary.rows == {"orders": 3, "lines": 3}


def test_many_batches_are_valid_arrow_and_equal_the_command_lines_csv() -> None:
    Path("many.xml").write_bytes(orders_xml(20_000))
    run("xmlmap flatten many.xml -m orders.yaml -o out/")
    for name, table in xmlmap.flatten("many.xml", ORDERS).items():
        table.validate(full=True)
        lines = [",".join("" if value is None else str(value) for value in row.values()) for row in table.to_pylist()]
        assert lines == Path(f"out/{name}.csv").read_text().splitlines()[1:]


def zipped(document: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.xml", document)
    return packed.getvalue()


def as_latin_1_text(document: bytes) -> io.StringIO:
    return io.StringIO('<?xml version="1.0" encoding="ISO-8859-1"?>' + document.decode())


@pytest.mark.parametrize("form", [bytes, bytearray, bytes.decode, io.BytesIO, gzip.compress, zipped, as_latin_1_text])
def test_every_form_of_input_gives_the_same(form: Callable[[bytes], Any]) -> None:
    assert xmlmap.flatten(form(orders_xml(3)), ORDERS) == xmlmap.flatten(Path("orders.xml"), ORDERS)


def test_inputs_of_several_forms_are_one_run() -> None:
    tables = xmlmap.flatten([orders_xml(1, first=7), "orders.xml", io.BytesIO(orders_xml(1, first=9))], ORDERS)
    assert tables["orders"]["id"].to_pylist() == [7, 1, 2, 3, 9]
    assert tables["orders"]["orders_row"].to_pylist() == [1, 2, 3, 4, 5]


def test_without_a_mapping_one_is_inferred_and_builds_back() -> None:
    tables = xmlmap.flatten(io.BytesIO(orders_xml(3)))
    assert tables.mapping.yaml == xmlmap.infer(orders_xml(3))
    assert xmlmap.flatten(xmlmap.build(tables), ORDERS) == xmlmap.flatten("orders.xml", ORDERS)


def test_rows_gives_one_wide_table_and_says_what_it_leaves_out() -> None:
    document = b"<d><o n='a'><l><F name='Qty'>1</F><F name='Sku'>x</F></l><p a='' b=''/><p a='' b=''/></o><o n='b'><l/></o></d>"
    tables = xmlmap.flatten(io.BytesIO(document), rows="l")
    assert list(tables) == ["l"]
    assert tables["l"].to_pydict() == {"o_n": ["a", "b"], "qty": [1, None], "sku": ["x", None]}
    assert "d/o/p" in tables.summary.notes[0]
    assert tables.mapping.yaml == xmlmap.infer(document, rows="l")
    with pytest.raises(xmlmap.UsageError, match="rows="):
        xmlmap.flatten("orders.xml", ORDERS, rows="line")


def test_a_table_with_no_rows_has_its_columns() -> None:
    assert xmlmap.flatten(orders_xml(0), ORDERS)["lines"].column_names == ["orders_row", "sku", "price"]


def test_limits_reach_the_mapping_and_the_inference() -> None:
    mapping = "tree: {d/r: {$loop: r, a: a}}"
    document = "<d><r><a>1</a><b>2</b></r><r/></d>"
    assert xmlmap.flatten(document, mapping, max_mapping_depth=3)["r"].num_rows == 2
    with pytest.raises(xmlmap.DataError, match="max-mapping-depth"):
        xmlmap.flatten(document, mapping, max_mapping_depth=2)
    with pytest.raises(xmlmap.DataError, match="max-columns"):
        xmlmap.infer(document, max_columns=1)


def test_options_reach_the_run() -> None:
    assert xmlmap.flatten("orders.xml", ORDERS, only="orders", limit=2).summary.rows == {"orders": 2}
    assert xmlmap.flatten(values_xml("1", "x"), values_mapping("integer"), rejects=Path("bad.csv")).summary.rejects == 1
    assert "expected an integer" in Path("bad.csv").read_text()
    with pytest.raises(xmlmap.DataError) as caught:
        xmlmap.flatten("orders.xml", ORDERS, max_depth=2)
    assert caught.value.code == "limit"
    with pytest.raises(TypeError, match="unknown option 'thread'"):
        xmlmap.flatten("orders.xml", ORDERS, thread=1)  # type: ignore[call-arg]


def test_a_mapping_keeps_its_parameters_through_pickle() -> None:
    text = ORDERS + "params: {least: 0}\ntables: {orders: {flatten: {where: id >= least}}}"
    mapping = pickle.loads(pickle.dumps(xmlmap.Mapping(text, params={"least": 3})))
    assert xmlmap.flatten("orders.xml", mapping)["orders"]["id"].to_pylist() == [3]


def test_errors_have_their_place_also_after_pickle() -> None:
    with pytest.raises(xmlmap.MappingError) as in_mapping:
        xmlmap.Mapping("tree:\n  a:\n    $lop: t\n")
    error = pickle.loads(pickle.dumps(in_mapping.value))
    assert (error.file, error.line, error.column) == ("mapping.yaml", 3, 5)
    assert "$loop" in error.hint
    with pytest.raises(xmlmap.DataError) as in_input:
        xmlmap.flatten(b'<orders>\n<order id="x"/></orders>', ORDERS)
    assert (in_input.value.file, in_input.value.line, in_input.value.code) == ("<input 1>", 2, "bad_row")
    with pytest.raises(OSError, match="did you mean orders.xml"):
        xmlmap.flatten("order.xml", ORDERS)


def test_what_a_file_object_raises_comes_through() -> None:
    with pytest.raises(ZeroDivisionError):
        xmlmap.flatten(EndlessOrders(lambda reads: 1 / (5 - reads)), ORDERS)


def test_ctrl_c_ends_the_run() -> None:
    # A process that a script starts in the background has the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    endless: Any = EndlessOrders(lambda reads: os.kill(os.getpid(), signal.SIGINT) if reads == 20 else None)
    with pytest.raises(KeyboardInterrupt):
        xmlmap.flatten(endless, ORDERS)
    assert runs_going_on() == 0


def test_other_threads_run_while_native_code_waits() -> None:
    os.mkfifo("pipe")
    writer = threading.Timer(0.05, lambda: Path("pipe").write_bytes(orders_xml(3)))
    writer.start()
    assert xmlmap.flatten("pipe", ORDERS).summary.rows["orders"] == 3


def test_batches_come_before_the_input_ends_and_dropping_them_ends_the_run() -> None:
    endless: Any = EndlessOrders()
    batches = xmlmap.iter_batches(endless, ORDERS)
    name, batch = next(batches)
    assert (name, batch.schema) == ("orders", xmlmap.schemas(ORDERS)["orders"])
    del batches
    assert runs_going_on() == 0


def test_batches_add_up_to_the_tables_and_end_with_the_error() -> None:
    batches = xmlmap.iter_batches(orders_xml(20_000), ORDERS)
    lines = pa.Table.from_batches([batch for name, batch in batches if name == "lines"])
    assert lines == xmlmap.flatten(orders_xml(20_000), ORDERS)["lines"]
    assert batches.summary and batches.summary.rows["lines"] == lines.num_rows
    with pytest.raises(xmlmap.DataError):
        list(xmlmap.iter_batches(orders_xml(20_000)[:-5], ORDERS))


def test_an_open_stream_does_not_hold_up_the_end_of_the_program() -> None:
    Path("many.xml").write_bytes(orders_xml(100_000))
    run("""timeout 20 python -c 'import xmlmap; b = xmlmap.iter_batches("many.xml", "orders.yaml"); next(b)'""")


def test_duckdb_reads_a_table_as_a_stream() -> None:
    lines = xmlmap.open_table("orders.xml", ORDERS, "lines")
    assert duckdb.from_arrow(lines).sum("price").fetchall() == [(Decimal("2.50"),)]
    with pytest.raises(xmlmap.UsageError, match="orders, lines"):
        xmlmap.open_table("orders.xml", ORDERS)
