"""A document for each partition. Tasks write into a hidden folder, and the driver moves their files out of it."""

import contextlib
import fnmatch
import itertools
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO

import pyarrow as pa
from pyspark.sql.datasource import DataSourceArrowWriter, WriterCommitMessage

from xmlmap._mapping import is_address
from xmlmap._operations import build
from xmlmap.spark._settings import Settings

# Where each kind of a task's files goes, by its extension.
_FOLDERS = {"xml": "", "csv": "/rejects"}


@dataclass
class _Written(WriterCommitMessage):
    files: list[str]
    """Their names in the hidden folder."""


class XmlWriter(DataSourceArrowWriter):
    def __init__(self, settings: Settings, overwrite: bool) -> None:
        self._settings = settings
        self._overwrite = overwrite
        self._job = uuid.uuid4().hex[:12]
        self._folder = settings.paths[0].rstrip("/")
        self._staging = f"{self._folder}/.xmlmap-{self._job}"

    def write(self, iterator: Iterator[pa.RecordBatch]) -> _Written:
        batches = (batch for batch in iterator if batch.num_rows)
        first = next(batches, None)
        if first is None:
            return _Written([])
        settings = self._settings
        rows = pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))
        # A task may be run twice, so each attempt has files of its own.
        attempt = uuid.uuid4().hex
        with settings.mapping() as mapping, tempfile.TemporaryDirectory(prefix="xmlmap-") as scratch:
            rejects = f"{scratch}/rejects.csv" if settings.flag("rejects") else None
            path = f"{self._staging}/{attempt}.xml"
            with self._create(path) if is_address(path) else contextlib.nullcontext(path) as output:
                summary = build(
                    {settings.table: rows} if settings.table else rows,
                    mapping,
                    output,
                    only=[settings.table, *_inner_tables(first.schema)] if settings.table else [],
                    threads=settings.threads,
                    validate=settings.flag("validate", True),
                    rejects=rejects,
                )
            if not rejects or not summary.rejects:
                return _Written([f"{attempt}.xml"])
            with open(rejects, "rb") as listed, self._create(f"{self._staging}/{attempt}.csv") as copy:
                shutil.copyfileobj(listed, copy)
        return _Written([f"{attempt}.xml", f"{attempt}.csv"])

    def commit(self, messages: list[WriterCommitMessage | None]) -> None:
        file_system, folder = self._settings.stores.resolve(self._folder)
        earlier = self._earlier_files() if self._overwrite else []
        moves = {}
        for number, message in enumerate(messages):
            for name in message.files if isinstance(message, _Written) else []:
                kind = name.rpartition(".")[2]
                moves[f"{folder}/.xmlmap-{self._job}/{name}"] = (
                    f"{folder}{_FOLDERS[kind]}/part-{number:05}-{self._job}.{kind}"
                )
        for needed in {folder, *(path.rpartition("/")[0] for path in moves.values())}:
            file_system.create_dir(needed)
        # In an object store, a move is a copy.
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(file_system.move, moves, moves.values()))
            list(pool.map(file_system.delete_file, [folder + name for name in earlier]))
        self._remove_staging()

    def abort(self, messages: list[WriterCommitMessage | None]) -> None:
        self._remove_staging()

    def _create(self, location: str) -> contextlib.AbstractContextManager[IO[bytes]]:
        file_system, path = self._settings.stores.resolve(location)
        file_system.create_dir(path.rpartition("/")[0])
        stream: contextlib.AbstractContextManager[IO[bytes]] = file_system.open_output_stream(path)
        return stream

    def _earlier_files(self) -> list[str]:
        return [
            f"{inner}/{name}"
            for kind, inner in _FOLDERS.items()
            for name, _ in self._settings.stores.entries(self._folder + inner)
            if fnmatch.fnmatchcase(name, f"part-*.{kind}")
        ]

    def _remove_staging(self) -> None:
        file_system, path = self._settings.stores.resolve(self._staging)
        with contextlib.suppress(OSError):
            file_system.delete_dir(path)


def _inner_tables(fields: Iterable[pa.Field]) -> Iterator[str]:
    """Each column of arrays of structs is a table of its name."""
    for field in fields:
        is_list = pa.types.is_list(field.type) or pa.types.is_large_list(field.type)
        if is_list and pa.types.is_struct(field.type.value_type):
            yield field.name
            yield from _inner_tables(field.type.value_type)
