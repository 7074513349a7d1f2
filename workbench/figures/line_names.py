"""The names of level lines, in a margin on the right of a plot."""

from collections.abc import Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from workbench.figures.plot import Plot
from workbench.figures.style import MUTED

_LEADER, _GAP = 16, 3


class LineNames(pg.GraphicsWidget):  # type: ignore[misc]
    """Inside the plot, a name could lie on another line. Here a leader joins it to its own."""

    def __init__(self, plot: Plot, lines: Mapping[str, pg.InfiniteLine]) -> None:
        super().__init__()
        self._view, self._lines, self._font = plot.getViewBox(), lines, plot.font()
        self._font.setPixelSize(12)
        plot.getPlotItem().layout.addItem(self, 2, 3)
        self._view.sigTransformChanged.connect(self.refresh)

    def refresh(self) -> None:
        measure = QFontMetricsF(self._font).horizontalAdvance
        widths = [measure(name) for name, line in self._lines.items() if line.isVisible()]
        self.setFixedWidth(max(widths) + _LEADER + _GAP + 2 if widths else 0)
        self.update()

    def places(self) -> list[tuple[str, float, float]]:
        """For each line in view, from the top: its name, its own height, and that of the name."""
        levels = [
            (self._view.mapFromViewToItem(self, QPointF(0, line.value())).y(), name)
            for name, line in self._lines.items()
            if line.isVisible()
        ]
        levels = sorted(level for level in levels if 0 <= level[0] <= self.height())
        step = QFontMetricsF(self._font).height()
        heights = _moved_apart([level for level, _ in levels], step, self.height())
        return [(name, level, at) for (level, name), at in zip(levels, heights, strict=True)]

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pg.mkPen(MUTED))
        for name, level, height in self.places():
            painter.drawLine(QPointF(0, level), QPointF(_LEADER, height))
            box = QRectF(_LEADER + _GAP, height - 10, self.width(), 20)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)


def _moved_apart(rising: Sequence[float], step: float, end: float) -> list[float]:
    """The places, in their order, at least a step apart and half a step from 0 and the end."""
    places: list[float] = []
    for place in rising:
        places.append(max(place, places[-1] + step if places else step / 2))
    return [min(place, end - step * (len(places) - at - 0.5)) for at, place in enumerate(places)]
