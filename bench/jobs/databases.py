"""XML into SQLite and PostgreSQL, against their own loaders filling the same tables from ready CSV."""

import dataclasses
import subprocess
from collections.abc import Iterable, Iterator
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


ACCOUNTS = "tree: {d/a: {$loop: accounts, $key: id, '@id': id integer, '@v': v, e: {$loop: entries, $column: amount integer}}}"


def write_accounts(bench: Bench, name: str, ids: Iterable[int], version: str) -> None:
    with (bench.folder / name).open("w") as file:
        file.write("<d>\n")
        file.writelines(f'<a id="{number}" v="{version}"><e>{number % 997}</e></a>\n' for number in ids)
        file.write("</d>\n")


@job
def ledger(bench: Bench) -> None:
    known = max(int(100_000 * bench.scale), 100)
    bench.write("m.yaml", ACCOUNTS)
    for folder, numbers in (("in", range(known)), ("new", range(known, known + 100))):
        (bench.folder / folder).mkdir()
        for number in numbers:
            write_accounts(bench, f"{folder}/{'new' if folder == 'new' else 'old'}-{number}.xml", [number], "x" * 2_000)
    with servers() as addresses:
        for title, database in zip(("SQLite", "PostgreSQL", "MariaDB"), ("t.db", *addresses)):
            night = f"xmlmap flatten in -m m.yaml -o '{database}' --append --once"
            bench.shell(f"rm -f in/new-* && {night} && {night}")
            # Other bytes make them new in each round.
            renew = "for f in new/*; do echo >> $f; done; cp new/* in/"
            ours, theirs = bench.seconds(
                Command(f"{night} --on-conflict update 2>&1 | grep '100 loaded' > /dev/null", renew),
                Command("find in -type f -print0 | xargs -0 sha256sum > /dev/null", "true"),
            )
            what = f"100 new files beside {known:,} in the ledger of {title}, against `sha256sum`"
            bench.at_most(what, ours / theirs, 2, detail=f"{ours:.2f} s")


@job
def update(bench: Bench) -> None:
    """The same update of rows from all over a table, which is once 10 and once 100 times as large as the update."""
    large = max(int(10_000_000 * bench.scale), 1_000)
    bench.write("m.yaml", ACCOUNTS)
    with servers() as addresses:
        for title, database in zip(("SQLite", "PostgreSQL", "MariaDB"), ("t.db", *addresses)):
            seconds = []
            for rows in (large // 10, large):
                write_accounts(bench, "in.xml", range(rows), "first")
                write_accounts(bench, "update.xml", range(0, rows, rows * 100 // large), "second")
                bench.shell(load(database))
                line = f"xmlmap flatten update.xml -m m.yaml -o '{database}' --append --on-conflict update"
                seconds += bench.seconds(Command(line, "sed -i 's/ v=\"/&x/' update.xml"))
            what = f"Updating {large // 100:,} rows of {large:,} in {title}, against as many of {large // 10:,}"
            bench.at_most(what, seconds[1] / seconds[0], 3, detail=f"{seconds[1]:.2f} s")
