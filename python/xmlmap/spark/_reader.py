"""A table of XML files, in partitions of several small files or of a part of a large one."""

import glob
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyspark.sql.datasource import DataSourceReader, InputPartition

from xmlmap import _native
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


@dataclass
class _Partition(InputPartition):
    first_row_number: int
    files: list[str]
    part: tuple[Path, int, int, bytes] | None = None


class XmlReader(DataSourceReader):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._table, self.schema = one_schema(settings.mapping, self._arrow_options(), settings.table)

    def partitions(self) -> list[InputPartition]:
        settings = self._settings
        part_bytes = settings.number("part_bytes", 256 << 20)
        partitions: list[InputPartition] = []
        for number, files in enumerate(_groups([file for path in settings.paths for file in _files_at(path)])):
            is_large = len(files) == 1 and os.path.getsize(files[0]) > part_bytes
            parts = self._split(files[0], part_bytes) if is_large and not settings.flag("validate") else []
            first = number * _KEYS_PER_GROUP
            partitions += (
                [_Partition(first, files, part) for part in parts] if len(parts) > 1 else [_Partition(first, files)]
            )
        return partitions

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, _Partition)
        mapping, arrow = self._settings.mapping._loaded, self._arrow_options()
        options = self._options(
            threads=self._settings.threads, first_row_number=partition.first_row_number, piece_bytes=_BATCH_BYTES
        )

        def work(receiver: Receiver) -> _native.Summary:
            if partition.part:
                return _native.flatten_part(mapping, partition.part, receiver, arrow, options)
            return _native.flatten(mapping, [(file, None) for file in partition.files], receiver, arrow, options)

        return (batch for _, batch in Batches(options, work))

    def _split(self, file: str, part_bytes: int) -> list[tuple[Path, int, int, bytes]]:
        size = os.path.getsize(file)
        even_bytes = math.ceil(size / math.ceil(size / part_bytes))
        options = self._options()
        return Run(options, lambda: _native.split(self._settings.mapping._loaded, file, even_bytes, options)).result()

    def _options(self, **more: int) -> _native.FlattenOptions:
        flags = {name: self._settings.flag(name) for name in ("strict", "validate")}
        return filled(_native.FlattenOptions(), {"only": self._table, **flags, **more})

    def _arrow_options(self) -> _native.ArrowOptions:
        return fixed_schema(self._settings.flag("spellings"), times_as_text=True)


def _files_at(pattern: str) -> list[str]:
    files: list[str] = []
    for path in [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern)):
        if os.path.isdir(path):
            files += map(str, _native.documents_in_folder(path))
        else:
            files.append(path)
    if not files:
        raise FileError(f"{pattern}: there is no XML file")
    return files


def _groups(files: list[str]) -> list[list[str]]:
    groups: list[list[str]] = []
    room = 0
    for file in files:
        cost = os.path.getsize(file) + _COST_OF_A_FILE
        if cost > room:
            groups.append([])
            room = _GROUP_BYTES
        groups[-1].append(file)
        room -= cost
    return groups
