"""flatten, build, convert and infer."""

import collections.abc
import io
import os
from collections import defaultdict
from collections.abc import Callable
from typing import IO, Any, TypeAlias, Unpack, overload

import pyarrow as pa

from xmlmap import _native
from xmlmap._inputs import Inputs, NativeInputs, native_inputs
from xmlmap._mapping import Mapping, PathLike
from xmlmap._options import (
    BuildOptions,
    ConvertOptions,
    FlattenOptions,
    InferOptions,
    RowOptions,
    Summary,
    XmlOptions,
    filled,
    summary_of,
)
from xmlmap._run import Receiver, Run
from xmlmap._table_streams import ArrowStream, readings_of
from xmlmap.errors import UsageError

BuildInput: TypeAlias = (
    collections.abc.Mapping[str, ArrowStream] | ArrowStream | PathLike | collections.abc.Sequence[PathLike]
)


class Tables(dict[str, pa.Table]):
    """What `flatten` returns: tables by name, with the mapping that made them and the summary of the run."""

    mapping: Mapping
    summary: Summary


def flatten(
    inputs: Inputs,
    mapping: Mapping | PathLike | None = None,
    *,
    rows: str | None = None,
    **options: Unpack[FlattenOptions],
) -> Tables:
    """XML to tables in memory. Without a mapping, one is inferred from the inputs.

    With `rows`, that gives one wide table, with a row for each element of this name.
    """
    if rows is not None and mapping is not None:
        raise UsageError("rows= infers a mapping, so it cannot stand beside one")
    native_options = filled(_native.FlattenOptions(), options)
    documents = native_inputs(inputs, options, reread=mapping is None)
    left_out: list[str] = []
    if mapping is None:
        shared = RowOptions.__optional_keys__ | XmlOptions.__optional_keys__ | {"rows"}
        given = {name: value for name, value in {**options, "rows": rows}.items() if name in shared}
        mapping, left_out = _infer(documents, given)
    loaded = Mapping.of(mapping, options)

    batches: dict[str, list[pa.RecordBatch]] = defaultdict(list)
    receiver = Receiver(lambda name, batch: batches[name].append(batch))
    arrow = _native.ArrowOptions(_native.ArrowSchemaKind.fitted, False)
    run = Run(native_options, lambda: _native.flatten(loaded._loaded, documents, receiver, arrow, native_options))
    summary = summary_of(run.result())
    summary.notes[:0] = left_out

    tables = Tables({name: pa.Table.from_batches(batches[name], schema) for name, schema in receiver.schemas.items()})
    tables.mapping, tables.summary = loaded, summary
    return tables


def flatten_nested(
    inputs: Inputs, mapping: Mapping | PathLike, output: PathLike, **options: Unpack[FlattenOptions]
) -> Summary:
    """XML to JSON Lines, with the rows of child tables as arrays. `output` is a file, or a folder for several outermost tables."""
    loaded = Mapping.of(mapping, options)
    native_options = filled(_native.FlattenOptions(), options)
    documents = native_inputs(inputs, options)
    return summary_of(
        Run(native_options, lambda: _native.flatten_nested(loaded._loaded, documents, output, native_options)).result()
    )


@overload
def build(
    tables: BuildInput, mapping: Mapping | PathLike | None = None, output: None = None, **options: Unpack[BuildOptions]
) -> bytes: ...
@overload
def build(
    tables: BuildInput,
    mapping: Mapping | PathLike | None,
    output: PathLike | IO[bytes],
    **options: Unpack[BuildOptions],
) -> Summary: ...
@overload
def build(tables: BuildInput, *, output: PathLike | IO[bytes], **options: Unpack[BuildOptions]) -> Summary: ...
def build(
    tables: BuildInput,
    mapping: Mapping | PathLike | None = None,
    output: PathLike | IO[bytes] | None = None,
    **options: Unpack[BuildOptions],
) -> Summary | bytes:
    """Tables to XML, in a file, in files by a pattern or in a binary file object; with no `output`, it is returned.

    `tables` is a dict by name, or one table if the mapping needs no more; it may hold its child tables as lists
    of structs. Paths are read as the command line reads them. What `flatten` returned knows its mapping.
    """
    if mapping is None:
        if not isinstance(tables, Tables):
            raise UsageError("these tables have no mapping with them: pass mapping=")
        mapping = tables.mapping
    loaded = Mapping.of(mapping, options)
    native_options = filled(_native.BuildOptions(), options)
    given = _native_tables(tables)
    return _write(
        output, native_options, lambda path, write: _native.build(loaded._loaded, given, path, write, native_options)
    )


@overload
def convert(
    inputs: Inputs | BuildInput,
    *,
    from_: Mapping | PathLike | None = None,
    to: Mapping | PathLike,
    output: None = None,
    **options: Unpack[ConvertOptions],
) -> bytes: ...
@overload
def convert(
    inputs: Inputs | BuildInput,
    *,
    from_: Mapping | PathLike | None = None,
    to: Mapping | PathLike,
    output: PathLike | IO[bytes],
    **options: Unpack[ConvertOptions],
) -> Summary: ...
def convert(
    inputs: Any,
    *,
    from_: Mapping | PathLike | None = None,
    to: Mapping | PathLike,
    output: PathLike | IO[bytes] | None = None,
    **options: Unpack[ConvertOptions],
) -> Summary | bytes:
    """To XML or, if `to` has record codes and `output` is not named *.xml, to its multi-record file.

    With `from_`, the inputs are XML as for `flatten`, or paths of its multi-record files. Without, they are tables as
    for `build`. With no `output`, the result is returned.
    """
    target = Mapping.of(to, options)._loaded
    native_options = filled(_native.ConvertOptions(), options)
    if from_ is None:
        tables = _native_tables(inputs)
        return _write(
            output,
            native_options,
            lambda path, write: _native.convert_tables(target, tables, path, write, native_options),
        )
    source = Mapping.of(from_, options)._loaded
    documents = native_inputs(inputs, options)
    return _write(
        output,
        native_options,
        lambda path, write: _native.convert(source, documents, target, path, write, native_options),
    )


def infer(inputs: Inputs = (), **options: Unpack[InferOptions]) -> str:
    """The YAML of a mapping for sample documents, for a `schema`, or for both."""
    documents = native_inputs(inputs, options)
    if not documents and not options.get("schema"):
        raise UsageError("infer needs a sample or a schema")
    return _infer(documents, options)[0]


def _infer(documents: NativeInputs, options: collections.abc.Mapping[str, Any]) -> tuple[str, list[str]]:
    native_options = filled(_native.InferOptions(), options)
    return Run(native_options, lambda: _native.infer(documents, native_options)).result()


def _native_tables(tables: BuildInput) -> tuple[dict[str, object], ...] | list[str]:
    if isinstance(tables, str | os.PathLike):
        return [os.fspath(tables)]
    if isinstance(tables, collections.abc.Sequence) and all(isinstance(path, str | os.PathLike) for path in tables):
        return [os.fspath(path) for path in tables]
    named: Any = tables if isinstance(tables, collections.abc.Mapping) else {"": tables}
    return readings_of(named)


def _write(
    output: PathLike | IO[bytes] | None,
    options: _native.BuildOptions,
    run: Callable[[PathLike, Callable[[bytes], None] | None], _native.Summary],
) -> Summary | bytes:
    """Calls `run` with a location, or with a function that takes the bytes."""
    if isinstance(output, io.TextIOBase):
        raise TypeError("the mapping states the encoding, so open the output in binary mode")
    memory = io.BytesIO()
    location, write = (output, None) if isinstance(output, str | os.PathLike) else ("", _whole_writes(output or memory))
    summary = Run(options, lambda: run(location, write)).result()
    return memory.getvalue() if output is None else summary_of(summary)


def _whole_writes(file: IO[bytes]) -> Callable[[bytes], None]:
    def write(data: bytes) -> None:
        count = file.write(data)
        # Only an unbuffered file may take less than it is given.
        while isinstance(file, io.RawIOBase) and (data := data[count:]):
            count = file.write(data)

    return write
