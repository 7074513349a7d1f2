"""The axes and the key that every figure shares."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QTextOption

from workbench.figures.style import FAINT, MUTED, NIGHT_RANGE, PAPER, is_dark, literal, on_screen

_KEY_PIXELS, _KEY_LINE_PIXELS = 320, 18
_OVERHANG = 20

pg.setConfigOptions(antialias=True, background=PAPER, foreground=MUTED)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Quiet axes, fixed in place unless a figure turns the mouse on.

    Its items always have the light colours, which reports and saved figures take. The dark theme
    changes only the pixels on their way to the screen.
    """

    def __init__(self, name: str = "", x_label: str = "", y_label: str = "") -> None:
        """`name` is what a screen reader calls it, and what a saved file is named."""
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(2, 8, 10, 2)
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.setPen(FAINT)
            axis.setTextPen(MUTED)
            axis.setStyle(tickLength=4, maxTickLevel=0)
            axis.enableAutoSIPrefix(False)
            axis.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
            axis.geometryChanged.connect(self._wrap_axis_titles)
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

    def for_saving(self) -> "Plot":
        """What Copy and Save draw. A plot that shows only a part of itself gives the whole."""
        return self

    def label_axes(self, x_label: str, y_label: str) -> None:
        for side, label in (("bottom", x_label), ("left", y_label)):
            self.getAxis(side).setLabel(literal(label), color=MUTED)
        self._wrap_axis_titles()
        self.updateGeometry()

    def _wrap_axis_titles(self) -> None:
        """A title that is longer than its axis takes a second line, or its ends would be lost."""
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            title = axis.label
            if title is None or not title.isVisible():
                continue
            length = axis.size().width() if side == "bottom" else axis.size().height()
            before = title.boundingRect()
            title.setTextWidth(-1)
            whole = title.boundingRect().width()
            if whole > length + _OVERHANG:
                title.setTextWidth(max(length + _OVERHANG, 0.6 * whole))
            if title.boundingRect() != before:
                axis.showLabel()  # The axis then makes room for it.
                axis.resizeEvent()

    def minimumSizeHint(self) -> QSize:
        """Flatter than this, a plot with a scale shows nothing."""
        least: QSize = super().minimumSizeHint()
        return least.expandedTo(QSize(0, 140)) if self.getAxis("left").labelText else least

    def paintEvent(self, event: QPaintEvent) -> None:
        # pyqtgraph's pens count the screen's own pixels, and would be hairlines at 200%.
        self.scene().prepareForPaint()
        widths = [(pen, pen.widthF()) for pen in self._line_pens()]
        for pen, width in widths:
            pen.setWidthF(width * self.devicePixelRatioF())
        if is_dark():
            self._paint_dark()
        else:
            super().paintEvent(event)
        for pen, width in widths:
            pen.setWidthF(width)

    def _line_pens(self) -> Iterator[QPen]:
        for item in self.scene().items():
            if isinstance(item, pg.InfiniteLine):
                yield item.currentPen
            elif isinstance(item, pg.PlotCurveItem) and item.opts["pen"]:
                yield item.opts["pen"]

    def _paint_dark(self) -> None:
        area, ratio = self.viewport().rect(), self.devicePixelRatioF()
        image = QImage(area.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(PAPER)
        with QPainter(image) as painter:
            painter.setFont(self.font())
            painter.setRenderHints(self.renderHints())
            self.render(painter, QRectF(area), area)
        _turn_lightness_over(image)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, on_screen(PAPER))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
            painter.drawImage(0, 0, image)


def _turn_lightness_over(image: QImage) -> None:
    """`on_screen` for every pixel, short of adding the dark paper."""
    pixels = np.frombuffer(image.bits(), np.uint32)
    red, green, blue = ((pixels >> shift).astype(np.uint8) for shift in (16, 8, 0))
    most, least = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    # No channel leaves 0 to 255, so one sum moves all three.
    pixels += (255 - most.astype(np.uint32) - least) * 0x010101
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), QColor.fromRgbF(0, 0, 0, 1 - NIGHT_RANGE))
