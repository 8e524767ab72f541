"""XML to Arrow tables and back, from one mapping file."""

from xmlmap._inputs import Input, Inputs
from xmlmap._loading import load
from xmlmap._mapping import Mapping
from xmlmap._operations import Tables, build, convert, flatten, flatten_nested, infer
from xmlmap._options import InputStatus, LeftBehind, RepairCount, RowChanges, Summary
from xmlmap._streaming import Batches, iter_batches, open_table, schemas
from xmlmap._table_streams import ArrowStream
from xmlmap._validation import Finding, validate
from xmlmap.errors import DataError, Error, FileError, MappingError, UsageError

__all__ = [
    "ArrowStream",
    "Batches",
    "DataError",
    "Error",
    "FileError",
    "Finding",
    "Input",
    "InputStatus",
    "Inputs",
    "LeftBehind",
    "Mapping",
    "MappingError",
    "RepairCount",
    "RowChanges",
    "Summary",
    "Tables",
    "UsageError",
    "build",
    "convert",
    "flatten",
    "flatten_nested",
    "infer",
    "iter_batches",
    "load",
    "open_table",
    "schemas",
    "validate",
]
