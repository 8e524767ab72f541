"""s3:// in the package's own calls."""

import io
import pickle
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from object_store import Bucket
from samples import ORDERS, orders_xml, run

import xmlmap


def test_each_call_takes_addresses(bucket: Bucket) -> None:
    bucket.put("in/a.xml", orders_xml(4))
    bucket.put("in/b.xml", orders_xml(2, first=5).replace(b'"6"', b'"six"'))
    bucket.put("m.yaml", ORDERS.encode())
    mapping = pickle.loads(pickle.dumps(xmlmap.Mapping(bucket.at("m.yaml"))))
    tables = xmlmap.flatten(bucket.at("in/"), mapping, rejects=bucket.at("bad.csv"))
    assert f"{bucket.at('in/b.xml')},1,orders,id" in bucket.get("bad.csv").decode()
    xmlmap.build(tables, output=bucket.at("out/{shop}.xml"))
    assert bucket.get("out/north.xml") == orders_xml(5)
    xmlmap.convert(bucket.at("out"), from_=mapping, to=mapping, output=bucket.at("copy.xml"))
    assert bucket.get("copy.xml") == orders_xml(5)
    assert xmlmap.infer(bucket.at("copy.xml")) == xmlmap.infer(orders_xml(5))
    Path("a.xsd").write_text("<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='other'/></schema>")
    assert [finding.source for finding in xmlmap.validate(bucket.at("out/"), "a.xsd")] == [bucket.at("out/north.xml")]
    with pytest.raises(xmlmap.UsageError, match="a Path drops one"):
        xmlmap.build(tables, output=Path(bucket.at("lost.xml")))


def test_parquet_goes_both_ways(bucket: Bucket) -> None:
    run(f"xmlmap flatten orders.xml -m orders.yaml -o {bucket.at('tables/')} --format parquet")
    assert pq.read_table(io.BytesIO(bucket.get("tables/orders.parquet")))["id"].to_pylist() == [1, 2, 3]
    assert xmlmap.build(bucket.at("tables/"), ORDERS) == orders_xml(3)
