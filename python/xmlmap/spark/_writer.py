"""A document for each partition. Tasks write into a hidden folder, and the driver moves their files out of it."""

import itertools
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.datasource import DataSourceArrowWriter, WriterCommitMessage

from xmlmap._operations import BuildInput, build
from xmlmap.errors import UsageError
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
        tables = self._tables(pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches)))
        # A task may be run twice, so each attempt has a file of its own.
        file = self._staging / f"{uuid.uuid4().hex}.xml"
        only = list(tables) if isinstance(tables, dict) else []
        build(
            tables,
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

    def _tables(self, rows: pa.RecordBatchReader) -> BuildInput:
        table = self._settings.table
        if not any(map(_holds_rows, rows.schema)):
            return {table: rows} if table else rows
        if not table:
            raise UsageError('name the table of the outer rows with .option("table", NAME)')
        return dict(_unnested(table, rows.read_all()))


def _holds_rows(field: pa.Field) -> bool:
    is_list = pa.types.is_list(field.type) or pa.types.is_large_list(field.type)
    return bool(is_list and pa.types.is_struct(field.type.value_type))


def _unnested(name: str, table: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    """Each column of arrays of structs is a table of its name."""
    children = [field.name for field in table.schema if _holds_rows(field)]
    yield name, table.drop_columns(children)
    for child in children:
        rows = pc.list_flatten(table[child]).drop_null()
        yield from _unnested(child, pa.table(rows.flatten(), names=[field.name for field in rows.type]))
