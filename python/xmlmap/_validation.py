"""Checking documents against a schema and rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

from xmlmap import _native
from xmlmap._inputs import Inputs, native_inputs
from xmlmap._mapping import Mapping, PathLike
from xmlmap._options import ValidateOptions, filled
from xmlmap._run import Run


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a document."""

    source: str
    line: int
    path: str
    rule: str
    level: str
    message: str
    diagnostics: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.message}"


def validate(
    inputs: Inputs,
    schema: PathLike | Iterable[PathLike] = (),
    *,
    rules: PathLike | Iterable[PathLike] = (),
    phase: str | None = None,
    mapping: Mapping | PathLike | None = None,
    **options: Unpack[ValidateOptions],
) -> list[Finding]:
    """All that XSDs or a DTD, and Schematron `rules`, find in the inputs. They are valid if no level is "error".

    A `mapping` gives the schema and the rules if none are named, and says where embedded documents are.
    """
    native_options = filled(_native.ValidateOptions(), {**options, "schema": schema, "rules": rules, "phase": phase})
    documents = native_inputs(inputs, options)
    loaded = None if mapping is None else Mapping.of(mapping, options)._loaded
    found = Run(native_options, lambda: _native.validate(documents, loaded, native_options)).result()
    return [Finding(*members[:-1], diagnostics=tuple(members[-1])) for members in found]
