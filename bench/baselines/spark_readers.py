"""Usage: spark_readers.py ROUNDS

Reads the order lines of in.xml with xmlmap and with Spark's own reader, on all cores. After a first pass that checks
that they agree, it prints the median seconds of each.
"""

import os
import statistics
import sys
import time

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from xmlmap.spark import XmlmapDataSource


def with_xmlmap(spark: SparkSession) -> DataFrame:
    options = {"mapping": os.path.abspath("m.yaml"), "table": "lines"}
    return spark.read.format("xmlmap").options(**options).load(os.path.abspath("in.xml"))


def with_spark(spark: SparkSession) -> DataFrame:
    """The schema is stated, which spares it a pass."""
    schema = "_id string, line array<struct<sku: string, qty: string, price: string>>"
    orders = spark.read.format("xml").option("rowTag", "order").schema(schema).load(os.path.abspath("in.xml"))
    return orders.select(F.col("_id").alias("id"), F.inline("line"))


def main() -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = SparkSession.builder.master("local[*]").config("spark.ui.enabled", "false").getOrCreate()
    spark.dataSource.register(XmlmapDataSource)
    readers = (with_xmlmap, with_spark)
    digests = {read(spark).agg(F.count("*"), F.sum(F.hash("id", "sku", "qty", "price"))).first() for read in readers}
    if len(digests) != 1:
        raise SystemExit(f"the readers give other rows: {digests}")
    for read in readers:
        times = []
        for _ in range(int(sys.argv[1])):
            start = time.perf_counter()
            read(spark).write.format("noop").mode("overwrite").save()
            times.append(time.perf_counter() - start)
        print(statistics.median(times))


if __name__ == "__main__":
    main()
