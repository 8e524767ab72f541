"""The options of a read or write, checked on the driver."""

import json
import os
import re
from collections.abc import Mapping as AnyMapping

from xmlmap._mapping import Mapping
from xmlmap.errors import UsageError

_KNOWN = ("mapping", "table", "params", "threads", "part_bytes", "spellings", "strict", "validate", "path", "paths")


class Settings:
    def __init__(self, options: AnyMapping[str, str]) -> None:
        self._options = {name.lower(): value for name, value in options.items()}
        for name in self._options:
            if name not in _KNOWN:
                raise UsageError(f"unknown option {name!r}; xmlmap takes {', '.join(_KNOWN[:-2])}")
        if "mapping" not in self._options:
            raise UsageError('name the mapping with .option("mapping", "FILE.yaml")')
        # Numbers keep their spelling, as decimals need.
        params = json.loads(self._options.get("params", "{}"), parse_float=str)
        self.mapping = Mapping(self._options["mapping"], params=params)
        self.table = self._options.get("table")
        self.threads = self.number("threads", 1)
        paths = json.loads(self._options.get("paths", "[]"))
        self.paths = [_local_path(path) for path in [self._options.get("path"), *paths] if path]
        if not self.paths:
            raise UsageError("give load() or save() a path")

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


def _local_path(path: str) -> str:
    """Hadoop takes all before a colon in the first part of a path for a scheme, as in dbfs:/out."""
    path = re.sub(r"^file:(//(localhost)?(?=/)|(?!//))", "", path, flags=re.IGNORECASE)
    if scheme := re.match(r"([A-Za-z][A-Za-z0-9+.-]*):", path):
        raise UsageError(
            f"xmlmap cannot open {scheme[1]}: paths such as {path}: mount the store on every node, and name it there"
        )
    return os.path.abspath(path)
