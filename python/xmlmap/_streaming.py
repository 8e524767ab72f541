"""flatten for inputs that do not fit in memory. Schemas are fixed by the mapping, so batches leave as they are made."""

import queue
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Unpack

import pyarrow as pa

from xmlmap import _native
from xmlmap._inputs import Inputs, native_inputs
from xmlmap._mapping import Mapping, PathLike
from xmlmap._options import FlattenOptions, ReadOptions, Summary, filled, summary_of
from xmlmap._run import Receiver, Run
from xmlmap._table_streams import own_readers
from xmlmap.errors import UsageError


class Batches(Iterator[tuple[str, pa.RecordBatch]]):
    """Pairs of a table's name and a batch of its rows. The run keeps a few batches ahead, and ends with this object."""

    summary: Summary | None = None
    """Set once the last batch has been taken."""

    def __init__(self, options: _native.RunOptions, work: Callable[[Receiver], _native.Summary]) -> None:
        # The run must not refer to `self`, or an abandoned iterator would never be collected.
        ready = self._ready = queue.SimpleQueue[tuple[str, pa.RecordBatch] | None]()
        room = self._room = threading.Semaphore(16)
        closed = threading.Event()

        def deliver(name: str, batch: pa.RecordBatch) -> None:
            room.acquire()
            if closed.is_set():
                raise UsageError("the batches were closed")
            ready.put((name, batch))

        def stop() -> None:
            closed.set()
            room.release()
            run.stop()

        run = self._run = Run(options, lambda: work(Receiver(deliver)))
        run.outcome.add_done_callback(lambda _: ready.put(None))
        self._stop = weakref.finalize(self, stop)
        run.start()

    def __next__(self) -> tuple[str, pa.RecordBatch]:
        if not self._stop.alive:
            raise StopIteration
        if (item := self._ready.get()) is not None:
            self._room.release()
            return item
        self.close()
        self.summary = summary_of(self._run.outcome.result())
        raise StopIteration

    def close(self) -> None:
        self._stop()


def fixed_schema(spellings: bool, *, times_as_text: bool = False) -> _native.ArrowOptions:
    kinds = _native.ArrowSchemaKind
    return _native.ArrowOptions(kinds.fixed_with_spellings if spellings else kinds.fixed, times_as_text)


def table_schemas(mapping: Mapping, arrow: _native.ArrowOptions, table: str | None) -> dict[str, pa.Schema]:
    receiver = Receiver(lambda name, batch: None)
    options = filled(_native.FlattenOptions(), {"only": table, "threads": 1})
    Run(options, lambda: _native.flatten(mapping._loaded, [], receiver, arrow, options)).result()
    return receiver.schemas


def one_schema(mapping: Mapping, arrow: _native.ArrowOptions, table: str | None) -> tuple[str, pa.Schema]:
    found = table_schemas(mapping, arrow, table)
    if len(found) != 1:
        raise UsageError(f"the mapping has {len(found)} tables, so name one with `table`: {', '.join(found)}")
    return found.popitem()


def schemas(mapping: Mapping | PathLike, *, spellings: bool = False) -> dict[str, pa.Schema]:
    """The schema of each table, as `iter_batches` and `open_table` give it."""
    return table_schemas(Mapping.of(mapping), fixed_schema(spellings), None)


def iter_batches(
    inputs: Inputs, mapping: Mapping | PathLike, *, spellings: bool = False, **options: Unpack[FlattenOptions]
) -> Batches:
    """The rows of all tables, in one pass over the inputs."""
    loaded, documents, arrow = Mapping.of(mapping, options), native_inputs(inputs, options), fixed_schema(spellings)
    native_options = filled(_native.FlattenOptions(), options)
    return Batches(native_options, lambda to: _native.flatten(loaded._loaded, documents, to, arrow, native_options))


def open_table(
    inputs: Inputs,
    mapping: Mapping | PathLike,
    table: str | None = None,
    *,
    spellings: bool = False,
    **options: Unpack[ReadOptions],
) -> pa.RecordBatchReader:
    """One table as a stream, which DuckDB, Polars and pyarrow's writers take as it is."""
    loaded = Mapping.of(mapping, options)
    name, schema = one_schema(loaded, fixed_schema(spellings), table)
    batches = iter_batches(inputs, loaded, spellings=spellings, only=name, **options)
    reader = pa.RecordBatchReader.from_batches(schema, (batch for _, batch in batches))
    own_readers.add(reader)
    return reader
