"""Content that has too little room scrolls, and so is never squeezed or cut off."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

_LEAST = QSize(60, 40)


class Scroller(QScrollArea):
    """It asks for the room that its content would like, and makes do with any."""

    needs_changed = Signal()
    """The content may need more room now, or less."""

    _following = False

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)

    @property
    def least_size(self) -> QSize:
        """With less, it scrolls."""
        return content.minimumSizeHint() if (content := self.widget()) else _LEAST

    def sizeHint(self) -> QSize:
        content = self.widget()
        return content.sizeHint().expandedTo(self.least_size) if content else _LEAST

    def minimumSizeHint(self) -> QSize:
        return _LEAST.boundedTo(self.sizeHint())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Qt answers the content's resize with another, by a least size that may be out of date.

        A header that wraps only beside the scroll bar made that go on until the stack overflowed.
        """
        if event.type() != QEvent.Type.Resize:
            return super().eventFilter(watched, event)
        if self._following:
            return False
        self._following = True
        try:
            return super().eventFilter(watched, event)
        finally:
            self._following = False

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
            self.needs_changed.emit()
        return super().viewportEvent(event)


def scroll_to_top(widget: QWidget) -> None:
    """Shows as much as possible of what lies below it."""
    above = widget.parentWidget()
    while above and not isinstance(above, Scroller):
        above = above.parentWidget()
    if isinstance(above, Scroller) and (content := above.widget()):
        settle_layouts()
        above.verticalScrollBar().setValue(widget.mapTo(content, QPoint()).y())


def settle_layouts() -> None:
    """Does now what Qt would do over the next turns, one level of nested layouts in each."""
    for _ in range(4):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
