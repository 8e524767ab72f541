import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import xmlmap

ARTICLES = """
tree:
  set:
    article: {$loop: articles, $key: id, "@id": id integer, "@version": version integer}
    delete: {$loop: deletions, $column: id integer}
tables:
  deletions: {deletes: articles}
"""


def rows(database: Path, query: str) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


def test_each_document_is_loaded_once_and_in_order(tmp_path: Path) -> None:
    database = tmp_path / "t.db"
    first = '<set><article id="1" version="2"/><article id="2" version="1"/></set>'
    second = b'<set><article id="1" version="1"/><delete>2</delete></set>'
    xmlmap.load(first, database, ARTICLES, append=True, once=True)
    summary = xmlmap.load(
        [first, second, "<set>"],
        database,
        ARTICLES,
        append=True,
        once=True,
        on_conflict="newer:version",
        rejects=tmp_path / "bad.csv",
    )
    assert [entry.status for entry in summary.inputs] == ["skipped", "loaded", "rejected"]
    assert summary.changes == {"articles": xmlmap.RowChanges(inserted=0, updated=0, unchanged=1, deleted=1)}
    assert rows(database, "select id, version from articles") == [(1, 2)]


def test_a_database_follows_a_feed_with_no_mapping(tmp_path: Path) -> None:
    database = tmp_path / "t.db"
    xmlmap.load("<d><r><a>1</a></r><r><a>2</a></r></d>", database)
    later = "<d><r><a>n/a</a><b>new</b></r></d>"
    with pytest.raises(xmlmap.DataError, match="ALTER TABLE"):
        xmlmap.load(later, database, append=True)
    xmlmap.load(later, database, append=True, evolve=True)
    assert rows(database, "select a, b from r") == [("1", None), ("2", None), ("n/a", "new")]


def test_a_wrong_call_is_refused(tmp_path: Path) -> None:
    with pytest.raises(xmlmap.UsageError, match="need append"):
        xmlmap.load("<set/>", tmp_path / "t.db", ARTICLES, once=True)
    with pytest.raises(xmlmap.UsageError, match="newer:COLUMN"):
        xmlmap.load("<set/>", tmp_path / "t.db", ARTICLES, append=True, on_conflict="latest")
    with pytest.raises(xmlmap.UsageError, match="needs a database"):
        xmlmap.load("<set/>", tmp_path / "t.csv", ARTICLES)
