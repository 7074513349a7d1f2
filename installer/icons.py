"""The program's icon, in the form that each system wants."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from installer.names import ICONS
from workbench.paths import RESOURCES

DRAWING = RESOURCES / "icons/workbench.svg"
_PIXELS = {"png": 256, "ico": 256, "icns": 512}


def draw_icons() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    for suffix, pixels in _PIXELS.items():
        reader = QImageReader(str(DRAWING))
        reader.setScaledSize(QSize(pixels, pixels))
        if not reader.read().save(str(ICONS / f"icon.{suffix}")):
            raise SystemExit(f"Qt could not write the icon as {suffix}.")
