"""A tab that offers several views of the table, and works out only the one that is chosen."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui.data.shown import Shown
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label


class _Page(Protocol):
    def show_table(self, shown: Shown) -> None: ...


class Offer(NamedTuple):
    title: str
    page: Callable[[], _Page]
    """Pages are slow to make, so this is not called until the view is chosen."""
    suits: Callable[[Shown], object] = lambda _: True
    coloured: bool = True
    """Whether it needs the key to the classes' colours."""


class ViewChoice(QWidget):
    """It opens on the first view that suits the table, until the user chooses one."""

    changed = Signal()

    def __init__(self, name: str, *offers: Offer) -> None:
        super().__init__()
        self._offers = offers
        self._shown: Shown | None = None
        self._filled: set[int] = set()
        self._wanted: int | None = None
        self.choice = DropDown(name, 24)
        self.choice.activated.connect(self._choose)
        self._pages = QStackedWidget()
        stacked(side_by_side(label("Show"), self.choice, None), (self._pages, 1), on=self)

    @property
    def current(self) -> Offer:
        return self._offers[self.choice.currentData() or 0]

    def show_table(self, shown: Shown) -> None:
        self._shown, self._filled = shown, set()
        titles = [(at, offer.title) for at, offer in enumerate(self._offers) if offer.suits(shown)]
        self.choice.fill(titles, self._wanted)
        self._show_chosen()

    def forget_choice(self) -> None:
        self._wanted = None

    def _choose(self) -> None:
        self._wanted = self.choice.currentData()
        self._show_chosen()

    def _show_chosen(self) -> None:
        assert self._shown
        page, position = self.current.page(), self.choice.currentData()
        assert isinstance(page, QWidget)
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        if position not in self._filled:
            self._filled.add(position)
            page.show_table(self._shown)
        self.changed.emit()
