"""Spark keeps a Python worker for many calls, and has two chores for each. They take longer than a small task."""

import functools
import gc
import sys
import zipimport


def lighten_chores() -> None:
    _freeze_modules()
    # Before a call, each of these reads the list of files in pyspark.zip again. An import makes a new one if need be.
    for path, finder in list(sys.path_importer_cache.items()):
        if isinstance(finder, zipimport.zipimporter) and finder.prefix:
            del sys.path_importer_cache[path]


@functools.cache
def _freeze_modules() -> None:
    """After a call, a full collection would go through all that pandas and pyspark are made of."""
    gc.collect()
    gc.freeze()
