"""What the bundle's parts are called, and where they are made."""

import tomllib
from pathlib import Path

TITLE = "Ensemble Workbench"
COMMAND = "ensemble-workbench"
OWN_FILES = {".ewproject": f"{TITLE} project", ".ewmodel": f"{TITLE} model"}

INSTALLER = Path(__file__).resolve().parent
ROOT = INSTALLER.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
KERNELS, ICONS, FROZEN = BUILD / "kernels", BUILD / "icons", BUILD / "frozen"

VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
OLDEST_MACOS = "14.4"
"""What the bundle's Qt is built for."""


def product_for(system: str, machine: str, suffix: str) -> Path:
    """The file that a user downloads. Its folder is made."""
    DIST.mkdir(exist_ok=True)
    return DIST / f"{COMMAND}-{VERSION}-{system}-{machine.lower()}.{suffix}"


def announce(product: Path) -> None:
    print(f"Built {product}: {product.stat().st_size / 1e6:.0f} MB.")
