"""How the Data tab shares out its room."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui.widgets.cards import scrolling
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.theme import GAP

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_NARROW = 1160
_CARDS_WIDTH = 310


class Panes(QSplitter):
    """The columns, the views and some cards. In a narrow window, the cards go below the views."""

    def __init__(self, columns: QWidget, views: QWidget, cards: Sequence[QWidget]) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=GAP)
        self._cards = _split(*cards)
        stacked(views, on=(holder := QWidget()))
        self._right = _split(scrolling(holder), self._cards)
        self.addWidget(columns)
        self.addWidget(self._right)
        self.setStretchFactor(1, 1)
        self._right.setStretchFactor(0, 1)
        self._narrow: bool | None = None

    def minimumSizeHint(self) -> QSize:
        """It has to become narrow before it can rearrange itself."""
        least = super().minimumSizeHint()
        return least if self._narrow else QSize(min(least.width(), _NARROW // 2), least.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (narrow := self.width() < _NARROW) != self._narrow:
            self._narrow = narrow
            self._right.setOrientation(_DOWN if narrow else _ACROSS)
            self._cards.setOrientation(_ACROSS if narrow else _DOWN)
            self._cards.setMinimumWidth(0 if narrow else _CARDS_WIDTH)
            left = 340 if narrow else 385
            self.setSizes([left, self.width() - left - GAP])
            whole = self.height() if narrow else self.width() - left - GAP
            cards = 170 if narrow else 322
            self._right.setSizes([whole - cards - GAP, cards])
            self._cards.setSizes([330, 260] if narrow else [390, 210])
            self.updateGeometry()


def _split(*parts: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
    for part in parts:
        splitter.addWidget(part)
    return splitter
