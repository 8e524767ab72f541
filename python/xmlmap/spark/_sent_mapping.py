"""A mapping with the driver's files that it reads, for tasks that share no disk with the driver."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from xmlmap import _native
from xmlmap._mapping import Mapping, is_address

# A mapping below a folder of this name takes it for the root of absolute paths: see model/load/mapping_files.hpp.
_COPIED_ROOT = ".xmlmap-root"


class SentMapping:
    def __init__(self, mapping: Mapping) -> None:
        self._state = mapping.__getstate__()
        names = [name for name in _native.files_read_by(mapping._loaded) if not is_address(name)]
        # SQLite may have its latest rows in a second file.
        names += [f"{name}-wal" for name in names]
        # The paths keep their .., so that the same folders are made on the way.
        self._files = {
            os.path.join(os.getcwd(), name): Path(name).read_bytes() for name in names if os.path.isfile(name)
        }

    @contextlib.contextmanager
    def unpacked(self) -> Iterator[Mapping]:
        yaml, file, *rest = self._state
        with tempfile.TemporaryDirectory(prefix="xmlmap-") if self._files else contextlib.nullcontext() as folder:
            if folder and not is_address(file):
                # Past the root, a further .. stays there. Spare levels keep such a path inside the folder.
                spare = max(name.count("/..") for name in self._files)
                root = os.path.join(folder, *["-"] * spare, _COPIED_ROOT)
                for name, content in self._files.items():
                    os.makedirs(os.path.dirname(root + name), exist_ok=True)
                    Path(root + name).write_bytes(content)
                file = root + file
                os.makedirs(os.path.dirname(file), exist_ok=True)
            mapping = Mapping.__new__(Mapping)
            mapping.__setstate__((yaml, file, *rest))
            yield mapping
