"""The Pareto front, with the error to expect on new rows drawn beside it."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from workbench.engine.evaluation.scores import Estimate
from workbench.engine.pruning.result import FrontPoint, PoolSearch, PruneResult
from workbench.figures.style import ACCENT, CONTRAST, INK, MUTED, PAPER, Plot, literal, translucent

_REACH = 24
"""How near a point the pointer must be, in pixels."""
_STEPS: dict[int, float] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Home: -math.inf,
    Qt.Key.Key_End: math.inf,
}


def interval_text(estimate: Estimate) -> str:
    return f"{estimate.low:.1%} to {estimate.high:.1%}"


class FrontPlot(Plot):
    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Trees kept", "Error (%)")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Pareto front")
        self.front: tuple[FrontPoint, ...] = ()
        self._held_out: tuple[Estimate, ...] = ()
        self._wanted_size = math.inf

        self._low, self._high = pg.PlotCurveItem(), pg.PlotCurveItem()
        self.addItem(pg.FillBetweenItem(self._low, self._high, translucent(CONTRAST, 0.12)))
        self.whole_pool = self.plot(pen=pg.mkPen(MUTED, style=Qt.PenStyle.DashLine))
        self.held_out_curve = self.plot(pen=pg.mkPen(CONTRAST, width=2))
        self._guide = self.plot(pen=pg.mkPen(translucent(INK, 0.35), style=Qt.PenStyle.DotLine))
        self._points = self.plot(
            pen=pg.mkPen(translucent(ACCENT, 0.5), width=1.5),
            symbol="o",
            symbolSize=11,
            symbolBrush=ACCENT,
            symbolPen=PAPER,
        )
        self._ring = pg.ScatterPlotItem(size=20, brush=None, pen=pg.mkPen(INK, width=2))
        self.addItem(self._ring)
        self._add_legend()

    @property
    def selected(self) -> FrontPoint | None:
        """Until the user picks a point, the one with the lowest search error."""
        fitting = [point for point in self.front if point.size <= self._wanted_size]
        return fitting[-1] if fitting else next(iter(self.front), None)

    def held_out_error(self, point: FrontPoint) -> Estimate | None:
        return self._held_out[point.size - 1] if self._held_out else None

    def show_front(self, pool: PoolSearch | None, result: PruneResult | None = None) -> None:
        """`result` adds what is known once the tests are done. No `pool` clears the plot."""
        self.front = pool.front if pool else ()
        self._held_out = result.held_out if result else ()
        if not pool:
            self._wanted_size = math.inf
        errors = [100 * point.error for point in self.front]
        self._points.setData([point.size for point in self.front], errors)
        largest = max([8, *(point.size for point in self.front)]) + 2
        shown = self._held_out[:largest]
        sizes = np.arange(len(shown)) + 1
        self.held_out_curve.setData(sizes, [100 * estimate.mean for estimate in shown])
        self._low.setData(sizes, np.array([100 * estimate.low for estimate in shown]))
        self._high.setData(sizes, np.array([100 * estimate.high for estimate in shown]))
        whole = [100 * result.methods["bagging"].test_error.mean] * 2 if result else []
        self.whole_pool.setData([0, 2 * largest][: len(whole)], whole)

        heights = [*errors, *whole, *self._low.yData, *self._high.yData] or [0, 50]
        room = max(0.08 * (max(heights) - min(heights)), 0.5)
        bottom, top = min(heights) - room, max(heights) + room
        self.setRange(xRange=(0.4, 1.025 * largest), yRange=(bottom, top), padding=0)
        step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if largest <= 20 * step)
        self.getAxis("bottom").setTickSpacing(step, step)
        self._mark_selection()

    def select(self, point: FrontPoint) -> None:
        self._wanted_size = point.size
        self._mark_selection()

    def position_of(self, point: FrontPoint) -> QPoint:
        in_scene = self.getViewBox().mapViewToScene(pg.Point(point.size, 100 * point.error))
        return QPoint(self.mapFromScene(in_scene))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._point_near(event)
        shape = Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        words = literal(self._explain(point)) if point else ""
        QToolTip.showText(event.globalPosition().toPoint(), words, self)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if point := self._point_near(event):
            self.select(point)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self.selected:
            wanted = self.front.index(self.selected) + _STEPS[event.key()]
            self.select(self.front[int(np.clip(wanted, 0, len(self.front) - 1))])
        else:
            event.ignore()

    def _point_near(self, event: QMouseEvent) -> FrontPoint | None:
        def distance(point: FrontPoint) -> float:
            return math.dist(self.position_of(point).toTuple(), event.position().toTuple())

        nearest = min(self.front, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _REACH else None

    def _explain(self, point: FrontPoint) -> str:
        lines = [
            f"Trees kept: {point.size}",
            f"Search error: {point.error:.1%}, lower than any smaller subset found",
        ]
        if estimate := self.held_out_error(point):
            lines.append(f"Error on new rows: {estimate.mean:.1%} ({interval_text(estimate)})")
        return "\n".join(lines)

    def _mark_selection(self) -> None:
        point = self.selected
        self._ring.setData(pos=[(point.size, 100 * point.error)] if point else [])
        self._guide.setData([], [])
        if point and (estimate := self.held_out_error(point)):
            self._guide.setData([point.size] * 2, [100 * point.error, 100 * estimate.mean])
        self.selection_changed.emit()

    def _add_legend(self) -> None:
        legend = pg.LegendItem(colCount=3, labelTextColor=INK, labelTextSize="12px", frame=False)
        legend.addItem(self._points, "Search error (optimistic)")
        legend.addItem(self.held_out_curve, "New rows (95% interval)")
        legend.addItem(self.whole_pool, "All trees")
        legend.setEnabled(False)  # A click would hide a curve, and a drag would move it.
        legend.setMinimumWidth(1)  # or in a narrow window it pushes points out of sight
        layout = self.getPlotItem().layout
        layout.removeItem(self.getPlotItem().titleLabel)
        layout.addItem(legend, 0, 1)
