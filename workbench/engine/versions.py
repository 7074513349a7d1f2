"""What software a run or a model was made with."""

import platform
from functools import cache
from importlib.metadata import version


def versions() -> dict[str, str]:
    return dict(_installed())


@cache
def _installed() -> dict[str, str]:
    packages = ("ensemble-workbench", "numpy", "scipy", "numba", "pandas")
    python = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    return {name: version(name) for name in packages} | {"python": python}
