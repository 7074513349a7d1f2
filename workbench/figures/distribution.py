"""A column's histogram or bars, stacked by the target: in full, and as a thumbnail."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.engine.data.summaries import Colouring, Summary
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.plot import Plot
from workbench.figures.row_colours import row_colour
from workbench.figures.style import literal, on_screen


class Distribution(Plot):
    def __init__(self) -> None:
        super().__init__("Distribution")
        self.setAxisItems({side: ColumnAxis(side) for side in ("bottom", "left")})
        self.summary: Summary | None = None
        self._classes: tuple[str, ...] = ()
        self.scene().sigMouseMoved.connect(self._explain)

    def draw(self, summary: Summary, colouring: Colouring) -> None:
        self.clear()
        self.summary, self._classes = summary, colouring.names
        self.label_axes(summary.column.name, "Rows")
        if not (summary.counts.size and np.isfinite(summary.edges).all()):
            self.getAxis("bottom").show_column(summary.column, (), np.zeros(0))
            return
        edges = self.getAxis("bottom").show_column(summary.column, summary.bar_names, summary.edges)
        tops = summary.counts.cumsum(axis=1)
        gap = (edges[1] - edges[0]) * (0.15 if summary.column.labels else 0.03)
        for colour, (top, height) in enumerate(zip(tops.T, summary.counts.T, strict=True)):
            shape = {"x0": edges[:-1] + gap, "x1": edges[1:] - gap, "y1": top, "height": height}
            brush = row_colour(colour, summary.bands)
            self.addItem(pg.BarGraphItem(**shape, brush=brush, pen=pg.mkPen(None)))
        self.setXRange(edges[0], edges[-1], padding=0.02)
        self.setYRange(0, tops.max() * 1.04, padding=0)

    def _explain(self, point: QPointF) -> None:
        lines = []
        if summary := self.summary:
            x = self.getPlotItem().vb.mapSceneToView(point).x() * self.getAxis("bottom").unit
            bar = int(np.searchsorted(summary.edges, x)) - 1
            if 0 <= bar < len(summary.counts):
                counts = summary.counts[bar]
                lines.append(f"{summary.bar_names[bar]}: {counts.sum():,} in all")
                by_class = zip(self._classes, counts, strict=True)
                lines += [f"{name}: {count:,}" for name, count in by_class if name and count]
        self.setToolTip(literal("\n".join(lines)))


def paint_thumbnail(painter: QPainter, area: QRectF, summary: Summary) -> None:
    if not summary.counts.size:
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "empty")
        return
    heights = summary.counts * (area.height() / summary.counts.sum(axis=1).max())
    width = area.width() / len(heights)
    gap = width * 0.15 if summary.column.labels else 0.5
    tops = area.bottom() - heights.cumsum(axis=1)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour in range(heights.shape[1]):
        bars = zip(tops[:, colour].tolist(), heights[:, colour].tolist(), strict=True)
        painter.setBrush(on_screen(row_colour(colour, summary.bands)))
        painter.drawRects(
            [
                QRectF(area.left() + bar * width + gap, top, width - 2 * gap, height)
                for bar, (top, height) in enumerate(bars)
            ]
        )
