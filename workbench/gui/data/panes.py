"""How the Data tab shares out its room."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.theme import GAP

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_NARROW = 1160
_CARDS_WIDTH = 310


class SideCard(Card):
    """A card whose content scrolls if it gets less height than it needs."""

    needs_changed = Signal()

    def needed_height(self) -> int:
        """For all of its content, at its present width."""
        raise NotImplementedError


class _Cards(QSplitter):
    """One above the other, two cards share the height by need, until the user drags the handle."""

    def __init__(self, upper: SideCard, lower: SideCard) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=GAP)
        self._upper, self._lower, self._dragged = upper, lower, False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._share)
        self.splitterMoved.connect(self._leave_to_user)
        for card in (upper, lower):
            self.addWidget(card)
            card.needs_changed.connect(self._soon.start)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._soon.start()

    def _leave_to_user(self) -> None:
        self._dragged = self._dragged or self.orientation() is _DOWN

    def _share(self) -> None:
        """Each may claim half, and whatever the other leaves. What neither needs is split."""
        if self.orientation() is _DOWN and not self._dragged:
            whole = self.height() - GAP
            upper, lower = self._upper.needed_height(), self._lower.needed_height()
            spare = max(whole - upper - lower, 0)
            upper = min(upper + spare // 2, max(whole // 2, whole - lower))
            self.setSizes([upper, whole - upper])


class Panes(QSplitter):
    """The columns, the views and some cards. In a narrow window, the cards go below the views."""

    def __init__(self, columns: QWidget, views: QWidget, cards: Sequence[SideCard]) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=GAP)
        self._cards = _Cards(*cards)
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
            self._cards.setSizes([330, 260])
            self.updateGeometry()


def _split(*parts: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
    for part in parts:
        splitter.addWidget(part)
    return splitter
