"""A mapping that is loaded once and used many times."""

import os
from collections.abc import Iterable
from collections.abc import Mapping as AnyMapping
from typing import Any, Self, TypeAlias, TypedDict, Unpack

from xmlmap import _native

PathLike: TypeAlias = str | os.PathLike[str]


class Limits(TypedDict, total=False):
    max_depth: int
    max_attributes: int
    max_value: int
    max_entity_expansion: int
    max_archive_expansion: int
    max_archive_depth: int
    max_names: int
    max_tables: int
    max_columns: int
    max_aliases: int
    max_mapping_depth: int


class Mapping:
    """A checked mapping. It is immutable, so threads can share it, and it can be pickled.

    `source` is a path, or the YAML itself if it is a `str` with a line break or one that starts with `tree:` or `{`.
    `params`, `schema`, `rules` and `phase` take the place of the mapping's own. `limits` are those on it and on its
    schema.
    """

    def __init__(
        self,
        source: PathLike,
        *,
        params: dict[str, object] | None = None,
        schema: PathLike | Iterable[PathLike] = (),
        rules: PathLike | Iterable[PathLike] = (),
        phase: str = "",
        **limits: Unpack[Limits],
    ) -> None:
        is_text = isinstance(source, str) and is_yaml(source)
        file = "mapping.yaml" if is_text else os.fspath(source)
        self._file = file if is_address(file) else os.path.abspath(file)
        self._params = {name: _spelt(value) for name, value in (params or {}).items()}
        self._schema = [path if is_address(path) else os.path.abspath(path) for path in paths_in(schema)]
        self._rules = [os.path.abspath(path) for path in paths_in(rules)], phase
        self._limits = limits
        self._load(str(source) if is_text else None, file)

    def _load(self, yaml: str | None, file: str) -> None:
        limits = _native.Limits()
        for name, value in self._limits.items():
            if name not in Limits.__optional_keys__:
                raise TypeError(f"unknown option {name!r}")
            if value is not None:
                setattr(limits, name.removeprefix("max_"), value)
        self._loaded = _native.load(yaml, file, self._params, self._schema, *self._rules, limits)

    @classmethod
    def of(cls, mapping: Self | PathLike, options: AnyMapping[str, Any] | None = None) -> Self:
        """Loads it if need be, under the limits among a run's `options`."""
        limits = {name: value for name, value in (options or {}).items() if name in Limits.__optional_keys__}
        return mapping if isinstance(mapping, Mapping) else cls(mapping, **limits)

    @property
    def yaml(self) -> str:
        return self._loaded.yaml

    def check(self) -> str:
        """What `xmlmap check` prints: the tree, the tables, which way it runs, and warnings."""
        return self._loaded.check()

    def __getstate__(self) -> tuple[Any, ...]:
        # Every process of a distributed run must see the same `now`.
        return self.yaml, self._file, self._params | {"now": self._loaded.now}, self._schema, self._rules, self._limits

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        yaml, self._file, self._params, self._schema, self._rules, self._limits = state
        self._load(yaml, self._file)


def is_yaml(source: str) -> bool:
    return "\n" in source or source.startswith(("tree:", "{"))


def is_address(location: str) -> bool:
    return "://" in location


def paths_in(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _spelt(value: object) -> str:
    if value is None:
        raise TypeError("a parameter cannot be None")
    if isinstance(value, bool):
        return str(value).lower()
    return str(value.isoformat() if hasattr(value, "isoformat") else value)
