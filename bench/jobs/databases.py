"""XML into SQLite and PostgreSQL, against their own loaders filling the same tables from ready CSV."""

import dataclasses
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from documents import ORDERS
from harness import ROOT, Bench, Command, job

TYPED_ORDERS = dataclasses.replace(
    ORDERS,
    mapping=ORDERS.mapping.replace(": id\n    customer", ": id integer\n    customer")
    .replace(": day\n", ": day date\n")
    .replace(": qty\n", ": qty integer\n")
    .replace(": price\n", ": price decimal\n"),
)
TABLES = ("orders", "lines")

# From one document in the table `doc`. It goes through the document once for each table, which is its quickest way.
XMLTABLE = """
INSERT INTO orders SELECT o.* FROM doc, XMLTABLE('/orders/order' PASSING body COLUMNS
  orders_row FOR ORDINALITY, id bigint PATH '@id', customer text, day date, note text) o;
INSERT INTO lines SELECT l.* FROM doc, XMLTABLE('/orders/order/line' PASSING body COLUMNS
  id bigint PATH '../@id', lines_row FOR ORDINALITY, sku text, qty bigint, price numeric) l;
"""


@contextmanager
def servers() -> Iterator[list[str]]:
    """The addresses of a PostgreSQL and a MariaDB server, which run until their input is closed."""
    tell = 'echo "$XMLMAP_TEST_POSTGRESQL" "$XMLMAP_TEST_MYSQL"; cat'
    command = [str(ROOT / "scripts" / "with-servers"), "bash", "-c", tell]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        yield process.stdout.readline().split()


def load(database: str) -> str:
    return f"xmlmap flatten in.xml -m m.yaml -o '{database}' --replace"


@job
def sqlite(bench: Bench) -> None:
    TYPED_ORDERS.write(bench, megabytes=100)
    bench.shell(f"{load('ours.db')} && sqlite3 ours.db .schema > load.sql")
    for table in TABLES:
        bench.shell(f"sqlite3 -csv ours.db 'SELECT * FROM {table}' > {table}.csv")
        bench.shell(f"echo .import --csv {table}.csv {table} >> load.sql")
    ours, theirs = bench.seconds(Command(load("out/t.db")), Command("sqlite3 -bail out/t.db < load.sql"))
    bench.shell("cmp <(sqlite3 ours.db 'SELECT * FROM lines') <(sqlite3 out/t.db 'SELECT * FROM lines')")
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s of XML"
    bench.at_most("XML to SQLite, against `.import` of ready CSV", ours / theirs, 1, detail=detail)


@job
def postgresql(bench: Bench) -> None:
    TYPED_ORDERS.write(bench, megabytes=50)
    with servers() as (address, _):
        psql = f"psql -X -q -v ON_ERROR_STOP=1 '{address}'"
        bench.shell(load(address))
        for table in TABLES:
            bench.shell(rf"{psql} -c '\copy {table} TO {table}.csv CSV'")
        bench.write("copy.sql", "".join(f"\\copy {table} FROM {table}.csv CSV\n" for table in TABLES))
        bench.write("xmltable.sql", XMLTABLE)
        bench.shell(
            f"{psql} -c 'CREATE TABLE doc (body xml)' && "
            rf"""(echo -n '"'; sed 's/"/""/g' in.xml; echo '"') | {psql} -c '\copy doc FROM pstdin CSV'"""
        )

        empty = f"{psql} -c 'TRUNCATE orders, lines' -c CHECKPOINT"
        ours, appended, copy, xmltable = bench.seconds(
            Command(load(address), empty),
            Command(load(address).replace("--replace", "--append"), empty),
            Command(f"{psql} -1 -f copy.sql", empty),
            Command(f"{psql} -1 -f xmltable.sql", empty),
        )
        for table in TABLES:
            bench.shell(rf"{psql} -c '\copy (SELECT * FROM {table} ORDER BY {table}_row) TO pstdout CSV' | cmp - {table}.csv")
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s of XML"
    bench.at_most(r"XML to PostgreSQL, against `\copy` of ready CSV", ours / copy, 1.3, detail=detail)
    bench.at_most(r"The same with `--append`", appended / copy, 1.3)
    bench.at_least("XML to PostgreSQL, against `XMLTABLE`", xmltable / ours, 5)


@job
def memory(bench: Bench) -> None:
    TYPED_ORDERS.write(bench)
    with servers() as addresses:
        for title, database in zip(("SQLite", "PostgreSQL", "MariaDB"), ("t.db", *addresses)):
            loading = bench.peak_megabytes(f"{{measured}} {load(database)}")
            building = bench.peak_megabytes(f"{{measured}} xmlmap build '{database}' -m m.yaml -o {title}.xml --memory 32M")
            bench.same("SQLite.xml", f"{title}.xml")
            detail = f"flatten {loading:.0f}, build {building:.0f}"
            bench.at_most(f"Peak memory with {title}", max(loading, building), 100, " MB", detail)
