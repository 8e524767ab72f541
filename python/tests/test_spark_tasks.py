"""The data source's planning and tasks, called as Spark calls them, but with no JVM."""

import gzip
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from object_store import Bucket
from samples import ORDERS, orders_xml

import xmlmap
from xmlmap.spark._reader import XmlReader
from xmlmap.spark._settings import Settings
from xmlmap.spark._writer import XmlWriter

IDS = "tree: {orders/order: {$loop: orders, '@id': id integer}}"


def plan(path: str, table: str, mapping: str = ORDERS, **options: str) -> list[bytes]:
    reader = XmlReader(Settings({"path": path, "table": table, "mapping": mapping, **options}))
    return [pickle.dumps((reader, partition)) for partition in reader.partitions()]


def rows_of(tasks: list[bytes]) -> list[dict[str, Any]]:
    batches = [batch for reader, partition in map(pickle.loads, tasks) for batch in reader.read(partition)]
    return [row for batch in batches for row in batch.to_pylist()]


def write(path: str, partitions: list[list[str]], overwrite: bool, **options: str) -> None:
    writer = XmlWriter(Settings({"path": path, "mapping": IDS, **options}), overwrite)
    sent = pickle.dumps(writer)
    batches = [pa.record_batch({"id": ids}) for ids in partitions]
    messages = []
    try:
        for batch in batches:
            messages.append(pickle.loads(sent).write(iter([batch])))
    except xmlmap.Error:
        pickle.loads(sent).abort(messages)
        raise
    pickle.loads(sent).commit(messages)


def test_an_object_in_parts_gives_the_rows_of_the_whole_unless_it_changes(bucket: Bucket) -> None:
    content = orders_xml(25_000)
    Path("many.xml").write_bytes(content)
    bucket.put("in/many.xml", content)
    tasks = plan(bucket.at("in").replace("s3:", "s3a:"), "lines", part_bytes="1500000")
    assert len(tasks) == 2
    assert rows_of(tasks) == rows_of(plan("many.xml", "lines"))
    reader, partition = pickle.loads(plan(bucket.at("in/many.xml"), "lines")[0])
    _, chunks = reader._settings.stores.read(bucket.at("in/many.xml"), 0, len(content))
    next(chunks)
    bucket.put("in/many.xml", content.replace(b"north", b"south"))
    with pytest.raises(xmlmap.FileError, match="changed while it was read"):
        list(chunks)
    with pytest.raises(xmlmap.FileError, match="has changed since the file was split"):
        rows_of(tasks)


def test_prefixes_and_globs_pick_what_they_pick_in_a_folder(bucket: Bucket) -> None:
    mapping = "tree: {orders: {$file: file, order: {$loop: orders, '@id': id}}}"
    bucket.put("day=1/a b%20+.xml", orders_xml(1))
    bucket.put("day=1/notes.txt", b"none")
    bucket.put("day=2/b.xml.gz", gzip.compress(orders_xml(1, first=2)))
    expected = [{"file": bucket.at("day=1/a b%20+.xml"), "id": "1"}, {"file": bucket.at("day=2/b.xml.gz"), "id": "2"}]
    for pattern, count in (("day=*", 2), ("day=?/*.xml*", 2), ("day=1/", 1), ("day=1/a b%20+.xml", 1)):
        rows = rows_of(plan(bucket.at(pattern), "orders", mapping))
        assert [{name: row[name] for name in ("file", "id")} for row in rows] == expected[:count]
    with pytest.raises(xmlmap.FileError, match="there is no XML file"):
        plan(bucket.at("day=3/"), "orders")


def test_the_tasks_have_all_that_the_mapping_reads_when_the_drivers_files_are_gone(bucket: Bucket) -> None:
    schema = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>{}</schema>"
    files = {
        "xsd/main.xsd": schema.format("<include schemaLocation='../more/r.xsd'/>"),
        "more/r.xsd": schema.format("<element name='r'/>"),
        "absolute.csv": "code,a\n1,text\n",
        "codes/one.xml": "<c code='1' b='xml'/>",
        "m/codes.yaml": "tree: {c: {$loop: c, '@code': code, '@b': b}}",
        "m/m.yaml": f"""schema: ../xsd/main.xsd
tree: {{r: {{$loop: t, '@code': code}}}}
lookups:
  a: {{file: {Path("driver/absolute.csv").absolute()}}}
  b: {{file: ../codes, mapping: codes.yaml}}
  c: {{database: c.db, query: SELECT * FROM t}}
  d: {{file: "{bucket.at("d.csv")}"}}
tables:
  t:
    flatten:
      join: [{", ".join(f"{{lookup: {name}, by: {{code: code}}}}" for name in "abcd")}]
      compute: {{found: a.a || b.b || c.c || d.d}}
""",
    }
    for name, content in files.items():
        Path("driver", name).parent.mkdir(parents=True, exist_ok=True)
        Path("driver", name).write_text(content)
    with closing(sqlite3.connect("driver/m/c.db")) as database:
        database.executescript("CREATE TABLE t (code TEXT, c TEXT); INSERT INTO t VALUES ('1', 'sqlite')")
    bucket.put("d.csv", b"code,d\n1,store\n")
    bucket.put("in/good.xml", b"<r code='1'/>")
    bucket.put("in/invalid.xml", b"<r code='1' xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='true'/>")
    tasks = [
        plan(bucket.at("in/"), table, "driver/m/m.yaml", validate="true", rejects="true") for table in ("t", "$rejects")
    ]
    shutil.rmtree("driver")
    assert [row["found"] for row in rows_of(tasks[0])] == ["textxmlsqlitestore"]
    assert [row["source"] for row in rows_of(tasks[1])] == [bucket.at("in/invalid.xml")]


def test_the_tasks_have_the_rules_with_their_includes_and_documents() -> None:
    namespace = "xmlns='http://purl.oclc.org/dsdl/schematron'"
    known = "<assert test=\"@id = document('ids.xml')//@id\">unknown order</assert>"
    Path("driver").mkdir()
    Path("driver/m.yaml").write_text(f"{IDS}\nrules: main.sch")
    Path("driver/main.sch").write_text(f"<schema {namespace} queryBinding='xslt2'><include href='known.sch'/></schema>")
    Path("driver/known.sch").write_text(f"<pattern {namespace}><rule context='order'>{known}</rule></pattern>")
    Path("driver/ids.xml").write_text("<ids><i id='1'/><i id='3'/></ids>")
    tasks = plan("orders.xml", "$rejects", "driver/m.yaml", validate="true")
    writer = pickle.dumps(XmlWriter(Settings({"path": "out", "mapping": "driver/m.yaml"}), False))
    shutil.rmtree("driver")
    assert ["unknown order" in row["reason"] for row in rows_of(tasks)] == [True]
    with pytest.raises(xmlmap.DataError, match="unknown order"):
        pickle.loads(writer).write(iter([pa.record_batch({"id": [1, 2]})]))


def test_the_tables_and_the_rejects_agree() -> None:
    Path("in").mkdir()
    Path("in/a.xml").write_bytes(orders_xml(2).replace(b"2027-01-02", b"soon").replace(b"1.50", b"dear"))
    Path("in/b.xml").write_bytes(orders_xml(5, first=3)[:-20])
    rejects = rows_of(plan("in", "$rejects"))
    assert [(Path(row["source"]).name, row["column"]) for row in rejects] == [
        ("a.xml", "day"),
        ("a.xml", "price"),
        ("b.xml", None),
    ]
    assert [row["id"] for row in rows_of(plan("in", "orders", rejects="true"))] == [2]
    assert [row["sku"] for row in rows_of(plan("in", "lines", rejects="true"))] == ["S2-0"]


def test_a_write_to_a_store_shows_only_whole_jobs(bucket: Bucket) -> None:
    out = bucket.at("out/")
    write(out, [["1"], ["2", "two"]], overwrite=False, rejects="true")
    (listed,) = bucket.names("out/rejects")
    assert b'expected an integer, found ""two""' in bucket.get(f"out/rejects/{listed}")
    before = bucket.names("out")
    with pytest.raises(xmlmap.DataError, match="three"):
        write(out, [["3"], ["three"]], overwrite=True)
    assert bucket.names("out") == before
    assert xmlmap.flatten(out, IDS)["orders"]["id"].to_pylist() == [1, 2]
    write(out, [["4"]], overwrite=True)
    assert xmlmap.flatten(out, IDS)["orders"]["id"].to_pylist() == [4]
    assert bucket.names("out/rejects") == []


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("dbfs:/out", "mount the store"),
        ("file://host/out", "mount the store"),
        ("s3://id:hu/sh@b/a", r"^s3://\*\*\*: keep"),
    ],
)
def test_a_path_with_a_scheme_is_never_taken_for_a_local_one(path: str, cause: str) -> None:
    with pytest.raises(xmlmap.UsageError, match=cause):
        Settings({"mapping": ORDERS, "path": path})


def test_an_unknown_scheme_is_refused() -> None:
    with pytest.raises(xmlmap.UsageError, match="pyarrow.fs cannot reach this"):
        plan("nowhere://bucket/in/", "orders")
