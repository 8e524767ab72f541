"""load: XML into a database."""

import os
from typing import Unpack

from xmlmap import _native
from xmlmap._inputs import Inputs, native_inputs
from xmlmap._mapping import Mapping, PathLike
from xmlmap._options import FlattenOptions, Summary, filled, summary_of
from xmlmap._run import Run
from xmlmap.errors import UsageError


def load(
    inputs: Inputs,
    database: PathLike,
    mapping: Mapping | PathLike | None = None,
    *,
    replace: bool = False,
    append: bool = False,
    on_conflict: str | None = None,
    once: bool = False,
    evolve: bool = False,
    **options: Unpack[FlattenOptions],
) -> Summary:
    """XML into SQLite, PostgreSQL or MySQL, in one transaction. Without a mapping, the database keeps an inferred one.

    `on_conflict` is "keep", "update" or "newer:COLUMN". It needs `append`, as do `once` and `evolve`.
    """
    if append and replace:
        raise UsageError("append and replace exclude each other")
    if not append and (once or evolve or on_conflict not in (None, "refuse")):
        raise UsageError("on_conflict, once and evolve need append=True")
    destination = _native.Destination(os.fspath(database), replace, append, on_conflict or "refuse", once, evolve)
    loaded = None if mapping is None else Mapping.of(mapping, options)._loaded
    native_options = filled(_native.FlattenOptions(), options)
    documents = native_inputs(inputs, options)
    run = Run(native_options, lambda: _native.load_database(loaded, documents, destination, native_options))
    return summary_of(run.result())
