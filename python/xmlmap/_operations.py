"""flatten, build and infer."""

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
from xmlmap._options import BuildOptions, FlattenOptions, InferOptions, RowOptions, Summary, filled, summary_of
from xmlmap._run import Receiver, Run
from xmlmap._table_streams import ArrowStream, streams_of
from xmlmap.errors import UsageError

BuildInput: TypeAlias = collections.abc.Mapping[str, ArrowStream] | ArrowStream


class Tables(dict[str, pa.Table]):
    """What `flatten` returns: tables by name, with the mapping that made them and the summary of the run."""

    mapping: Mapping
    summary: Summary


def flatten(inputs: Inputs, mapping: Mapping | PathLike | None = None, **options: Unpack[FlattenOptions]) -> Tables:
    """XML to tables in memory. Without a mapping, one is inferred from the inputs."""
    native_options = filled(_native.FlattenOptions(), options)
    documents = native_inputs(inputs, reread=mapping is None)
    if mapping is None:
        mapping = _infer(
            documents, {name: value for name, value in options.items() if name in RowOptions.__optional_keys__}
        )
    loaded = Mapping.of(mapping, options)

    batches: dict[str, list[pa.RecordBatch]] = defaultdict(list)
    receiver = Receiver(lambda name, batch: batches[name].append(batch))
    arrow = _native.ArrowOptions(_native.ArrowSchemaKind.fitted, False)
    run = Run(native_options, lambda: _native.flatten(loaded._loaded, documents, receiver, arrow, native_options))
    summary = summary_of(run.result())

    tables = Tables({name: pa.Table.from_batches(batches[name], schema) for name, schema in receiver.schemas.items()})
    tables.mapping, tables.summary = loaded, summary
    return tables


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

    `tables` is a dict by name, or one table if the mapping needs no more. What `flatten` returned knows its mapping.
    """
    if mapping is None:
        if not isinstance(tables, Tables):
            raise UsageError("these tables have no mapping with them: pass mapping=")
        mapping = tables.mapping
    if isinstance(output, io.TextIOBase):
        raise TypeError("XML states its own encoding, so open the output in binary mode")
    loaded = Mapping.of(mapping, options)
    native_options = filled(_native.BuildOptions(), options)
    named = tables if isinstance(tables, collections.abc.Mapping) else {"": tables}
    streams = streams_of(named)

    memory = io.BytesIO()
    location, write = (output, None) if isinstance(output, str | os.PathLike) else ("", _whole_writes(output or memory))
    summary = Run(
        native_options, lambda: _native.build(loaded._loaded, streams, location, write, native_options)
    ).result()
    return memory.getvalue() if output is None else summary_of(summary)


def infer(inputs: Inputs = (), **options: Unpack[InferOptions]) -> str:
    """The YAML of a mapping for sample documents, for a `schema`, or for both."""
    documents = native_inputs(inputs)
    if not documents and not options.get("schema"):
        raise UsageError("infer needs a sample or a schema")
    return _infer(documents, options)


def _infer(documents: NativeInputs, options: collections.abc.Mapping[str, Any]) -> str:
    native_options = filled(_native.InferOptions(), options)
    return Run(native_options, lambda: _native.infer(documents, native_options)).result()


def _whole_writes(file: IO[bytes]) -> Callable[[bytes], None]:
    def write(data: bytes) -> None:
        count = file.write(data)
        # Only an unbuffered file may take less than it is given.
        while isinstance(file, io.RawIOBase) and (data := data[count:]):
            count = file.write(data)

    return write
