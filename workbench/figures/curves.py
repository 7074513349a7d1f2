"""ROC, precision-recall and calibration curves."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.evaluation.curves import Curve
from workbench.figures.style import ACCENT, CONTRAST, FAINT, PAPER, Plot

DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
_MOST_POINTS = 400


class CurvePlot(Plot):
    """The stack's curve over its best member's, with a dashed line to judge both by."""

    def __init__(self, x_label: str, y_label: str, *, dotted: bool = False) -> None:
        super().__init__(x_label, y_label)
        self._dots = {"symbol": "o", "symbolSize": 7, "symbolPen": PAPER} if dotted else {}
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(tick, f"{tick:g}") for tick in np.linspace(0, 1, 6)]])
        self.show_key((("Stack", ACCENT), ("Best member", CONTRAST)))

    def show_curves(
        self, stack: Curve, member: Curve, reference: Curve, mark: tuple[float, float] | None = None
    ) -> None:
        """`mark` is where the stack's own predictions stand."""
        self.clear()
        self.plot(*reference, pen=pg.mkPen(FAINT, style=Qt.PenStyle.DashLine))
        for curve, colour, width in ((member, CONTRAST, 1), (stack, ACCENT, 2)):
            dots = self._dots and self._dots | {"symbolBrush": colour}
            self.plot(*_thinned(curve), pen=pg.mkPen(colour, width=width), **dots)
        if mark and np.isfinite(mark).all():
            self.addItem(pg.ScatterPlotItem(pos=[mark], size=11, brush=ACCENT, pen=PAPER))


def _thinned(curve: Curve) -> Curve:
    """Evenly along its length, so that steep parts keep their shape."""
    if len(curve.x) <= _MOST_POINTS:
        return curve
    length = np.r_[0, np.cumsum(np.hypot(np.diff(curve.x), np.diff(curve.y)))]
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS)))
    return Curve(curve.x[kept], curve.y[kept])
