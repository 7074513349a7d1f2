"""What software a run or a model was made with."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path


def versions() -> dict[str, str]:
    return dict(_installed())


@cache
def engine_digest() -> str:
    """Return a digest that changes with any edit to the engine's source."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _installed() -> dict[str, str]:
    packages = ("ensemble-workbench", "numpy", "scipy", "numba", "pandas")
    python = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    return {name: version(name) for name in packages} | {"python": python}
