"""Where compiled kernels are kept between launches. Cheap to import: it loads no numba.

Each entry is a folder named after a digest of all that its content depends on. So nothing is ever
out of date, and a cache can be made on one computer and shipped to another.

A file with content ends in a checksum, since damaged machine code can crash, or give wrong results.
"""

import hashlib
import logging
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from workbench.engine.native.processor import SHIPPED, choose_target
from workbench.engine.runtime.atomic import replacing
from workbench.engine.runtime.errors import Unwritable

_DIGITS = 16
_CHECKSUM_BYTES = hashlib.sha256().digest_size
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


def exists(entry: str, name: str) -> bool:
    """Whether a marker is there. It has no content that could be damaged."""
    return any(map(os.path.exists, _copies(entry, name)))


def load(entry: str, name: str) -> bytes | None:
    """Return what was given to `keep`, or None if there is no undamaged copy of it."""
    for file in _copies(entry, name):
        with suppress(OSError):
            stored = file.read_bytes()
            content, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
            if checksum == _checksum(entry, name, content):
                return content
            logging.getLogger(__name__).info("%s is damaged, and is not used.", file)
    return None


def keep(entry: str, name: str, content: bytes) -> None:
    """With nowhere to write, nothing is kept, and each launch compiles for itself."""
    with suppress(OSError, Unwritable), replacing(make_entry(entry) / name) as draft:
        draft.write_bytes(content + _checksum(entry, name, content))


def make_entry(entry: str) -> Path:
    """Create an entry's folder and return it. It replaces the oldest entry of its kind."""
    folder = cache_folder() / entry
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):  # Another process is at it too.
            _sweep()
    return folder


def _copies(entry: str, name: str) -> Iterator[Path]:
    """The shipped one comes first. It cannot be mended, so the user's own copy stands in for it."""
    return (place / entry / name for place in (SHIPPED / choose_target()[0], cache_folder()))


def _checksum(entry: str, name: str, content: bytes) -> bytes:
    """It covers the file's place too, as a damaged disk can give one file another's content."""
    return hashlib.sha256(f"{entry}/{name}".encode() + content).digest()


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
