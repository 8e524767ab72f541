"""Usage: package.py python|spark ROUNDS CALL:MAPPING...

Makes each call on in.xml or its tables, once to warm up and then for the rounds, and prints its median seconds.
"""

import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache

import pyarrow as pa
from pyarrow import csv
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import xmlmap
from xmlmap.spark import XmlmapDataSource


def in_python(call: str, mapping: str) -> Callable[[], object]:
    if call == "infer":
        return lambda: xmlmap.infer("in.xml")
    if call == "build":
        tables = xmlmap.flatten("in.xml", mapping)
        return lambda: xmlmap.build(tables, mapping, "out/built.xml")
    if call == "append":
        as_text = csv.ConvertOptions(column_types={"price": pa.string()})
        more = {"lines": csv.read_csv("more.csv", convert_options=as_text)}
        return lambda: xmlmap.build(more, mapping, "out/in.xml", append=True)
    return lambda: xmlmap.flatten("in.xml", mapping or None, validate=call == "validate")


@cache
def spark() -> SparkSession:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = SparkSession.builder.master("local[*]").config("spark.driver.memory", "4g")
    session = builder.config("spark.ui.enabled", "false").getOrCreate()
    session.dataSource.register(XmlmapDataSource)
    return session


def in_spark(call: str, mapping: str) -> Callable[[], object]:
    """A read gives one table: the one with most rows."""

    def read(table: str) -> DataFrame:
        reader = spark().read.format("xmlmap").options(mapping=mapping, table=table, validate=call == "validate")
        return reader.load(os.path.abspath("in.xml"))

    if call != "build":
        table = list(xmlmap.schemas(mapping))[-1]
        return lambda: read(table).write.format("noop").mode("overwrite").save()
    lines = read("lines").groupBy("id").agg(F.collect_list(F.struct("*")).alias("lines"))
    nested = read("orders").join(lines, "id").coalesce(os.cpu_count() or 1).localCheckpoint()
    writer = nested.write.format("xmlmap").options(mapping=mapping, table="orders").mode("append")
    return lambda: writer.save(os.path.abspath("out"))


def seconds_of(work: Callable[[], object]) -> float:
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    shutil.copy("in.xml", "out")
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    del result
    return seconds


def main() -> None:
    interface, rounds, *calls = sys.argv[1:]
    for call in calls:
        work = {"python": in_python, "spark": in_spark}[interface](*call.split(":"))
        print(statistics.median([seconds_of(work) for _ in range(1 + int(rounds))][1:]))


if __name__ == "__main__":
    main()
