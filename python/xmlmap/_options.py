"""The keyword options of runs, and their result."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, TypeVar

from xmlmap import _native
from xmlmap._mapping import Limits, PathLike, paths_in


class ResourceOptions(Limits, total=False):
    threads: int
    memory: int
    temp_dir: PathLike


class RowOptions(ResourceOptions, total=False):
    limit: int | None
    rejects: PathLike | None
    max_rejects: int | None


class FolderOptions(TypedDict, total=False):
    recursive: bool
    include: str | Iterable[str]


class XmlOptions(FolderOptions, total=False):
    repair: Literal["none", "safe", "all"]
    xml_encoding: str


class ReadOptions(RowOptions, XmlOptions, total=False):
    strict: bool
    validate: bool
    query: str


class FlattenOptions(ReadOptions, total=False):
    only: str | Iterable[str]


class BuildOptions(RowOptions, total=False):
    only: str | Iterable[str]
    split: int | None
    split_table: str
    root: str
    validate: bool
    append: bool
    on_conflict: Literal["refuse", "keep", "update"]
    rejected_rows: PathLike | None
    nested: bool


class ConvertOptions(BuildOptions, XmlOptions, total=False):
    strict: bool
    validate_input: bool
    query: str


class InferOptions(ResourceOptions, XmlOptions, total=False):
    schema: PathLike | Iterable[PathLike]
    root: str
    rows: str
    depth: int | None


class ValidateOptions(ResourceOptions, FolderOptions, total=False):
    query: str


@dataclass(frozen=True)
class RepairCount:
    """How often one kind of repair was made, and where first."""

    kind: str
    count: int
    source: str
    line: int


@dataclass(frozen=True)
class LeftBehind:
    """Data that the mapping has no place for."""

    path: str
    count: int
    source: str
    line: int
    """With `source`, where it stands first."""
    remark: str
    hint: str


@dataclass(frozen=True)
class InputStatus:
    source: str
    status: Literal["loaded", "skipped", "rejected"]
    rows: int
    rejects: int
    sha256: str
    """Empty unless the load has a ledger."""


@dataclass(frozen=True)
class RowChanges:
    inserted: int
    updated: int
    unchanged: int
    deleted: int


@dataclass(frozen=True)
class Summary:
    rows: dict[str, int]
    """By table."""
    documents: int
    rejects: int
    notes: list[str]
    """What was passed over, and what never matched."""
    repairs: tuple[RepairCount, ...] = ()
    left_behind: tuple[LeftBehind, ...] = ()
    """The most frequent first."""
    inputs: tuple[InputStatus, ...] = field(default=(), compare=False, repr=False)
    changes: dict[str, RowChanges] = field(default_factory=dict)
    """By table, for a database."""


def summary_of(summary: _native.Summary) -> Summary:
    repairs = tuple(RepairCount(*made) for made in summary.repairs)
    left = tuple(LeftBehind(*entry) for entry in summary.left_behind)
    return Summary(
        summary.rows,
        summary.documents,
        summary.rejects,
        summary.notes,
        repairs=repairs,
        left_behind=left,
        inputs=tuple(InputStatus(*entry) for entry in summary.inputs),
        changes={table: RowChanges(*counts) for table, counts in summary.changes.items()},
    )


_Native = TypeVar("_Native", bound=_native.RunOptions)


def filled(native: _Native, options: Mapping[str, Any]) -> _Native:
    for name, value in options.items():
        if value is None:
            continue
        try:
            if name.startswith("max_") and name != "max_rejects":
                setattr(native.limits, name.removeprefix("max_"), value)
            else:
                setattr(native, name, _converted(name, value))
        except AttributeError:
            raise TypeError(f"unknown option {name!r}") from None
        except (TypeError, KeyError):
            raise TypeError(f"the option {name} cannot be {value!r}") from None
    return native


def _converted(name: str, value: Any) -> object:
    if name in ("only", "schema", "rules", "include"):
        return paths_in(value)
    if name == "on_conflict":
        return _native.OnConflict[value]
    if name == "repair":
        return _native.Repair[value]
    if name == "split" and value < 1:
        raise TypeError
    return os.fspath(value) if name in ("rejects", "rejected_rows") else value
