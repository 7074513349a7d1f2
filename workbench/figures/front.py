"""The Pareto front, with the error to expect on new rows drawn beside it."""

import math
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.pruning.front import Front, FrontPoint, knee
from workbench.engine.pruning.methods import METHODS, ORDERINGS
from workbench.engine.pruning.result import PoolSearch, PruneResult
from workbench.figures.line_names import LineNames
from workbench.figures.picking import PickingPlot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, INK, MUTED, translucent

_COLOURS = {
    "reduced-error": "#009e74",
    "kappa": "#bf78a6",
    "complementarity": "#3f486f",
    "margin-distance": "#863800",
    "random": "#674d4c",
}
CURVE_COLOURS = {name: _COLOURS.get(name, MUTED) for name in (*ORDERINGS, "random")}
_DASHES = {"margin-distance": (5, 2), "random": (1, 2)}
"""Thin dark lines are hard to tell apart by colour alone."""
_BASELINES = {
    "bagging": ("Full bagging", Qt.PenStyle.DashLine),
    "pool": ("Whole pool", Qt.PenStyle.DashDotLine),
    "best": ("Best single member", Qt.PenStyle.DotLine),
}
_MARK_WIDTH, _MARK_DEPTH = 52, 32
"""The pixels that a word needs under its point."""
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class _Scale(NamedTuple):
    """How errors become heights."""

    title: str
    factor: float
    highest: float
    """The heights reach from 0 to about this. Zooming and margins are measured by it."""


_MEMBERS = "Members kept"
_PERCENT = _Scale("Error (%)", 100, 100)


def _scale_of(pool: PoolSearch) -> _Scale:
    metric, target = pool.final.settings.plain_metric, pool.final.target
    if not metric.in_units:
        return _PERCENT
    highest = 2 * float(np.fmax.reduce([*pool.final.scores, pool.front[0].error])) or 1.0
    # An axis cannot write very large or small numbers, so their power of ten is in its title.
    power = 0 if 1e-2 < highest < 1e5 else math.floor(math.log10(highest / 2))
    unit = f"{f'× 1e{power}' if power else ''} {target.notation.unit}".strip()
    title = f"{metric.title} ({unit})" if unit else metric.title
    return _Scale(title, 10.0**-power, highest * 10.0**-power)


class FrontPlot(PickingPlot[FrontPoint]):
    selection_changed = Signal()
    zoom_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__("Pareto front", _MEMBERS, _PERCENT.title, CONTRAST)
        self.setMouseEnabled(True, True)
        self.setLimits(xMin=-60, xMax=1100, minXRange=2)
        self._scale = _PERCENT
        self.getViewBox().sigRangeChangedManually.connect(lambda: self._set_zoomed(True))
        self._pool: PoolSearch | None = None
        self._result: PruneResult | None = None
        self._picked: FrontPoint | None = None
        self._zoomed = False

        self.tried = pg.ScatterPlotItem(size=4, pen=None, brush=translucent(FAINT, 0.55))
        self.addItem(self.tried)
        self.baselines = {
            name: self.addLine(y=0, pen=pg.mkPen(MUTED, style=style))
            for name, (_, style) in _BASELINES.items()
        }
        self.line_names = LineNames(
            self, {words: self.baselines[name] for name, (words, _) in _BASELINES.items()}
        )
        self.curves = {
            name: self.plot(pen=pg.mkPen(colour, width=1.5, dash=_DASHES.get(name)))
            for name, colour in CURVE_COLOURS.items()
        }
        for curve in self.curves.values():
            curve.hide()
        self.held_out_curve = self.plot(pen=pg.mkPen(CONTRAST, width=2))
        self._guide = self.plot(pen=pg.mkPen(translucent(INK, 0.35), style=Qt.PenStyle.DotLine))
        self._by_hand = pg.ScatterPlotItem(symbol="d", size=12, brush=INK, pen=None)
        self._marks = [pg.TextItem(color=ACCENT, anchor=(0.5, -0.35)) for _ in range(2)]
        self._waiting = pg.TextItem(
            "The front grows here once the pool is trained.", MUTED, anchor=(0.5, 0.5)
        )
        self._waiting.setPos(5, 25)
        for item in (self._by_hand, self._waiting, *self._marks):
            item.setZValue(1)
            self.addItem(item)
        self._legend = pg.LegendItem(
            colCount=3, labelTextColor=INK, labelTextSize="12px", frame=False
        )
        self._legend.setEnabled(False)  # A click would hide a curve, and a drag would move it.
        self.getPlotItem().layout.removeItem(self.getPlotItem().titleLabel)
        self.getPlotItem().layout.addItem(self._legend, 0, 1, 1, 3)
        self._fill_legend()
        self.getViewBox().sigResized.connect(self._fit)
        self._set_scale(_PERCENT)

    @property
    def front(self) -> Front:
        return self._pool.front if self._pool else ()

    @property
    def selected(self) -> FrontPoint | None:
        """Until the user picks a subset, the run's own choice."""
        return self._picked or (self._pool.choice if self._pool else None)

    def held_out_error(self, point: FrontPoint) -> Estimate | None:
        """The error to expect of it. It is None during a run, or for a hand-made subset."""
        return self._result.expected_error(point) if self._result else None

    def show_front(self, pool: PoolSearch | None, result: PruneResult | None = None) -> None:
        """`result` adds its tests and its selection. No `pool` clears the plot."""
        if not (pool and self._pool and pool.final is self._pool.final):
            self._picked = None
            self._set_zoomed(False)
            self._set_scale(_scale_of(pool) if pool else _PERCENT._replace(title="Error"))
        if result:
            self._picked = result.selected
        self._pool, self._result, front = pool, result, pool.front if pool else ()
        factor = self._scale.factor
        self._points.setData([p.size for p in front], [factor * p.error for p in front])
        self.tried.setData(pos=pool.tried * [1, factor] if pool else [])
        self._waiting.setVisible(not front)
        marked = {knee(front): "Knee", front[-1]: "Lowest"} if front else {}
        for mark in self._marks:
            mark.setText("")
        for mark, (point, words) in zip(self._marks, marked.items(), strict=False):
            mark.setText(words)
            mark.setPos(*self.place_of(point))

        held_out, methods = (result.held_out, result.methods) if result else ((), {})
        for curve, side in (
            (self.held_out_curve, "mean"),
            (self._low, "low"),
            (self._high, "high"),
        ):
            _draw_by_size(curve, [factor * getattr(estimate, side) for estimate in held_out])
        for name, curve in self.curves.items():
            errors = methods[name].by_size if name in methods else ()
            _draw_by_size(curve, [factor * error for error in errors])
        for name, line in self.baselines.items():
            line.setVisible(name in methods)
            if name in methods:
                line.setPos(factor * methods[name].test_error.mean)
        self.line_names.refresh()
        self._fill_legend()
        self._mark_selection()

    def show_curve(self, name: str, shown: bool) -> None:
        self.curves[name].setVisible(shown)
        self._fill_legend()
        self._fit()

    def select(self, point: FrontPoint) -> None:
        if point != self.selected:
            self._picked = point
            self._mark_selection()
            self.picked.emit(point)

    def reset_zoom(self) -> None:
        self._set_zoomed(False)
        self._fit()

    def place_of(self, point: FrontPoint) -> tuple[float, float]:
        return point.size, self._scale.factor * point.error

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.selected and event.key() in _ZOOMS:
            centre = pg.Point(self.place_of(self.selected))
            self.getViewBox().scaleBy([_ZOOMS[event.key()]] * 2, centre)
            self._set_zoomed(True)
        elif self.selected and event.key() == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            super().keyPressEvent(event)

    def explain(self, point: FrontPoint) -> str:
        assert self._pool
        settings = self._pool.final.settings
        error, text = format(point.error, settings.search_format(point.error)), settings.error_text
        lines = [
            f"Members kept: {point.size}",
            f"Search error: {error}, lower than any smaller subset found",
        ]
        if estimate := self.held_out_error(point):
            interval = f"{text(estimate.low)} to {text(estimate.high)}"
            lines.append(f"Error on new rows: {text(estimate.mean)} ({interval})")
        return "\n".join(lines)

    def _mark_selection(self) -> None:
        point = self.selected
        place = [self.place_of(point)] if point else []
        self._ring.setData(pos=place)
        self._by_hand.setData(pos=[] if point in self.front else place)
        self._guide.setData([], [])
        if point and (estimate := self.held_out_error(point)):
            ends = self._scale.factor * np.array([point.error, estimate.mean])
            self._guide.setData([point.size] * 2, ends)
        self._fit()
        self.selection_changed.emit()

    def _set_scale(self, scale: _Scale) -> None:
        self._scale, top = scale, scale.highest
        self.label_axes(_MEMBERS, scale.title)
        # Unlike a share, the test's RMSE has no bound.
        most = 1.1 * top if scale[1:] == _PERCENT[1:] else None
        self.setLimits(yMin=-top / 2, yMax=most, minYRange=top / 2000)

    def _set_zoomed(self, zoomed: bool) -> None:
        self._zoomed = zoomed
        self.zoom_changed.emit(zoomed)

    def _fit(self) -> None:
        if self._zoomed:
            return
        points = [*self.front, *filter(None, [self.selected])]
        largest = max([8, *(point.size for point in points)]) + 2
        heights = [self._scale.factor * point.error for point in points]
        heights += [line.value() for line in self.baselines.values() if line.isVisible()]
        for curve in (self._low, self._high, *self.curves.values()):
            if curve.isVisible() and curve.yData is not None:
                heights += list(curve.yData[:largest])
        low, high = min(heights, default=0), max(heights, default=50)
        room = max(0.06 * (high - low), 0.003 * self._scale.highest)
        view = self.getViewBox()
        below = _margin(high + room - low, _MARK_DEPTH, view.height())
        beside = _margin(largest, _MARK_WIDTH / 2, view.width())
        left, right = 1 - beside, max(1.025 * largest, largest - 2 + 1.5 * beside)
        self.setRange(xRange=(left, right), yRange=(low - below, high + room), padding=0)
        first, last = (mark.pos().x() for mark in self._marks)
        apart = abs(last - first) * view.width() / (right - left) / _MARK_WIDTH
        self._marks[1].setAnchor((0.5 - max(1 - apart, 0), -0.35))  # It makes way for the knee's.
        step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if largest <= 20 * step)
        self.getAxis("bottom").setTickSpacing(step, step)

    def _fill_legend(self) -> None:
        entries = {
            "Search error (not a test)": self._points,
            "New rows (95% interval)": self.held_out_curve,
            "Subsets tried": self.tried,
        }
        for name, curve in self.curves.items():
            if curve.isVisible() and curve.yData is not None:
                entries[METHODS[name].title] = curve
        if list(entries.values()) != [sample.item for sample, _ in self._legend.items]:
            self._legend.clear()
            for words, item in entries.items():
                self._legend.addItem(item, words)
            self._legend.setMinimumWidth(1)  # or in a narrow window it pushes points out of sight


def _margin(span: float, wanted: float, pixels: float) -> float:
    """What to add to a span for a margin of so many pixels, on an axis of so many in all."""
    return span * wanted / max(pixels - wanted, 2 * wanted)


def _draw_by_size(curve: pg.PlotCurveItem, heights: list[float]) -> None:
    curve.setData(np.arange(len(heights)) + 1, np.array(heights))
