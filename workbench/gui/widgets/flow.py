"""A row of controls that goes on in a further line when it has too little room."""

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
        return [group for group in self._groups if group.isVisibleTo(self)]

    def _arrange(self) -> int:
        """Returns the height that the lines take."""
        lines: list[list[tuple[QWidget, int, int]]] = []
        left = 0
        for group in self._shown():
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


def _as_widget(group: QWidget | QLayout) -> QWidget:
    if isinstance(group, QWidget):
        return group
    (holder := QWidget()).setLayout(group)
    return holder
