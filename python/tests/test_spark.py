"""On a real Spark, with two executor processes."""

import os
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import pyspark
import pytest
from object_store import Bucket
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from samples import ORDERS, examples, orders_xml, run, values_mapping, values_xml

import xmlmap
from xmlmap.spark import XmlmapDataSource


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory, store_settings: None) -> Iterator[SparkSession]:
    home = Path(pyspark.__file__).parent
    os.environ.update(SPARK_HOME=str(home), SPARK_SCALA_VERSION="2.13", SPARK_LOCAL_IP="127.0.0.1")
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .config("spark.task.maxFailures", "1")
        .getOrCreate()
    )
    session.dataSource.register(XmlmapDataSource)
    yield session
    session.stop()


def load(spark: SparkSession, path: str, table: str, mapping: str = ORDERS, **options: int | str) -> DataFrame:
    return (
        spark.read.format("xmlmap")
        .options(mapping=mapping, table=table, **options)
        .load(path if "://" in path else os.path.abspath(path))
    )


def test_a_split_file_gives_the_command_lines_rows_and_keys(spark: SparkSession) -> None:
    Path("many.xml").write_bytes(orders_xml(20_000))
    run("xmlmap flatten many.xml -m orders.yaml -o out/ --format parquet")
    for table, part_bytes in (("orders", 600_000), ("lines", 900_000)):
        rows = (
            load(spark, "many.xml", table, part_bytes=part_bytes).withColumn("part", F.spark_partition_id()).toArrow()
        )
        assert len(rows["part"].unique()) > 2
        assert rows.drop_columns("part").to_pylist() == pq.read_table(f"out/{table}.parquet").to_pylist()


def test_keys_are_unique_across_partitions_of_files_and_link_the_tables(spark: SparkSession) -> None:
    Path("inbox").mkdir()
    for number in range(600):
        Path(f"inbox/{number:03}.xml").write_bytes(orders_xml(3, first=3 * number))
    orders = load(spark, "inbox", "orders").withColumn("part", F.spark_partition_id()).collect()
    assert len({order.part for order in orders}) == 2
    ids = {order.orders_row: order.id for order in orders}
    assert sorted(ids.values()) == list(range(1800))
    lines = load(spark, "inbox/*.xml", "lines").collect()
    assert len(lines) == 1800
    assert all(line.sku.startswith(f"S{ids[line.orders_row]}-") for line in lines)


def test_each_partition_is_written_as_a_document_with_its_children(spark: SparkSession) -> None:
    Path("many.xml").write_bytes(orders_xml(100))
    Path("out").mkdir()
    Path("out/part-00000-earlier.xml").write_bytes(orders_xml(1))
    lines = load(spark, "many.xml", "lines").groupBy("orders_row").agg(F.collect_list(F.struct("*")).alias("lines"))
    orders = load(spark, "many.xml", "orders").join(lines, "orders_row", "left").repartition(3)
    orders.write.format("xmlmap").options(mapping=ORDERS, table="orders").mode("overwrite").save(os.path.abspath("out"))
    assert len(os.listdir("out")) == 3
    tables = xmlmap.flatten("out", ORDERS)
    assert sorted(tables["orders"]["id"].to_pylist()) == list(range(1, 101))
    assert sorted(tables["lines"]["sku"].to_pylist()) == sorted(
        xmlmap.flatten("many.xml", ORDERS)["lines"]["sku"].to_pylist()
    )


def test_dates_times_and_decimals_pass_both_ways(spark: SparkSession) -> None:
    mapping = "tree: {r/v: {$loop: t, '@a': a datetime, '@b': b time, '@c': c decimal}}\nxml: {indent: 0}"
    row = b'<v a="2027-01-04T09:30:00Z" b="09:30:00+01:00" c="1.5"/>'
    Path("in.xml").write_bytes(b"<r>" + row + b"</r>")
    frame = load(spark, "in.xml", "t", mapping)
    assert frame.schema.simpleString() == "struct<a:timestamp,b:string,c:decimal(38,18)>"
    frame.write.format("xmlmap").option("mapping", mapping).mode("append").save(os.path.abspath("out"))
    assert row in next(Path("out").iterdir()).read_bytes()


def test_a_bad_row_fails_the_job_with_its_place(spark: SparkSession) -> None:
    Path("in.xml").write_bytes(values_xml("1", "x"))
    with pytest.raises(Exception, match="in.xml:1: t.x: expected an integer"):
        load(spark, "in.xml", "t", values_mapping("integer")).collect()


def test_the_manuals_examples_run(spark: SparkSession) -> None:
    Path("inbox").mkdir()
    Path("orders.xml").rename("inbox/orders.xml")
    code = "\n".join(block for block in examples("python.md", "python") if "spark" in block)
    # This Spark started in another folder than the test.
    for path in ("orders.yaml", "inbox/", "out/"):
        code = code.replace(f'"{path}"', repr(os.path.abspath(path)))
    names: dict[str, Any] = {"spark": spark}
    exec(code, names)
    assert xmlmap.flatten("out", ORDERS)["lines"].num_rows == 3
    Path("inbox/cut.xml").write_bytes(orders_xml(3)[:-20])
    assert [(Path(row.source).name, row.line) for row in names["rejects"].collect()] == [("cut.xml", 1)]


def test_a_folder_gives_the_files_that_the_command_line_reads(spark: SparkSession) -> None:
    Path("mixed").mkdir()
    Path("mixed/a.xml").write_bytes(orders_xml(2))
    with zipfile.ZipFile("mixed/b.xml.zip", "w") as archive:
        archive.writestr("b.xml", orders_xml(3, first=2))
    assert load(spark, "mixed", "orders").count() == 5


def test_a_job_needs_no_disk_in_common(spark: SparkSession, bucket: Bucket) -> None:
    """From a bucket to a bucket, in parts, with a lookup that is gone by the time that the tasks run."""
    bucket.put("inbox/many.xml", orders_xml(6000))
    Path("driver").mkdir()
    Path("driver/shops.csv").write_text("code,city\nnorth,Tromsø\n")
    work = "{join: [{lookup: shops, by: {code: shop}}], compute: {city: shops.city}}"
    Path("driver/m.yaml").write_text(
        ORDERS + f"lookups: {{shops: {{file: shops.csv}}}}\ntables: {{orders: {{flatten: {work}}}}}"
    )
    orders = load(spark, bucket.at("inbox/"), "orders", os.path.abspath("driver/m.yaml"), part_bytes=300_000)
    orders.write.format("xmlmap").options(mapping=ORDERS, table="orders").mode("append").save(bucket.at("out/"))
    assert len(bucket.names("out")) == 3
    assert xmlmap.flatten(bucket.at("out/"), ORDERS)["orders"]["id"].to_pylist() == list(range(1, 6001))
    orders.explain()
    shutil.rmtree("driver")
    assert [(order.id, order.city) for order in orders.collect()] == [(id, "Tromsø") for id in range(1, 6001)]
