"""Where compiled kernels are kept between launches. Cheap to import: it loads no numba."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_ENGINE = Path(__file__).parents[1]


@cache
def cache_folder() -> Path:
    """A folder of its own for each state of the kernels' source.

    numba only notices an edit to a kernel's own file, so after an update it could go on running
    the old code of a function that the kernel calls.
    """
    digest = hashlib.sha256(f"{_ENGINE} {sys.version} {version('numba')}".encode())
    for path in sorted(_ENGINE.rglob("*.py")):
        source = path.read_bytes()
        if b"native.kernel import" in source or path.parent.name == "native":
            # numba also recompiles a file that was merely touched, and then the cache is not warm.
            digest.update(source + str(path.stat().st_mtime_ns).encode())
    return user_cache_path("ensemble-workbench", appauthor=False) / digest.hexdigest()[:16]


def is_warm() -> bool:
    return (cache_folder() / "warm").exists()


def mark_warm() -> None:
    cache_folder().mkdir(parents=True, exist_ok=True)
    (cache_folder() / "warm").touch()
