"""From the tables that callers pass to build to the Arrow streams that the native module reads.

A DuckDB connection has one open result. Opening the next ends the one before it, which then looks like an empty table.
"""

import itertools
import sys
import weakref
from collections.abc import Mapping
from typing import Any, Protocol

import pyarrow as pa

from xmlmap.errors import UsageError


class ArrowStream(Protocol):
    """A table of pyarrow, pandas, Polars, DuckDB or the like."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


own_readers: weakref.WeakSet[pa.RecordBatchReader] = weakref.WeakSet()
"""Those of `open_table`, which are known not to be DuckDB's."""


def readings_of(tables: Mapping[str, ArrowStream]) -> tuple[dict[str, object], ...]:
    """A stream for each table; twice over if all lie in memory, so that build may try to write rows as they come."""
    for table in tables.values():
        if not hasattr(table, "__arrow_c_stream__"):
            raise TypeError(f"{type(table).__name__} is no Arrow table or data frame: convert it with pyarrow.table()")
    ready = _with_one_open_result(tables) if "duckdb" in sys.modules else tables
    if not all(map(_lies_in_memory, ready.values())):
        return ({name: table.__arrow_c_stream__() for name, table in ready.items()},)
    held = {name: pa.RecordBatchReader.from_stream(table).read_all() for name, table in ready.items()}
    return tuple({name: table.__arrow_c_stream__() for name, table in held.items()} for _ in range(2))


def _lies_in_memory(table: ArrowStream) -> bool:
    frames = [sys.modules[name].DataFrame for name in ("pandas", "polars") if name in sys.modules]
    return isinstance(table, (pa.Table, pa.RecordBatch, *frames))


def _with_one_open_result(tables: Mapping[str, ArrowStream]) -> dict[str, ArrowStream]:
    relations = [name for name, table in tables.items() if isinstance(table, sys.modules["duckdb"].DuckDBPyRelation)]
    readers = [
        name for name, table in tables.items() if isinstance(table, pa.RecordBatchReader) and table not in own_readers
    ]
    ready = dict(tables)
    if len(readers) > 1:
        ready.update({name: _known_to_be_open(name, tables[name]) for name in readers})
    if relations:
        # The readers come first, since running a relation would end them.
        ready.update({name: pa.table(ready[name]) for name in readers + relations})
    return ready


def _known_to_be_open(name: str, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
    first = next(iter(reader), None)
    if first is None:
        raise UsageError(
            f"the reader of {name} gives nothing, as DuckDB's does once its connection has opened another: "
            "pass relations, or call read_all() on each reader before you open the next"
        )
    return pa.RecordBatchReader.from_batches(reader.schema, itertools.chain([first], reader))
