"""The members of a stack or a vote, and what combines them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QFontMetricsF

from workbench.figures.diagram import LINE_HEIGHT, PADDING, Box, Diagram, Line, Link, box_font
from workbench.figures.style import ACCENT, ACCENT_SOFT, ACCENT_TINT, FAINT, INK, MUTED, PAPER

ROW_HEIGHT = 28
_ACROSS, _WEIGHT_WIDTH = 70, 54


class Source(NamedTuple):
    """A member, or something else that level 1 draws on."""

    title: str
    key: object
    score: str
    weight: float | None
    """None where level 1 has no single weight for it."""


class StackDiagram(Diagram):
    opened = Signal(object)
    """The key of a member that was clicked."""

    def __init__(self) -> None:
        super().__init__("Diagram of the stack")

    def show_stack(self, sources: Sequence[Source], metric: str, top: Sequence[str]) -> None:
        """`top` is what the combining box says: its title, and then remarks."""
        measure = QFontMetricsF(box_font()).horizontalAdvance
        heading = Line("Level 0: the members", MUTED, aside=metric)
        lines = [Line(one.title, INK if one.key else MUTED, aside=one.score) for one in sources]
        width = max(measure(line.text + line.aside) for line in (heading, *lines)) + 5 * PADDING
        weighed = any(one.weight is not None for one in sources)
        start = width + (_WEIGHT_WIDTH if weighed else 0)
        size = max(map(measure, top)) + 3 * PADDING, len(top) * LINE_HEIGHT + 3 * PADDING
        combiner = QRectF(0, 0, *size)
        combiner.moveCenter(QPointF(0, ((len(sources) + 2) * ROW_HEIGHT - 4) / 2))
        combiner.moveLeft(start + _ACROSS)
        said = [Line(top[0]), *(Line(remark, MUTED) for remark in top[1:])]
        boxes = [
            Box(QRectF(0, 0, width, ROW_HEIGHT - 4), [heading], edge=PAPER),
            Box(combiner, said, fill=ACCENT_TINT, edge=ACCENT),
        ]
        if weighed:
            boxes.append(_weight_box(width, 0, Line("", aside="Weight")))
        links = []
        for row, (source, line) in enumerate(zip(sources, lines, strict=True), 1):
            area = QRectF(0, row * ROW_HEIGHT, width, ROW_HEIGHT - 4)
            boxes.append(Box(area, [line], source.key, "Click to open it." if source.key else ""))
            ends = (
                QPointF(start, area.center().y()),
                QPointF(combiner.left(), combiner.center().y()),
            )
            if source.weight is None:
                links.append(Link(*ends, 1.5, ACCENT_SOFT))
            else:
                boxes.append(_weight_box(width, area.top(), Line("", aside=f"{source.weight:.0%}")))
                colour = ACCENT_SOFT if source.weight >= 0.005 else FAINT
                links.append(Link(*ends, 0.5 + 14 * source.weight, colour))
        self.show_boxes(boxes, links)
        self.fit()

    def press(self, key: object) -> None:
        self.opened.emit(key)


def _weight_box(left: float, top: float, line: Line) -> Box:
    return Box(QRectF(left + 2, top, _WEIGHT_WIDTH - 2, ROW_HEIGHT - 4), [line], edge=PAPER)
