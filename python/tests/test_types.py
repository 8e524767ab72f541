import datetime as dt
import random
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import run, values_mapping, values_xml

import xmlmap

UTC = pa.timestamp("us", "UTC")
# The type in the mapping, values, Arrow's type, and whether a second column has to keep spellings.
FITTED = [
    ("text", ["", "é" * 40], pa.string(), False),
    ("binary", ["", "AP9cCicA", "YWJjZA=="], pa.binary(), False),
    ("integer", ["-9223372036854775808", "9223372036854775807"], pa.int64(), False),
    ("double", ["1.5", "-INF", "NaN"], pa.float64(), False),
    ("boolean", ["true", "false"], pa.bool_(), False),
    ("decimal(2)", ["-0.50", "9" * 36 + ".99"], pa.decimal128(38, 2), False),
    ("decimal", ["1.50", "-2.25"], pa.decimal128(38, 2), False),
    ("decimal", ["1.5", "2", "0.250"], pa.decimal128(38, 3), True),
    ("decimal", ["1.500000000000000000"], pa.decimal128(38, 18), True),
    ("decimal", ["1" + "0" * 30, "0." + "0" * 20 + "1"], pa.string(), False),
    ("date", ["0001-01-01", "9999-12-31"], pa.date32(), False),
    ("date", ["2027-01-04+01:00", "2027-01-04"], pa.date32(), True),
    ("time", ["09:30:00.25"], pa.time64("us"), False),
    ("time", ["09:30:00Z", "09:30:00.250"], pa.time64("us"), True),
    ("time", ["24:00:00"], pa.string(), False),
    ("datetime", ["1969-12-31T23:59:59.5"], pa.timestamp("us"), False),
    ("datetime", ["2027-01-04T09:30:00Z"], UTC, False),
    ("datetime", ["2027-01-04T09:30:00+05:30", "2027-01-04T09:30:00", "2027-01-04T09:30:00.1234567Z"], UTC, True),
]


@pytest.mark.parametrize(("type_name", "values", "arrow_type", "has_spellings"), FITTED)
def test_values_come_back_as_written_from_memory_and_from_parquet(
    type_name: str, values: list[str], arrow_type: pa.DataType, has_spellings: bool
) -> None:
    document = values_xml(*values, None)
    tables = xmlmap.flatten(document, values_mapping(type_name))
    tables["t"].validate(full=True)
    assert tables["t"].schema.types == [arrow_type] + [pa.string()] * has_spellings
    assert xmlmap.build(tables) == document

    Path("in.xml").write_bytes(document)
    Path("m.yaml").write_text(values_mapping(type_name))
    run("xmlmap flatten in.xml -m m.yaml -o t.parquet")
    assert pq.read_schema("t.parquet") == tables["t"].schema
    assert run("xmlmap build t.parquet -m m.yaml").encode() == document


def test_random_numbers_and_instants_equal_pythons_reading() -> None:
    rng = random.Random(7)
    numbers = [
        f"{rng.choice(['', '-'])}{rng.randrange(1, 10 ** rng.randint(1, 30))}.{rng.randrange(999)}" for _ in range(500)
    ]
    instants = [
        (dt.datetime(2, 1, 1) + dt.timedelta(microseconds=rng.randrange(3 * 10**17))).isoformat()
        + f"-{rng.randrange(12):02}:30"
        for _ in range(500)
    ]
    for type_name, texts, parse in (("decimal", numbers, Decimal), ("datetime", instants, dt.datetime.fromisoformat)):
        tables = xmlmap.flatten(values_xml(*texts), values_mapping(type_name))
        assert tables["t"]["x"].to_pylist() == [parse(text) for text in texts]


@pytest.mark.parametrize("arrow_type", [pa.binary(), pa.large_binary(), pa.binary(4), pa.binary_view()])
def test_binary_values_are_bytes(arrow_type: pa.DataType) -> None:
    mapping, document = values_mapping("binary"), values_xml("AP9hYg==", None)
    assert xmlmap.flatten(document, mapping)["t"]["x"].to_pylist() == [b"\0\xffab", None]
    assert xmlmap.build(pa.table({"x": pa.array([b"\0\xffab", None], arrow_type)}), mapping) == document


def test_the_summary_names_what_was_left_behind() -> None:
    (left,) = xmlmap.flatten(b'<r>\n<v x="1" y="2"/><v y="3"/></r>', values_mapping("text")).summary.left_behind
    assert (left.path, left.count, left.line) == ("r/v/@y", 2, 2)
    assert "$ignore" in left.hint


def test_a_changed_value_wins_over_its_old_spelling() -> None:
    table = pa.table({"x": [Decimal("1.50"), Decimal("3.00")], "x$written": ["1.5", "2"]})
    assert xmlmap.build(table, values_mapping("decimal")) == values_xml("1.5", "3.00")


@pytest.mark.parametrize(("type_name", "value"), [("date", "2027-01-04Z"), ("datetime", "2027-01-04T09:30:00.1234567")])
def test_a_fixed_schema_loses_no_part_of_a_value(type_name: str, value: str) -> None:
    mapping = values_mapping(type_name)
    with pytest.raises(xmlmap.DataError, match="spellings"):
        xmlmap.open_table(values_xml(value), mapping).read_all()
    assert xmlmap.build(xmlmap.open_table(values_xml(value), mapping, spellings=True), mapping) == values_xml(value)


@pytest.mark.parametrize("value", ["1" + "0" * 20, "0." + "0" * 18 + "1"])
def test_a_decimal_past_a_fixed_schema_is_a_bad_row(value: str) -> None:
    with pytest.raises(xmlmap.DataError, match=r"decimal\(38, 18\)"):
        xmlmap.open_table(values_xml(value), values_mapping("decimal")).read_all()


@pytest.mark.parametrize(
    ("arrow_type", "value", "type_name", "text"),
    [
        (pa.int8(), -5, "integer", "-5"),
        (pa.uint8(), 200, "integer", "200"),
        (pa.uint64(), 2**64 - 1, "decimal", "18446744073709551615"),
        (pa.float32(), 0.1, "decimal(2)", "0.10"),
        (pa.float64(), 1e21, "decimal", "1" + "0" * 21),
        (pa.decimal32(5, 2), Decimal("-0.05"), "decimal", "-0.05"),
        (pa.decimal256(50, 1), Decimal("-" + "7" * 45 + ".5"), "text", "-" + "7" * 45 + ".5"),
        (pa.decimal128(38, 18), Decimal("1.5"), "decimal", "1.5"),
        (pa.large_string(), "a", "text", "a"),
        (pa.string_view(), "more than twelve bytes", "text", "more than twelve bytes"),
        (pa.string(), " 7 ", "integer", "7"),
        (pa.dictionary(pa.int8(), pa.string()), "a", "text", "a"),
        (pa.date64(), dt.date(1960, 2, 3), "date", "1960-02-03"),
        (pa.timestamp("ns"), dt.datetime(2027, 1, 4), "date", "2027-01-04"),
        (pa.timestamp("s", "Asia/Tokyo"), 0, "datetime", "1970-01-01T00:00:00Z"),
        (pa.timestamp("ns"), -1, "datetime", "1969-12-31T23:59:59.999999999"),
        (pa.time32("ms"), dt.time(9, 30, 0, 20_000), "time", "09:30:00.02"),
        (pa.null(), None, "integer", None),
    ],
)
def test_build_reads_every_flat_type(arrow_type: pa.DataType, value: object, type_name: str, text: str | None) -> None:
    table = pa.table({"x": pa.array([None, value], arrow_type)})
    assert xmlmap.build(table, values_mapping(type_name)) == values_xml(None, text)
