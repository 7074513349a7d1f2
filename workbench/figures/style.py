"""The look that every figure shares, and the colours that the window takes from it."""

import html
from collections.abc import Iterable

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

PAPER = "#ffffff"
INK = "#1d2733"
MUTED = "#5b6675"
FAINT = "#a3acb9"
LINE = "#dde2e9"
BLANK = "#f1f3f6"
ACCENT = "#1f66b3"
ACCENT_TINT = "#e6f0fa"
CONTRAST = "#c8570a"
"""For what must be told apart from the accent, by colour-blind eyes too."""

# Okabe and Ito's set, with its pale yellow late because it is weak on white.
CLASS_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#4d4d4d",
)

_KEY_PIXELS, _KEY_LINE_PIXELS = 320, 18

pg.setConfigOptions(antialias=True, background=PAPER, foreground=MUTED)


def class_colour(position: int) -> QColor:
    """Past the eighth class the colours come round again, in other shades."""
    lap, place = divmod(position, len(CLASS_COLOURS))
    return QColor(CLASS_COLOURS[place]).lighter((100, 145, 65)[lap % 3])


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def literal(text: str) -> str:
    """For tooltips and pyqtgraph's titles and legends, which would read users' text as HTML."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>' if text else ""


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Quiet axes on white, fixed in place unless a figure turns the mouse on."""

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(2, 8, 10, 2)
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.setPen(FAINT)
            axis.setTextPen(MUTED)
            axis.setStyle(tickLength=4, maxTickLevel=0)
            axis.enableAutoSIPrefix(False)
        self.label_axes(x_label, y_label)

    def show_key(self, colours: Iterable[tuple[str, QColor | str]]) -> None:
        """Names in their colours, above the plot where they hide nothing.

        A line that is wider than the plot would push the plot out of sight, so long ones wrap.
        """
        metrics, room = self.fontMetrics(), 0
        lines: list[list[str]] = []
        for name, colour in colours:
            brief = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _KEY_PIXELS - 30)
            width = metrics.horizontalAdvance(f"●  {brief}  ")
            if width > room:
                lines.append([])
                room = _KEY_PIXELS
            room -= width
            dot = f'<span style="color: {QColor(colour).name()}">●</span>'
            lines[-1].append(f"{dot} {literal(brief)}")
        self.setTitle("<br>".join(map(" &nbsp; ".join, lines)), color=MUTED, size="13px")
        plot, height = self.getPlotItem(), 12 + _KEY_LINE_PIXELS * max(len(lines), 1)
        plot.titleLabel.setMaximumHeight(height)
        plot.layout.setRowFixedHeight(0, height)

    def label_axes(self, x_label: str, y_label: str) -> None:
        for side, label in (("bottom", x_label), ("left", y_label)):
            self.getAxis(side).setLabel(literal(label), color=MUTED)
