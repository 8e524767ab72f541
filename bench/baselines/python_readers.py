"""Usage: python_readers.py ROUNDS READER...

Reads the orders of in.xml with each reader, checks that they agree, and prints the median seconds of each.
"""

import statistics
import sys
import time
from typing import Any

import pandas as pd
import pyarrow as pa
from lxml import etree

import xmlmap


def with_xmlmap() -> Any:
    return xmlmap.flatten("in.xml", "m.yaml")["lines"]


def with_lxml() -> Any:
    orders, lines = [], []
    for _, order in etree.iterparse("in.xml", tag="order"):
        key, values = order.get("id"), {}
        for child in order:
            if child.tag == "line":
                fields = {field.tag: field.text for field in child}
                lines.append((key, fields.get("sku"), fields.get("qty"), fields.get("price")))
            else:
                values[child.tag] = child.text
        orders.append((key, values.get("customer"), values.get("day"), values.get("note")))
        order.clear()
    return dict(zip(("id", "sku", "qty", "price"), zip(*lines)))


def with_pandas() -> Any:
    """It gives one table in a pass, and no column of the parent, so it does less than the others."""
    return pd.read_xml("in.xml", iterparse={"line": ["sku", "qty", "price"]}, dtype=str)


def main() -> None:
    readers = {"xmlmap": with_xmlmap, "lxml": with_lxml, "pandas": with_pandas}
    expected = with_xmlmap()
    for name in sys.argv[2:]:
        times = []
        for _ in range(int(sys.argv[1])):
            start = time.perf_counter()
            lines = readers[name]()
            times.append(time.perf_counter() - start)
            table = pa.table(lines)
            if table.columns != expected.select(table.column_names).columns:
                raise SystemExit(f"{name} gives other rows")
            del lines, table
        print(statistics.median(times))


if __name__ == "__main__":
    main()
