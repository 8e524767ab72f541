"""Native work runs on a thread of its own, so that the caller's thread stays free to take Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

import pyarrow as pa

from xmlmap import _native

_Result = TypeVar("_Result")


class Run(Generic[_Result]):
    def __init__(self, options: _native.RunOptions, work: Callable[[], _Result]) -> None:
        options.control = self._control = _native.RunControl()
        self.outcome: Future[_Result] = Future()
        self._thread = threading.Thread(target=self._work, args=[work], name="xmlmap", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def result(self) -> _Result:
        """Starts the run, and waits for its end."""
        try:
            self.start()
            return self.outcome.result()
        finally:
            self.stop()

    def stop(self) -> None:
        self._control.cancel()
        # A run that waits for a silent pipe does not see the request.
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(timeout=2)

    def _work(self, work: Callable[[], _Result]) -> None:
        try:
            self.outcome.set_result(work())
        except BaseException as error:
            self.outcome.set_exception(error)


class Receiver:
    """Turns what the native module exports into pyarrow's objects, with no copy."""

    def __init__(self, deliver: Callable[[str, pa.RecordBatch], None]) -> None:
        self.deliver = deliver
        self._tables: dict[int, tuple[str, pa.Schema]] = {}

    @property
    def schemas(self) -> dict[str, pa.Schema]:
        return dict(self._tables[table] for table in sorted(self._tables))

    def begin(self, table: int, name: str, schema: object) -> None:
        self._tables[table] = name, pa.schema(_ExportedSchema(schema))

    def take(self, table: int, batch: object) -> None:
        name, schema = self._tables[table]
        self.deliver(name, pa.record_batch(_ExportedBatch(schema, batch)))


class _ExportedSchema:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_schema__(self) -> object:
        return self._capsule


class _ExportedBatch:
    def __init__(self, schema: pa.Schema, capsule: object) -> None:
        self._capsules = schema.__arrow_c_schema__(), capsule

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._capsules
