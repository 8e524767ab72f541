"""The options of a read or write, checked on the driver."""

import contextlib
import json
from collections.abc import Iterator
from collections.abc import Mapping as AnyMapping
from typing import Any

from xmlmap._mapping import Mapping, is_address, is_yaml
from xmlmap.errors import UsageError
from xmlmap.spark._sent_mapping import SentMapping
from xmlmap.spark._stores import Stores, location_of
from xmlmap.spark._worker import lighten_chores

_KNOWN = (
    "mapping",
    "table",
    "params",
    "threads",
    "part_bytes",
    "spellings",
    "strict",
    "validate",
    "rejects",
    "storage",
)


class Settings:
    def __init__(self, options: AnyMapping[str, str]) -> None:
        self._options = {name.lower(): value for name, value in options.items()}
        for name in self._options:
            if name not in (*_KNOWN, "path", "paths"):
                raise UsageError(f"unknown option {name!r}; xmlmap takes {', '.join(_KNOWN)}")
        if "mapping" not in self._options:
            raise UsageError('name the mapping with .option("mapping", "FILE.yaml")')
        self.table = self._options.get("table")
        self.threads = self.number("threads", 1)
        paths = json.loads(self._options.get("paths", "[]"))
        self.paths = [location_of(path) for path in [self._options.get("path"), *paths] if path]
        if not self.paths:
            raise UsageError("give load() or save() a path")
        source = self._options["mapping"]
        addresses = [location_of(source)] if not is_yaml(source) and is_address(source) else []
        self.stores = Stores(self._object("storage"), self.paths + addresses)
        with self.stores.mounted():
            self._mapping: Mapping | SentMapping = Mapping(source, params=self._object("params"))

    @contextlib.contextmanager
    def mapping(self) -> Iterator[Mapping]:
        """Meanwhile its files are at hand, and addresses can be read."""
        lighten_chores()
        mapping = self._mapping
        with self.stores.mounted():
            with mapping.unpacked() if isinstance(mapping, SentMapping) else contextlib.nullcontext(mapping) as loaded:
                yield loaded

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(self._mapping, SentMapping):
            return self.__dict__
        with self.mapping() as mapping:
            return self.__dict__ | {"_mapping": SentMapping(mapping)}

    def number(self, name: str, default: int) -> int:
        text = self._options.get(name, str(default))
        if not text.isdecimal() or int(text) < 1:
            raise UsageError(f"the option {name} must be a whole number above 0, not {text!r}")
        return int(text)

    def flag(self, name: str, default: bool = False) -> bool:
        text = self._options.get(name, str(default)).lower()
        if text not in ("true", "false"):
            raise UsageError(f"the option {name} must be true or false, not {text!r}")
        return text == "true"

    def _object(self, name: str) -> dict[str, Any]:
        try:
            # Numbers keep their spelling, as decimals need.
            value = json.loads(self._options.get(name, "{}"), parse_float=str)
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise UsageError(f"the option {name} must be a JSON object")
        return value
