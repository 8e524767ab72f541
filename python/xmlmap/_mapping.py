"""A mapping that is loaded once and used many times."""

import os
from collections.abc import Iterable
from typing import Any, Self, TypeAlias

from xmlmap import _native

PathLike: TypeAlias = str | os.PathLike[str]


class Mapping:
    """A checked mapping. It is immutable, so threads can share it, and it can be pickled.

    `source` is a path, or the YAML itself if it is a `str` with a line break or one that starts with `tree:` or `{`.
    `params` and `schema` take the place of the mapping's own.
    """

    def __init__(
        self, source: PathLike, *, params: dict[str, object] | None = None, schema: PathLike | Iterable[PathLike] = ()
    ) -> None:
        is_text = isinstance(source, str) and ("\n" in source or source.startswith(("tree:", "{")))
        file = "mapping.yaml" if is_text else os.fspath(source)
        self._file = os.path.abspath(file)
        self._params = {name: _spelt(value) for name, value in (params or {}).items()}
        self._schema = [os.path.abspath(path) for path in paths_in(schema)]
        self._loaded = _native.load(str(source) if is_text else None, file, self._params, self._schema)

    @classmethod
    def of(cls, mapping: Self | PathLike) -> Self:
        return mapping if isinstance(mapping, Mapping) else cls(mapping)

    @property
    def yaml(self) -> str:
        return self._loaded.yaml

    def check(self) -> str:
        """What `xmlmap check` prints: the tree, the tables, which way it runs, and warnings."""
        return self._loaded.check()

    def __getstate__(self) -> tuple[Any, ...]:
        # Every process of a distributed run must see the same `now`.
        return self.yaml, self._file, self._params | {"now": self._loaded.now}, self._schema

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        yaml, self._file, self._params, self._schema = state
        self._loaded = _native.load(yaml, self._file, self._params, self._schema)


def paths_in(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _spelt(value: object) -> str:
    if value is None:
        raise TypeError("a parameter cannot be None")
    if isinstance(value, bool):
        return str(value).lower()
    return str(value.isoformat() if hasattr(value, "isoformat") else value)
