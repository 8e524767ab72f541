"""Files by their address, such as s3://BUCKET/KEY or hdfs://HOST/PATH, through `pyarrow.fs`."""

import contextlib
import fnmatch
import glob
import os
import re
import urllib.parse
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import pyarrow as pa

from xmlmap import _native
from xmlmap._mapping import is_address
from xmlmap.errors import FileError, UsageError

_USUAL_SCHEMES = ("s3", "s3a", "gs", "gcs", "hdfs", "viewfs", "abfs", "abfss")
_FIRST_CHUNK = 1 << 20
_LARGEST_CHUNK = 8 << 20
_CHUNKS_AHEAD = 4
_CHANGED = "changed while it was read; run again once nothing writes to it"


def location_of(path: str) -> str:
    """An address, or an absolute path. Hadoop takes all before a colon in a path's first part for a scheme."""
    path = re.sub(r"^file:(//(localhost)?(?=/)|(?!//))", "", path, flags=re.IGNORECASE)
    scheme = re.match(r"([A-Za-z][A-Za-z0-9+.-]*):", path)
    if not scheme:
        return os.path.abspath(path)
    if not is_address(path) or scheme[1].lower() == "file":
        raise UsageError(
            f"xmlmap cannot open {scheme[1]}: paths: write SCHEME://…, or mount the store on every node and name it there"
        )
    if re.match(r"[^/]*//[^/@:]*:(?!\d+(/|$))", path):
        raise UsageError(f"{scheme[1]}://***: keep credentials out of the address, and set them in the environment")
    return path


class Stores:
    """`settings` go into the query of the URI from which pyarrow makes each file system."""

    def __init__(self, settings: dict[str, str], locations: Iterable[str]) -> None:
        self._settings = settings
        named = {location.split("://")[0] for location in locations if is_address(location)}
        self._schemes = {*_USUAL_SCHEMES, *named}
        # Where the driver can tell that S3 is needed, all tasks get its settings.
        self._s3_settings = _s3_settings() if named & {"s3", "s3a"} else None
        self._file_systems: dict[str, tuple[Any, str]] = {}
        self.sizes: dict[str, int] = {}
        """Of the objects that a listing has shown, which need not be asked for again."""

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_file_systems": {}, "sizes": {}}

    @contextlib.contextmanager
    def mounted(self) -> Iterator[None]:
        """Meanwhile, the native module reads addresses through this object."""
        with contextlib.closing(_native.Mount([f"{scheme}://" for scheme in self._schemes], self)):
            yield

    def resolve(self, location: str) -> tuple[Any, str]:
        """The file system, and the path in it. The path is never parsed as a URI, so it may hold any character."""
        # A job on local files is spared the time that this import takes.
        import pyarrow.fs

        if not is_address(location):
            return pyarrow.fs.LocalFileSystem(), location
        scheme, rest = location.split("://", 1)
        authority, _, path = rest.partition("/")
        root = f"{'s3' if scheme == 's3a' else scheme}://{authority}/"
        if root not in self._file_systems:
            settings = (self._s3_settings or _s3_settings() if root.startswith("s3:") else {}) | self._settings
            query = "?" + urllib.parse.urlencode(settings, quote_via=urllib.parse.quote) if settings else ""
            try:
                self._file_systems[root] = pyarrow.fs.FileSystem.from_uri(root + query)
            except (ValueError, OSError) as error:
                cause = str(error).replace(query, "")
                raise UsageError(f"{location}: pyarrow.fs cannot reach this: {cause}") from None
        file_system, base = self._file_systems[root]
        return file_system, f"{base.rstrip('/')}/{path}".rstrip("/") or "/"

    def matching(self, pattern: str) -> list[str]:
        """The location itself if it exists, and else those that fit it as a glob."""
        if not is_address(pattern):
            return [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern))
        if self.is_folder(pattern) or self.version(pattern):
            return [pattern]
        folder, _, name = pattern.rstrip("/").rpartition("/")
        if not glob.has_magic(pattern) or folder.endswith("/"):
            return []
        return [
            f"{parent}/{entry}"
            for parent in self.matching(folder)
            if self.is_folder(parent)
            for entry, _ in sorted(self.entries(parent))
            if fnmatch.fnmatchcase(entry, name) and not entry.startswith(".")
        ]

    def size(self, location: str) -> int:
        if not is_address(location):
            return os.path.getsize(location)
        if version := self.version(location):
            return version[0]
        raise FileError(f"{location}: there is no such file")

    def is_folder(self, location: str) -> bool:
        if not is_address(location):
            return os.path.isdir(location)
        return location not in self.sizes and self._info(location).type.name == "Directory"

    def entries(self, folder: str) -> list[tuple[str, int | None]]:
        import pyarrow.fs

        file_system, path = self.resolve(folder)
        with _failing_at(folder):
            listed = file_system.get_file_info(pyarrow.fs.FileSelector(path, allow_not_found=True))
        self.sizes |= {f"{folder.removesuffix('/')}/{info.base_name}": info.size for info in listed if info.is_file}
        return [(info.base_name, info.size if info.is_file else None) for info in listed]

    def version(self, address: str) -> tuple[int, str] | None:
        if address in self.sizes:
            return self.sizes[address], ""
        if not self._info(address).is_file:
            return None
        return self._open(address)[1]

    def read(self, address: str, begin: int, end: int) -> tuple[tuple[int, str], Iterator[bytes]]:
        file, version = self._open(address)
        return version, self._chunks(address, file, version, begin, min(end, version[0]))

    def _chunks(
        self, address: str, file: pa.NativeFile, version: tuple[int, str], at: int, end: int
    ) -> Iterator[bytes]:
        """A reader that wants only the start is not sent more. Each range is a request of its own, so whether they were
        all of one version is checked before the last is handed on."""
        with _failing_at(address), file, ThreadPoolExecutor(_CHUNKS_AHEAD) as pool:
            coming: deque[Future[bytes]] = deque()
            is_first = True
            while at < end or coming:
                while at < end and len(coming) < (1 if is_first else _CHUNKS_AHEAD):
                    count = min(_FIRST_CHUNK if is_first else _LARGEST_CHUNK, end - at)
                    coming.append(pool.submit(_read_exactly, file, count, at))
                    at += count
                chunk = coming.popleft().result()
                is_whole = is_first and len(chunk) == version[0] < _FIRST_CHUNK
                if at == end and not coming and not is_whole and self._open(address)[1] != version:
                    raise OSError(_CHANGED)
                is_first = False
                yield chunk

    def _open(self, address: str) -> tuple[pa.NativeFile, tuple[int, str]]:
        file_system, path = self.resolve(address)
        with _failing_at(address):
            file = file_system.open_input_file(path)
            tag = file.metadata().get("ETag")
            return file, (file.size(), tag.decode() if tag else str(self._info(address).mtime_ns))

    def _info(self, address: str) -> Any:
        file_system, path = self.resolve(address)
        with _failing_at(address):
            return file_system.get_file_info(path)


def _s3_settings() -> dict[str, str]:
    """The store that the command line would use. pyarrow takes no endpoint from a profile, and asks AWS for the region."""
    scheme, _, host = _native.s3_endpoint().rpartition("://")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return {name: value for name, value in dict(scheme=scheme, endpoint_override=host, region=region).items() if value}


def _read_exactly(file: pa.NativeFile, count: int, offset: int) -> bytes:
    chunk: bytes = file.read_at(count, offset)
    if len(chunk) != count:
        raise OSError(_CHANGED)
    return chunk


@contextlib.contextmanager
def _failing_at(address: str) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"{address}: {error}") from None
