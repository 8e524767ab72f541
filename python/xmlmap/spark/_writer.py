"""A document for each partition. Tasks write into a hidden folder, and the driver moves their files out of it."""

import itertools
import shutil
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyspark.sql.datasource import DataSourceArrowWriter, WriterCommitMessage

from xmlmap._operations import build
from xmlmap.spark._settings import Settings


@dataclass
class _Written(WriterCommitMessage):
    file: Path | None


class XmlWriter(DataSourceArrowWriter):
    def __init__(self, settings: Settings, overwrite: bool) -> None:
        self._settings = settings
        self._overwrite = overwrite
        self._job = uuid.uuid4().hex[:12]
        self._folder = Path(settings.paths[0])
        self._staging = self._folder / f".xmlmap-{self._job}"

    def write(self, iterator: Iterator[pa.RecordBatch]) -> _Written:
        batches = (batch for batch in iterator if batch.num_rows)
        first = next(batches, None)
        if first is None:
            return _Written(None)
        settings = self._settings
        rows = pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))
        # A task may be run twice, so each attempt has a file of its own.
        file = self._staging / f"{uuid.uuid4().hex}.xml"
        only = [settings.table, *_inner_tables(first.schema)] if settings.table else []
        build(
            {settings.table: rows} if settings.table else rows,
            settings.mapping,
            file,
            only=only,
            threads=settings.threads,
            validate=settings.flag("validate", True),
        )
        return _Written(file)

    def commit(self, messages: list[WriterCommitMessage | None]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        earlier = list(self._folder.glob("part-*.xml")) if self._overwrite else []
        for number, message in enumerate(messages):
            if isinstance(message, _Written) and message.file:
                message.file.rename(self._folder / f"part-{number:05}-{self._job}.xml")
        for file in earlier:
            file.unlink()
        shutil.rmtree(self._staging, ignore_errors=True)

    def abort(self, messages: list[WriterCommitMessage | None]) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)


def _inner_tables(fields: Iterable[pa.Field]) -> Iterator[str]:
    """Each column of arrays of structs is a table of its name."""
    for field in fields:
        is_list = pa.types.is_list(field.type) or pa.types.is_large_list(field.type)
        if is_list and pa.types.is_struct(field.type.value_type):
            yield field.name
            yield from _inner_tables(field.type.value_type)
