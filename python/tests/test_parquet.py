from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from samples import ORDERS, examples, orders_xml, run, shell, values_mapping

import xmlmap


def test_a_folder_holds_the_tables_and_builds_back() -> None:
    Path("many.xml").write_bytes(orders_xml(30_000))
    run("xmlmap flatten many.xml -m orders.yaml -o out/ --format parquet")
    assert {name: pq.read_table(f"out/{name}.parquet") for name in ("orders", "lines")} == xmlmap.flatten(
        "many.xml", ORDERS
    )
    assert run("xmlmap build out/ -m orders.yaml").encode() == orders_xml(30_000)


def test_the_rows_do_not_depend_on_the_threads() -> None:
    Path("many.xml").write_bytes(orders_xml(200_000))
    for threads in (1, 3):
        run(f"xmlmap flatten many.xml -m orders.yaml -o {threads}/ --format parquet --threads {threads}")
    assert (
        pq.read_table("1/lines.parquet")
        == pq.read_table("3/lines.parquet")
        == xmlmap.flatten("many.xml", ORDERS)["lines"]
    )


def test_a_table_goes_through_a_pipe() -> None:
    run("xmlmap flatten orders.xml -m orders.yaml -o out/")
    lines = "xmlmap flatten orders.xml -m orders.yaml --table lines --format parquet"
    assert run(f"{lines} | xmlmap build orders=out/orders.csv lines=- -m orders.yaml").encode() == orders_xml(3)


def test_a_lookup_reads_parquet() -> None:
    pq.write_table(pa.table({"id": [2], "name": ["two"], "tags": [["a"]]}), "names.parquet")
    work = "{join: {lookup: names, by: {id: id}}, compute: {name: names.name}}"
    mapping = ORDERS + f"lookups: {{names: {{file: names.parquet}}}}\ntables: {{orders: {{flatten: {work}}}}}"
    assert xmlmap.flatten("orders.xml", mapping)["orders"]["name"].to_pylist() == [None, "two", None]


def test_a_cut_file_is_refused_by_name() -> None:
    run("xmlmap flatten orders.xml -m orders.yaml -o out/ --format parquet && truncate -s -3 out/lines.parquet")
    done = shell("xmlmap build out/ -m orders.yaml")
    assert (done.returncode, done.stdout) == (1, "")
    assert "out/lines.parquet: cannot read as Parquet" in done.stderr


def test_a_failed_write_is_reported_and_leaves_nothing() -> None:
    Path("many.xml").write_bytes(orders_xml(5_000))
    done = shell("ulimit -f 8; xmlmap flatten many.xml -m orders.yaml --table lines -o lines.parquet")
    assert done.returncode == 1
    assert "lines.parquet: cannot write" in done.stderr
    assert not Path("lines.parquet").exists()


def test_arrow_is_loaded_only_for_parquet() -> None:
    flatten = "LD_DEBUG=files xmlmap flatten orders.xml -m orders.yaml -o out/"
    assert "libarrow" not in shell(flatten).stderr
    assert "libarrow" in shell(flatten + " --format parquet").stderr


def test_the_manuals_commands_run() -> None:
    (commands,) = examples("formats.md", "sh")
    run("set -e\n" + commands)
    assert pq.read_table("lines.parquet") == pq.read_table("tables/lines.parquet")
    assert Path("again.xml").read_bytes() == orders_xml(3)


def test_a_period_in_a_file_is_refused_too() -> None:
    pd.DataFrame({"x": pd.period_range("2027-01", periods=1, freq="M")}).to_parquet("t.parquet")
    Path("m.yaml").write_text(values_mapping("text"))
    assert "pandas.period" in shell("xmlmap build t.parquet -m m.yaml").stderr
