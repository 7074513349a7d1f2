"""Where compiled kernels are kept between launches. Cheap to import: it loads no numba.

Each entry is a folder named after a digest of all that its content depends on. So nothing is ever
out of date, and a cache can be made on one computer and shipped to another.
"""

import hashlib
import os
import shutil
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from workbench.engine.native.processor import SHIPPED, choose_target

_DIGITS = 16
_KEPT = 3
"""Versions of each entry, so that two installed copies do not push each other out."""


def cache_folder() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen).absolute() / "ensemble-workbench"
    return user_cache_path("ensemble-workbench", appauthor=False)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def entry_name(kind: str, *inputs: object) -> str:
    """Return a folder name that changes with the inputs and with the compiler's version."""
    return f"{kind}-{digest(_tools(), *inputs)}"


def find(entry: str, name: str) -> Path | None:
    """Return the path of a cached file, looking among the shipped ones first, or None."""
    places = (SHIPPED / choose_target()[0], cache_folder())
    files = (place / entry / name for place in places)
    return next(filter(os.path.exists, files), None)


def make_entry(entry: str) -> Path:
    """Create an entry's folder and return it. It replaces the oldest entry of its kind."""
    folder = cache_folder() / entry
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # Another process is at it too.
            _sweep()
    return folder


def _sweep() -> None:
    seen: Counter[str] = Counter()
    entries = cache_folder().glob("*" + "[0-9a-f]" * _DIGITS)
    for folder in sorted(entries, key=lambda path: -path.stat().st_mtime):
        kind = folder.name.rpartition("-")[0]
        seen[kind] += 1
        if not kind or seen[kind] > _KEPT:
            shutil.rmtree(folder, ignore_errors=True)


@cache
def _tools() -> tuple[object, ...]:
    libraries = map(version, ("numba", "llvmlite", "numpy"))
    return (sys.platform, sys.version_info[:2], *libraries, *choose_target())
