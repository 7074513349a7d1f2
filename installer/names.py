"""What the bundle's parts are called, and where they are made."""

from pathlib import Path

TITLE = "Ensemble Workbench"
COMMAND = "ensemble-workbench"
OWN_FILES = {".ewproject": f"{TITLE} project", ".ewmodel": f"{TITLE} model"}

INSTALLER = Path(__file__).resolve().parent
ROOT = INSTALLER.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
KERNELS, ICONS, FROZEN = BUILD / "kernels", BUILD / "icons", BUILD / "frozen"
