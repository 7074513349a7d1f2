"""What the Pareto fronts of a pool and of a stack share: points to pick, and a band beside them."""

import math
from collections.abc import Sequence
from typing import Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, INK, PAPER, literal, translucent

P = TypeVar("P")
_REACH = 24
"""How near a point the pointer must be, in pixels."""


class PickingPlot(Plot, Generic[P]):
    """The user picks one of its points with a click, or with the arrow keys."""

    picked = Signal(object)
    """The user selected this point."""

    def __init__(self, name: str, x_label: str, y_label: str, band: str) -> None:
        """`band` is the colour of the area between the curves `_low` and `_high`."""
        super().__init__(name, x_label, y_label)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._low, self._high = pg.PlotCurveItem(), pg.PlotCurveItem()
        self.addItem(pg.FillBetweenItem(self._low, self._high, translucent(band, 0.12)))
        self._points = self.plot(
            pen=pg.mkPen(translucent(ACCENT, 0.5), width=1.5),
            symbol="o",
            symbolSize=10,
            symbolBrush=ACCENT,
            symbolPen=PAPER,
        )
        self._ring = pg.ScatterPlotItem(size=20, brush=None, pen=pg.mkPen(INK, width=2))
        self.addItem(self._ring)
        for item in (self._points, self._ring):
            item.setZValue(1)

    @property
    def front(self) -> Sequence[P]:
        """The points, from left to right."""
        raise NotImplementedError

    @property
    def selected(self) -> P | None:
        raise NotImplementedError

    def select(self, point: P) -> None:
        raise NotImplementedError

    def place_of(self, point: P) -> tuple[float, float]:
        """Where it is drawn, in the units of the axes."""
        raise NotImplementedError

    def explain(self, point: P) -> str:
        """Its tooltip."""
        raise NotImplementedError

    def position_of(self, point: P) -> QPoint:
        in_scene = self.getViewBox().mapViewToScene(pg.Point(self.place_of(point)))
        return QPoint(self.mapFromScene(in_scene))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._point_near(event)
        shape = Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        words = literal(self.explain(point)) if point else ""
        QToolTip.showText(event.globalPosition().toPoint(), words, self)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if point := self._point_near(event):
            self.select(point)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (point := self.selected):
            event.ignore()
            return
        front, key = self.front, Qt.Key
        if point in front:
            at = front.index(point)
            before, after = front[:at], front[at + 1 :]
        else:  # It was made by hand.
            x = self.place_of(point)[0]
            before = [other for other in front if self.place_of(other)[0] < x]
            after = [other for other in front if self.place_of(other)[0] > x]
        if event.key() in (key.Key_Left, key.Key_Up):
            self.select(before[-1] if before else front[0])
        elif event.key() in (key.Key_Right, key.Key_Down):
            self.select(after[0] if after else front[-1])
        elif event.key() in (key.Key_Home, key.Key_End):
            self.select(front[0 if event.key() == key.Key_Home else -1])
        else:
            event.ignore()

    def _point_near(self, event: QMouseEvent) -> P | None:
        def distance(point: P) -> float:
            return math.dist(self.position_of(point).toTuple(), event.position().toTuple())

        nearest = min(self.front, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _REACH else None
