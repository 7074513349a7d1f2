"""Scores as dots with their intervals, on an axis that covers only the range where they differ."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.figures.style import LINE, MUTED, on_screen
from workbench.gui.widgets.items import Index
from workbench.report.document import Interval, Number, Row, name_of

DOT = Qt.ItemDataRole.UserRole + 1
"""The role under which an item holds its `Dot` and colour."""
SHORTEST_AXIS = 96
_MOST_STEPS = 5
_LEAST_SPAN = 0.02
_INSET, _RADIUS, _LABEL_GAP = 16, 4, 8


class Dot(NamedTuple):
    """The ends are NaN if the score has no interval."""

    value: float
    low: float
    high: float


class Axis(NamedTuple):
    ticks: tuple[float, ...]
    labels: tuple[str, ...]

    def place(self, value: float, cell: QRectF) -> float:
        """Where a value lies in that part of a cell. One beyond the axis lies at its end."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return cell.left() + _INSET + min(max(share, 0), 1) * (cell.width() - 2 * _INSET)


def dot_of(row: Row) -> Dot | None:
    """The score in a row's second cell, with the interval in its third if that has one."""
    score, interval, *_ = *row[1:], "", ""
    if not (isinstance(score, Number) and math.isfinite(score.value)):
        return None
    if isinstance(interval, Interval):
        return Dot(score.value, interval.low.value, interval.high.value)
    return Dot(score.value, math.nan, math.nan)


def axis_of(rows: Sequence[Row]) -> Axis | None:
    """Muted rows are yardsticks, such as guessing. They would crowd the others into a corner."""
    scored = [row for row in rows if dot_of(row)]
    if not scored:
        return None
    contenders = [row for row in scored if not name_of(row).tone]
    dots = filter(None, map(dot_of, contenders if contenders[1:] else scored))
    first = scored[0][1]
    percent = isinstance(first, Number) and first.form.endswith("%")
    ticks = _round_ticks((value for dot in dots for value in dot if math.isfinite(value)), percent)
    return Axis(ticks, tuple(f"{100 * t:g}%" if percent else _tick_text(t) for t in ticks))


def _tick_text(tick: float) -> str:
    return f"{tick:,.10g}" if 1000 <= abs(tick) < 1e7 else f"{tick:g}"


def _round_ticks(values: Iterable[float], percent: bool) -> tuple[float, ...]:
    low, *_, high = sorted([*values] * 2)
    least = _LEAST_SPAN * (1 if percent else max(-low, high) or 1)  # An RMSE can be of any size.
    if high - low < least:  # The axis grows away from 0 and 1, which few scores can pass.
        low, high = (high - least, high) if high > 0.5 else (low, low + least)
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    for step in (power * factor for factor in (1, 2, 5, 10, 20)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= _MOST_STEPS:
            break
    return tuple(float(f"{count * step:.12g}") for count in range(first, last + 1))


class Dots(QStyledItemDelegate):
    text_width = 0
    """The room to leave on the right for the figure."""
    axis: Axis | None = None

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (axis := self.axis):
            return
        cell = QRectF(option.rect).adjusted(0, 0, -self.text_width, 0)
        painter.save()
        painter.setPen(on_screen(LINE))
        for x in (axis.place(tick, cell) for tick in axis.ticks):
            painter.drawLine(QLineF(x, cell.top(), x, cell.bottom()))
        if held := index.data(DOT):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _paint_dot(painter, axis, cell, Dot(*held[:3]), held[3])
        painter.restore()


def _paint_dot(painter: QPainter, axis: Axis, cell: QRectF, dot: Dot, colour: str) -> None:
    x, y = axis.place(dot.value, cell), cell.center().y()
    painter.setPen(QPen(on_screen(colour), 2))
    if math.isfinite(dot.low + dot.high):
        painter.drawLine(QLineF(axis.place(dot.low, cell), y, axis.place(dot.high, cell), y))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(on_screen(colour))
    slack = 1e-8 * (axis.ticks[-1] - axis.ticks[0])
    if beyond := (dot.value > axis.ticks[-1] + slack) - (dot.value < axis.ticks[0] - slack):
        base, tip = x + 2 * beyond, x + 10 * beyond  # An arrow says that it is off the axis.
        painter.drawPolygon([QPointF(tip, y), QPointF(base, y - 5), QPointF(base, y + 5)])
    else:
        painter.drawEllipse(QPointF(x, y), _RADIUS, _RADIUS)


class AxisLabels(QWidget):
    """They lie on a table's header, above the dots of its second column."""

    def __init__(self, header: QHeaderView, dots: Dots) -> None:
        super().__init__(header.viewport())
        self._dots = dots
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def follow(self, header: QHeaderView) -> None:
        width, height = header.sectionSize(1) - self._dots.text_width, header.sizeHint().height()
        self.setGeometry(header.sectionViewportPosition(1), 0, width, height - 4)
        self.setVisible(self._dots.axis is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (axis := self._dots.axis):
            return
        area, font = QRectF(self.rect()), self.font()
        font.setBold(False)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(on_screen(MUTED))
            places = [axis.place(tick, area) for tick in axis.ticks]
            width = max(map(painter.fontMetrics().horizontalAdvance, axis.labels)) + _LABEL_GAP
            every = math.ceil(width / max(places[1] - places[0], 1))
            for x, text in list(zip(places, axis.labels, strict=True))[::every]:
                own = painter.fontMetrics().horizontalAdvance(text) + 2
                left = max(min(x - own / 2, area.width() - own), 0)  # A long one moves inwards.
                box = QRectF(left, 0, own, area.height())
                side = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                painter.drawText(box, side, text)
