"""A table of XML files, in partitions of several small files or of a part of a large one."""

import contextlib
import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql.datasource import DataSourceReader, InputPartition

from xmlmap import _native
from xmlmap._mapping import Mapping
from xmlmap._options import filled
from xmlmap._run import Receiver, Run
from xmlmap._streaming import Batches, fixed_schema, one_schema
from xmlmap.errors import FileError
from xmlmap.spark._settings import Settings

# Generated keys follow from the groups, so their size is no option: all reads of one input must agree on it.
_GROUP_BYTES = 32 << 20
_COST_OF_A_FILE = 64 << 10
_KEYS_PER_GROUP = 1 << 40
# Of XML. Each batch has a fixed cost on its way to the JVM.
_BATCH_BYTES = 1 << 20

# No table of a mapping can have this name.
_REJECTS = "$rejects"
_REJECTS_SCHEMA = pa.schema(
    (name, pa.int64() if name == "line" else pa.string())
    for name in ("source", "line", "table", "column", "reason", "data")
)
_REJECTS_PER_BATCH = 1000

_Part = tuple[str, int, int, bytes]


@dataclass
class _Partition(InputPartition):
    first_row_number: int
    files: list[tuple[str, int]]
    """Each with its size."""
    part: _Part | None = None


class XmlReader(DataSourceReader):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._table, self.schema = _REJECTS, _REJECTS_SCHEMA
        if settings.table != _REJECTS:
            with settings.mapping() as mapping:
                self._table, self.schema = one_schema(mapping, self._arrow_options(), settings.table)
        self._takes_rejects = self._table == _REJECTS or settings.flag("rejects")

    def partitions(self) -> list[InputPartition]:
        settings = self._settings
        part_bytes = settings.number("part_bytes", 256 << 20)
        may_split = not settings.flag("validate") and not self._takes_rejects
        partitions: list[InputPartition] = []
        with settings.mapping() as mapping:
            groups = _groups([file for path in settings.paths for file in self._files_at(path)])
            # The parts are to know the file's version, which a listing does not tell.
            settings.stores.sizes.clear()
            for number, files in enumerate(groups):
                is_large = len(files) == 1 and files[0][1] > part_bytes
                parts = self._split(mapping, *files[0], part_bytes) if is_large and may_split else []
                first = number * _KEYS_PER_GROUP
                partitions += (
                    [_Partition(first, [], part) for part in parts] if len(parts) > 1 else [_Partition(first, files)]
                )
        return partitions

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, _Partition)
        self._settings.stores.sizes = dict(partition.files)
        options = self._options(
            threads=self._settings.threads, first_row_number=partition.first_row_number, piece_bytes=_BATCH_BYTES
        )
        with self._settings.mapping() as mapping:
            work = functools.partial(self._flatten, mapping._loaded, partition, options)
            with contextlib.closing(Batches(options, work)) as batches:
                yield from (batch for table, batch in batches if table == self._table)

    def _flatten(
        self, mapping: _native.Mapping, partition: _Partition, options: _native.FlattenOptions, receiver: Receiver
    ) -> _native.Summary:
        if partition.part:
            return _native.flatten_part(mapping, partition.part, receiver, self._arrow_options(), options)
        rejects: list[dict[str, Any]] = []

        def deliver_rejects() -> None:
            receiver.deliver(_REJECTS, pa.RecordBatch.from_pylist(rejects, _REJECTS_SCHEMA))
            rejects.clear()

        def take(*row: Any) -> None:
            rejects.append({name: value or None for name, value in zip(_REJECTS_SCHEMA.names, row)})
            if len(rejects) == _REJECTS_PER_BATCH:
                deliver_rejects()

        if self._takes_rejects:
            options.send_rejects_to(take)
        inputs: list[tuple[str, object]] = [(file, None) for file, _ in partition.files]
        summary = _native.flatten(mapping, inputs, receiver, self._arrow_options(), options)
        if rejects:
            deliver_rejects()
        return summary

    def _files_at(self, pattern: str) -> list[tuple[str, int]]:
        stores = self._settings.stores
        files: list[str] = []
        for path in stores.matching(pattern):
            files += _native.documents_in_folder(path) if stores.is_folder(path) else [path]
        if not files:
            raise FileError(f"{pattern}: there is no XML file")
        return [(file, stores.size(file)) for file in files]

    def _split(self, mapping: Mapping, file: str, size: int, part_bytes: int) -> list[_Part]:
        even_bytes = math.ceil(size / math.ceil(size / part_bytes))
        options = self._options()
        return Run(options, lambda: _native.split(mapping._loaded, file, even_bytes, options)).result()

    def _options(self, **more: int) -> _native.FlattenOptions:
        flags = {name: self._settings.flag(name) for name in ("strict", "validate")}
        # A bad row of one table takes rows of others with it, so all reads must see all tables to agree.
        only = None if self._takes_rejects else self._table
        return filled(_native.FlattenOptions(), {"only": only, **flags, **more})

    def _arrow_options(self) -> _native.ArrowOptions:
        return fixed_schema(self._settings.flag("spellings"), times_as_text=True)


def _groups(files: list[tuple[str, int]]) -> list[list[tuple[str, int]]]:
    groups: list[list[tuple[str, int]]] = []
    room = 0
    for file, size in files:
        cost = size + _COST_OF_A_FILE
        if cost > room:
            groups.append([])
            room = _GROUP_BYTES
        groups[-1].append((file, size))
        room -= cost
    return groups
