"""Tabs that all stay in sight in a narrow window."""

from typing import cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTabWidget, QWidget

_GAP = 10
_SPARE = QSize(18, 0)


class ElasticTabBar(QTabBar):
    """The room around each title gives way before any tab goes out of sight."""

    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index) + _SPARE

    def minimumTabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index)


class Tabs(QTabWidget):
    """Where a corner widget would push tabs out of sight, it moves to a line below them."""

    _control: QWidget | None = None

    def __init__(self) -> None:
        super().__init__()
        self.setTabBar(ElasticTabBar(expanding=False))

    def setCornerWidget(self, control: QWidget, /, corner: Qt.Corner | None = None) -> None:
        self._control = control
        control.setParent(self)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._place_control()
        return handled

    def _place_control(self) -> None:
        if not (control := self._control):
            return
        own = Qt.FindChildOption.FindDirectChildrenOnly
        pages = cast(QStackedWidget, self.findChild(QStackedWidget, options=own))
        bar, size = self.tabBar().sizeHint(), control.sizeHint().boundedTo(self.size())
        below = bar.width() + _GAP + size.width() > self.width()
        if below:  # It starts above the pages, since the Tab key goes by place.
            control.setGeometry(0, pages.y() - 1, size.width(), size.height() + _GAP)
        else:
            control.setGeometry(self.width() - size.width(), 0, size.width(), bar.height())
        control.raise_()
        taken = size.height() + _GAP - 1 if below and not control.isHidden() else 0
        pages.setContentsMargins(0, taken, 0, 0)
