"""Rows that go on in a further line when they have too little room."""

from math import ceil

from PySide6.QtCore import QEvent, QRect, QSize
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

_BETWEEN_LINES = 6


class Flow(QWidget):
    def __init__(self, *groups: QWidget | QLayout, spacing: int = 16, apart: bool = False) -> None:
        """A group stays on one line. If `apart`, the last on a line goes to its right."""
        super().__init__()
        self._spacing, self._apart, self._height = spacing, apart, 0
        self._groups = [_as_widget(group) for group in groups]
        for group in self._groups:
            group.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        wishes = [group.sizeHint() for group in self._shown()]
        width = sum(wish.width() + self._spacing for wish in wishes) - self._spacing
        return QSize(max(width, 0), self._height or max((w.height() for w in wishes), default=0))

    def minimumSizeHint(self) -> QSize:
        widest = max((group.minimumSizeHint().width() for group in self._shown()), default=0)
        return QSize(widest, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            earlier, self._height = self._height, self._arrange()
            if earlier != self._height or event.type() == QEvent.Type.LayoutRequest:
                self.updateGeometry()
        return super().event(event)

    def _shown(self) -> list[QWidget]:
        return [
            group
            for group in self._groups
            if group.isVisibleTo(self) and group.sizeHint().width() > 0
        ]

    def _arrange(self) -> int:
        """Returns the height that the lines take."""
        lines: list[list[tuple[QWidget, int, int]]] = []
        left, shown = 0, self._shown()
        for empty in set(self._groups) - set(shown):
            empty.resize(0, 0)  # or it would catch the clicks on what lies below it
        for group in shown:
            width = min(group.sizeHint().width(), self.width())
            if not lines or left + width > self.width():
                lines.append([])
                left = 0
            lines[-1].append((group, left, width))
            left += width + self._spacing
        top = 0
        for line in lines:
            height = max(group.sizeHint().height() for group, _, _ in line)
            for group, left, width in line:
                at_right = self._apart and left and group is line[-1][0]
                group.setGeometry(
                    QRect(self.width() - width if at_right else left, top, width, height)
                )
            top += height + _BETWEEN_LINES
        return max(top - _BETWEEN_LINES, 0)


class Tiles(QWidget):
    """Plots of one size, with as many in each line as fit."""

    def __init__(self, count: int, least: QSize) -> None:
        """It keeps room for `count`, so that none moves while the others are added."""
        super().__init__()
        self._count, self._least = count, least
        self._tiles: list[QWidget] = []

    def add(self, tile: QWidget) -> None:
        tile.setParent(self)
        self._tiles.append(tile)
        self._arrange()
        tile.show()

    def minimumSizeHint(self) -> QSize:
        return self._least

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _arrange(self) -> None:
        lines = ceil(self._count / max(self.width() // self._least.width(), 1))
        across = ceil(self._count / lines)
        self.setMinimumHeight(lines * self._least.height())
        width, height = self.width() // across, self.height() // lines
        for place, tile in enumerate(self._tiles):
            tile.setGeometry(place % across * width, place // across * height, width, height)


def _as_widget(group: QWidget | QLayout) -> QWidget:
    if isinstance(group, QWidget):
        return group
    (holder := QWidget()).setLayout(group)
    return holder
