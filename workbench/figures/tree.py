"""A tree from left to right. A click folds or unfolds a node."""

import heapq
from collections.abc import Iterator
from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from workbench.engine.data.wording import count_text, counted
from workbench.engine.learners.outline import Branch, Node, Outline
from workbench.figures.diagram import (
    BAR_HEIGHT,
    DOT_WIDTH,
    LINE_HEIGHT,
    PADDING,
    Box,
    Diagram,
    Line,
    Link,
    box_font,
)
from workbench.figures.style import BLANK, MUTED, PAPER, class_colour

MOST_BOXES = 2000
"""That are unfolded at once. More would be specks, and slow to draw."""
_MOST_AT_FIRST = 60
_LEAST_READABLE_SCALE = 0.65
_MOST_TERMS, _MOST_IN_KEY = 3, 6
_LOWEST_IN_BAND = 200
"""In a tall band a box stays near the top, where its first branches are in sight with it."""
_WIDEST, _ACROSS, _DOWN = 240, 30, 5


class TreePlot(Diagram):
    least_scale = 0.8

    def __init__(self) -> None:
        super().__init__("Tree")
        self.unfolded: set[int] = set()

    def show_tree(self, outline: Outline) -> None:
        self._root, self._classes = Branch("All rows", outline.root), outline.classes
        self._node, self._box = cache(outline.node), cache(self._unplaced_box)
        self._metrics = QFontMetricsF(box_font())
        if 0 < len(outline.classes) <= _MOST_IN_KEY:  # Otherwise each box's dot has to do.
            self.show_key((name, class_colour(at)) for at, name in enumerate(outline.classes))
        self.fold()

    def fold(self) -> None:
        """Goes back to as much of the tree as can be read in its room."""
        self.moved = False
        self.arrange()
        self.fit(self.least_scale)

    def unfold(self) -> None:
        self.moved, self.unfolded = True, set()
        for place in self._by_size(MOST_BOXES):
            self.unfolded.add(place)
        self._lay_out()
        self.fit(_LEAST_READABLE_SCALE)

    def arrange(self) -> None:
        self.unfolded = {self._root.node}
        for place in self._by_size(_MOST_AT_FIRST):
            self.unfolded.add(place)
            self._lay_out()
            if place != self._root.node and self.fitting_scale() < self.least_scale:
                self.unfolded.remove(place)
        self._lay_out()

    def press(self, key: object) -> None:
        assert isinstance(key, int)

        def area() -> QRectF:
            return next(box.area for box in self.boxes if box.key == key)

        self.moved, before = True, area().topLeft()
        self.unfolded ^= {key}
        self._lay_out()
        # The box stays under the pointer, unless its branches would then be out of sight.
        view = self.viewRect().translated(area().topLeft() - before)
        if key in self.unfolded:
            reach = area().right() + _ACROSS + self._box(self._node(key).branches[0]).area.width()
            view.moveRight(max(view.right(), reach + _ACROSS))
        self.setRange(view, padding=0)

    def _by_size(self, most_boxes: int) -> Iterator[int]:
        """Yields nodes to unfold, those with most rows first, and goes on below those that were."""
        waiting, boxes = [(0.0, self._root.node)], 1
        while waiting and boxes < most_boxes:
            yield (place := heapq.heappop(waiting)[1])
            for _, below in self._node(place).branches if place in self.unfolded else ():
                boxes += 1
                if self._node(below).branches:
                    heapq.heappush(waiting, (-self._node(below).rows, below))

    def _below(self, branch: Branch) -> tuple[Branch, ...]:
        return self._node(branch.node).branches if branch.node in self.unfolded else ()

    def _lay_out(self) -> None:
        """Each box gets a band of the height that it or its branches need."""
        levels = [[self._root]]
        while below := [one for branch in levels[-1] for one in self._below(branch)]:
            levels.append(below)
        bands: dict[Branch, float] = {}
        for branch in (branch for level in reversed(levels) for branch in level):
            own = self._box(branch).area.height() + _DOWN
            bands[branch] = max(own, sum(bands[one] for one in self._below(branch)))
        tops, left = {self._root: 0.0}, 0.0

        def middle(branch: Branch) -> float:
            return tops[branch] + min(bands[branch] / 2, _LOWEST_IN_BAND)

        total, boxes, links = self._node(self._root.node).rows or 1, [], []
        for level in levels:
            width = max(self._box(branch).area.width() for branch in level)
            for branch in level:
                box, others, top = self._box(branch), self._below(branch), tops[branch]
                height = box.area.height()
                area = QRectF(left, middle(branch) - height / 2, width, height)
                boxes.append(box._replace(area=area, badge="−" if others else box.badge))
                for one in others:
                    tops[one], top = top, top + bands[one]
                    start = QPointF(area.right(), middle(branch))
                    end = QPointF(area.right() + _ACROSS, middle(one))
                    links.append(Link(start, end, 1 + 5 * self._node(one.node).rows / total))
            left += width + _ACROSS
        self.show_boxes(boxes, links)

    def _unplaced_box(self, branch: Branch) -> Box:
        node = self._node(branch.node)
        dot = None if node.label is None else class_colour(node.label)
        terms = list(node.terms[: 1 + _MOST_TERMS])
        if left_out := len(node.terms) - len(terms):
            terms.append(f"and {counted(left_out, 'smaller term')}")
        lines = [Line(branch.test), Line(node.outcome, MUTED, dot)]
        lines += [Line(term, MUTED) for term in terms]
        shares = [] if node.shares is None or not node.rows else node.shares.tolist()
        bar = [(class_colour(label), share) for label, share in enumerate(shares) if share]
        width = max(
            self._metrics.horizontalAdvance(line.text) + (DOT_WIDTH if line.dot else 0)
            for line in lines
        )
        height = len(lines) * LINE_HEIGHT + PADDING + (BAR_HEIGHT + 1 if bar else 0)
        area = QRectF(0, 0, min(width + 3 * PADDING, _WIDEST), height)
        tip = "\n".join([branch.test, *self._counts(node, shares), *node.terms])
        if node.branches:
            return Box(area, lines, branch.node, tip, PAPER, bar=bar, badge="+")
        return Box(area, lines, None, tip, BLANK, bar=bar)

    def _counts(self, node: Node, shares: list[float]) -> list[str]:
        commonest = sorted(zip(shares, self._classes, strict=False), reverse=True)[:12]
        counts = [f"{name}: {count_text(share * node.rows)}" for share, name in commonest if share]
        return counts or [node.outcome]
