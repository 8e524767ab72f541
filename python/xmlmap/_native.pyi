import enum
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeAlias

_Path: TypeAlias = str | PathLike[str]
_Part: TypeAlias = tuple[Path, int, int, bytes]
_Inputs: TypeAlias = list[tuple[str, object]]

class _Receiver(Protocol):
    def begin(self, table: int, name: str, schema: object) -> None: ...
    def take(self, table: int, batch: object) -> None: ...

class ErrorCode(enum.Enum):
    usage = ...

class OnConflict(enum.Enum):
    refuse = ...

class ArrowSchemaKind(enum.Enum):
    fitted = ...
    fixed = ...
    fixed_with_spellings = ...

class ArrowOptions:
    def __init__(self, schema: ArrowSchemaKind, times_as_text: bool, /) -> None: ...

class RunControl:
    def cancel(self) -> None: ...

class Limits: ...

class RunOptions:
    control: RunControl
    @property
    def limits(self) -> Limits: ...

class FlattenOptions(RunOptions): ...
class BuildOptions(RunOptions): ...
class InferOptions(RunOptions): ...

class Summary:
    rows: dict[str, int]
    documents: int
    rejects: int
    notes: list[str]

class Mapping:
    yaml: str
    now: str
    def check(self) -> str: ...

def load(
    yaml: str | None, file: _Path, parameters: dict[str, str], schemas: list[str], limits: Limits, /
) -> Mapping: ...
def flatten(
    mapping: Mapping, inputs: _Inputs, receiver: _Receiver, arrow: ArrowOptions, options: FlattenOptions, /
) -> Summary: ...
def flatten_part(
    mapping: Mapping, part: _Part, receiver: _Receiver, arrow: ArrowOptions, options: FlattenOptions, /
) -> Summary: ...
def split(mapping: Mapping, path: _Path, part_bytes: int, options: FlattenOptions, /) -> list[_Part]: ...
def build(
    mapping: Mapping,
    streams: dict[str, object],
    location: _Path,
    write: Callable[[bytes], object] | None,
    options: BuildOptions,
    /,
) -> Summary: ...
def infer(inputs: _Inputs, options: InferOptions, /) -> str: ...
