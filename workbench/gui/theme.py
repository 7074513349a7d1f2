"""One look for the whole window. A widget picks its part in it with `styled`."""

from string import Template
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from workbench.figures.font import use_own_font
from workbench.figures.style import ACCENT, ACCENT_TINT, FAINT, INK, LINE, MUTED, PAPER
from workbench.paths import RESOURCES

CANVAS = "#f3f5f8"
STRIPE = "#f8f9fb"
MARGIN = 12
"""Around a panel, and inside a card."""
GAP = 10
"""Between cards."""

Look = Literal[
    "title", "lead", "heading", "muted",  # labels
    "primary", "link", "menu", "tile",  # buttons
    "card", "drop", "info", "warning", "error",  # frames
]  # fmt: skip
W = TypeVar("W", bound=QWidget)


def styled(widget: W, look: Look) -> W:
    widget.setProperty("look", look)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)
    return widget


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Light)
    app.setPalette(_palette())
    use_own_font()
    app.setWindowIcon(icon("workbench"))
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(
        sheet.substitute(
            accent=ACCENT,
            tint=ACCENT_TINT,
            canvas=CANVAS,
            faint=FAINT,
            ink=INK,
            line=LINE,
            muted=MUTED,
            paper=PAPER,
            icons=(RESOURCES / "icons").as_posix(),
        )
    )


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(PAPER), QColor(CANVAS))
    palette.setColor(role.Base, QColor(PAPER))
    palette.setColor(role.AlternateBase, QColor(STRIPE))
    palette.setColor(role.Highlight, QColor(ACCENT))
    palette.setColor(role.HighlightedText, QColor(PAPER))
    palette.setColor(role.PlaceholderText, QColor(MUTED))
    palette.setColor(role.Link, QColor(ACCENT))
    for text in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(text, QColor(INK))
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(FAINT))
    return palette
