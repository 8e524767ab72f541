"""From what callers pass as XML to what the native module reads."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeAlias

Input: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]
Inputs: TypeAlias = Input | Iterable[Input]
NativeInputs: TypeAlias = list[tuple[str, object]]

# Text is decoded already, so the encoding that it declares no longer holds.
_DECLARED_ENCODING = re.compile(r"""\A(\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["'])[^"']*""")


def native_inputs(inputs: Inputs, options: Mapping[str, object], *, reread: bool = False) -> NativeInputs:
    """With `reread`, what can be read only once is taken into memory."""
    is_one = isinstance(inputs, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(inputs, "read")
    items: Any = [inputs] if is_one else inputs
    stated = bool(options.get("xml_encoding"))
    return [_native_input(item, f"<input {number}>", reread, stated) for number, item in enumerate(items, 1)]


def _native_input(item: Any, name: str, reread: bool, stated: bool) -> tuple[str, object]:
    if isinstance(item, str) and item.lstrip("\ufeff \t\r\n").startswith("<"):
        return name, _encoded(item, stated)
    if isinstance(item, str | os.PathLike):
        path = os.fspath(item)
        if reread and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            with open(path, "rb") as pipe:
                return path, pipe.read()
        return path, None
    if isinstance(item, bytes | bytearray | memoryview):
        return name, bytes(item)
    if not hasattr(item, "read"):
        raise TypeError(f"an input is a path, bytes or a file object, not {type(item).__name__}")
    own_name = getattr(item, "name", None)
    name = own_name if isinstance(own_name, str) and own_name else name
    if isinstance(item.read(0), str):
        return name, _encoded(item.read(), stated)
    return name, item.read() if reread else item


def _encoded(text: str, stated: bool) -> bytes:
    """A byte-order mark of UTF-16 holds against later declarations, and against an encoding that is `stated`."""
    if stated or text.find("<?xml ", 2) >= 0:
        return _DECLARED_ENCODING.sub(r"\1UTF-16", text).removeprefix("\ufeff").encode("utf-16")
    return _DECLARED_ENCODING.sub(r"\1UTF-8", text).encode()
