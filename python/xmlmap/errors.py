"""What xmlmap raises."""

from xmlmap._native import ErrorCode


class Error(Exception):
    """`str()` gives the place, the cause and the cure. A part of the place that is not known is None."""

    code: str = ""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    cause: str = ""
    hint: str = ""


class UsageError(Error, ValueError):
    """A wrong call."""


class MappingError(Error, ValueError):
    """A wrong mapping, or a wrong schema that it names."""


class DataError(Error, ValueError):
    """A malformed input, a bad row, or an input past a limit."""


class FileError(Error, OSError):
    """Something cannot be read or written."""


def from_native(code: ErrorCode, message: str, file: str, line: int, column: int, cause: str, hint: str) -> Error:
    kinds: dict[str, type[Error]] = {"usage": UsageError, "mapping": MappingError, "io": FileError}
    error = kinds.get(code.name, DataError)(message)
    error.code, error.cause, error.hint = code.name, cause, hint
    error.file, error.line, error.column = file or None, line or None, column or None
    return error
