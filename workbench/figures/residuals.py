"""The errors for a continuous target, with a point for each test row."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QToolTip

from workbench.engine.data.summaries import brief
from workbench.engine.data.table import Column
from workbench.engine.data.wording import shortened
from workbench.engine.evaluation.residuals import Points
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.plot import Plot
from workbench.figures.scatter import spread_out
from workbench.figures.style import ACCENT, CONTRAST, MUTED, literal, translucent

_REACH = 8
"""How near a point the pointer must be, in pixels."""
_OVERLAP = 2
_Ends = tuple[float, float]


class RowsPlot(Plot):
    clicked = Signal(object)
    """The rows of the point under the pointer, and of any that it hides."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setAxisItems({side: ColumnAxis(side) for side in ("bottom", "left")})
        for side in ("bottom", "left"):
            self.getAxis(side).setTickDensity(1.4)
            self.getAxis(side).geometryChanged.connect(self._wrap_axis_titles)
        self.points: Points | None = None
        self._places = np.empty((2, 0))

    def position_of(self, point: int) -> QPoint:
        in_scene = self.getViewBox().mapViewToScene(pg.Point(*self._places[:, point]))
        return QPoint(self.mapFromScene(in_scene))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        near, words = self._points_near(event), ""
        if len(near) and (points := self.points):
            cells = (f"{one.name}: {_cell(one, int(near[0]))}" for one in (points.x, points.y))
            words = "\n".join((f"Row {points.rows[near[0]] + 1:,}", *cells))
        shape = Qt.CursorShape.PointingHandCursor if words else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        QToolTip.showText(event.globalPosition().toPoint(), literal(words), self)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        near = self._points_near(event)
        if len(near) and self.points and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.points.rows[near])

    def _draw(self, points: Points, places: Floats, marked: Bools | None = None) -> None:
        """`places` is (2, points). Those that are `marked` get the contrasting colour."""
        self.points, self._places = points, places
        self.label_axes(points.x.name, points.y.name)
        for item in self.listDataItems():
            self.removeItem(item)
        few = places.shape[1] < 1000
        marked = np.zeros(places.shape[1], bool) if marked is None else marked
        for colour, own in ((ACCENT, ~marked), (CONTRAST, marked)):
            brush = translucent(colour, 0.65 if few else 0.4)
            self.addItem(
                pg.ScatterPlotItem(*places[:, own], brush=brush, pen=None, size=7 if few else 5)
            )

    def _frame(self, across: _Ends, up: _Ends, line: _Ends) -> None:
        """`line` has the dashed line's height at the left and at the right."""
        pen = pg.mkPen(MUTED, style=Qt.PenStyle.DashLine)
        self.addItem(pg.PlotCurveItem(np.array(across), np.array(line), pen=pen))
        self.setRange(xRange=across, yRange=up, padding=0)

    def _points_near(self, event: QMouseEvent) -> Ints:
        """The nearest comes first."""
        box = self.getViewBox()
        in_scene = self.mapToScene(event.position().toPoint())
        if not self._places.size or not box.sceneBoundingRect().contains(in_scene):
            return np.empty(0, np.int64)
        pointer = np.array(box.mapSceneToView(in_scene).toTuple())
        pixels = np.array([box.width(), box.height()]) / np.ptp(box.viewRange(), axis=1)
        offsets = (self._places - pointer[:, None]) * pixels[:, None]
        distances = np.hypot(*offsets)
        hidden = np.hypot(*(offsets - offsets[:, [distances.argmin()]])) <= _OVERLAP
        near = np.flatnonzero(hidden & (distances.min() <= _REACH))
        return near[np.argsort(distances[near], kind="stable")]


class DiagonalPlot(RowsPlot):
    """Two amounts on one scale, with the 1:1 line."""

    def __init__(self, name: str = "Predicted against observed") -> None:
        super().__init__(name)

    def show_points(self, points: Points) -> None:
        """Any intervals are drawn, and a point is orange if its interval misses the line."""
        x, y, bounds = points.x.values, points.y.values, points.bounds
        values = np.vstack((x, y) if bounds is None else (x, y, bounds.T))
        for axis in map(self.getAxis, ("bottom", "left")):
            places = (
                axis.show_logarithms(values)
                if points.log_scale
                else axis.show_column(points.x, (), values)
            )
        missed = None if bounds is None else (x < bounds[:, 0]) | (x > bounds[:, 1])
        self._draw(points, places[:2], missed)
        if bounds is not None:
            pen = pg.mkPen(translucent(ACCENT, 0.25 if len(x) < 1000 else 0.08))
            bars = pg.PlotCurveItem(
                places[0].repeat(2), places[2:].T.ravel(), connect="pairs", pen=pen, antialias=False
            )
            bars.setZValue(-1)
            self.addItem(bars)
        ends = _ends(places[:2])
        self._frame(ends, ends, line=ends)


class ResidualPlot(RowsPlot):
    def __init__(self) -> None:
        super().__init__("Residuals")

    def show_points(self, points: Points) -> None:
        x, y, across = points.x, points.y, self.getAxis("bottom")
        if points.log_scale:
            xs = across.show_logarithms(x.values)
        else:
            xs = spread_out(across.show_column(x, x.labels, x.values), x, np.random.default_rng(0))
        ys = self.getAxis("left").show_column(y, (), y.values)
        self._draw(points, np.array([xs, ys]))
        self._frame(_ends(xs), _ends(np.append(ys, 0)), line=(0, 0))


def _ends(places: Floats) -> _Ends:
    low, high = (places.min(), places.max()) if places.size else (0, 0)
    margin = (high - low) / 20 if high - low > 1e-12 * abs(high) else abs(high) / 10 or 1
    return float(low - margin), float(high + margin)


def _cell(column: Column, row: int) -> str:
    return shortened(column.text(row)) if column.labels else brief(column, column.values[row])
