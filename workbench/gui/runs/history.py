"""A panel's runs or studies, as a list to choose from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from workbench.engine.evaluation.history import PastRun
from workbench.engine.study.result import PastStudy
from workbench.figures.style import MUTED
from workbench.gui.widgets.buttons import menu_button
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.items import ThemedItems
from workbench.gui.widgets.messages import announce, caption, tooltip
from workbench.gui.widgets.theme import MARGIN, SETTINGS_WIDTH
from workbench.gui.widgets.undo import Change, UndoStack

_ROWS_SHOWN, _ROW_HEIGHT = 3, 22
_LIST_WIDTH = SETTINGS_WIDTH - 3 * MARGIN

W = TypeVar("W", PastRun[Any], PastStudy)


@dataclass(eq=False)
class _Entry(Generic[W]):
    """A line of the list. Runs are frozen, so this is what an undo step can hold on to."""

    run: W


class History(Card, Generic[W]):
    """Oldest first in `runs`, newest first on screen. Hidden until there is a run."""

    selected = Signal()
    """`current` is another run, or None."""
    changed = Signal()
    """A run was added, renamed, replaced or deleted."""
    restore_requested = Signal()

    def __init__(
        self,
        noun: str,
        aside: Callable[[W], str],
        compare: Callable[[list[W]], object] | None = None,
    ) -> None:
        """`noun` is "run" or "study". `aside` gives the words that stand beside a name."""
        super().__init__("History")
        self.undo_stack = UndoStack(self)
        self._entries: list[_Entry[W]] = []
        self._current: _Entry[W] | None = None
        self._noun, self._numbered = noun, 0
        self._aside: Callable[[W], str] = aside
        self._compare: Callable[[list[W]], object] | None = compare
        self.elsewhere: Callable[[], list[tuple[str, W]]] = list
        """The runs of another panel that can be compared with these, each with its name."""
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu_button = menu_button(f"This {noun}", self.menu)
        self.header.addWidget(self.menu_button)
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setItemDelegate(ThemedItems(self.list))
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("History")
        self.list.setStyleSheet(
            f"QTreeView {{ border: none; }} QTreeView::item {{ height: {_ROW_HEIGHT}px; }}"
        )
        # Always the same, so that the Run button above it stays under the pointer.
        self.list.setFixedHeight(_ROWS_SHOWN * _ROW_HEIGHT + 2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.setSpacing(2)
        self.body.setContentsMargins(MARGIN, 6, MARGIN, 6)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda point: self.menu.popup(self.list.mapToGlobal(point)) if self.current else None
        )
        self.list.itemSelectionChanged.connect(self._follow_list)
        self.list.itemDoubleClicked.connect(self._rename)
        self.list.itemChanged.connect(self._take_name)
        self.body.addWidget(self.list)
        self.hide()

    @property
    def runs(self) -> list[W]:
        return [entry.run for entry in self._entries]

    @property
    def current(self) -> W | None:
        return self._current.run if self._current else None

    def set_runs(self, runs: Sequence[W], current: W | None) -> None:
        """Starts afresh, with nothing to undo."""
        self.undo_stack.clear()
        self._entries = [_Entry(run) for run in runs]
        self._show_change(self._entry_of(current))

    def add(self, run: W, instead_of: W | None = None) -> None:
        """Adds a run that was made. That is no edit, so Undo never takes it away."""
        self._entries = [entry for entry in self._entries if entry.run is not instead_of]
        self._entries.append(_Entry(run))
        self._show_change(self._entries[-1])

    def add_variant(self, run: W, text: str, gesture: object = None) -> None:
        """Adds an edited copy of the current run, in a step that Undo calls `text`."""
        exchange = partial(self._place, _Entry(run), self._current)
        self.undo_stack.make(Change(text, exchange, len(self._entries), gesture))

    def edit(self, text: str, gesture: object = None, **fields: object) -> None:
        """Changes these fields of the current run, in a step that Undo calls `text`."""
        assert self._current
        self.undo_stack.make(Change(text, partial(self._exchange, self._current), fields, gesture))

    def next_name(self) -> str:
        """The first numbered name that has not been given out, and that no run has."""
        taken = {run.name for run in self.runs}
        while True:
            self._numbered += 1
            if (name := f"{self._noun.capitalize()} {self._numbered}") not in taken:
                return name

    def update_current(self, run: W) -> None:
        """Replaces it with no signal, as a running study changes many times a second."""
        assert self._current
        self._current.run = run

    def select(self, current: W | None) -> None:
        self._select(self._entry_of(current))

    def _entry_of(self, run: W | None) -> _Entry[W] | None:
        return next((entry for entry in self._entries if entry.run is run), None)

    def _exchange(self, entry: _Entry[W], fields: dict[str, Any]) -> dict[str, Any]:
        earlier = {name: getattr(entry.run, name) for name in fields}
        entry.run = replace(entry.run, **fields)
        self._show_change(entry)
        return earlier

    def _place(
        self, entry: _Entry[W], otherwise: _Entry[W] | None, position: int | None
    ) -> int | None:
        """Lists the entry at that position, or with None takes it out. Returns where it was.

        `otherwise` is shown in its place.
        """
        earlier = self._entries.index(entry) if entry in self._entries else None
        self._entries = [other for other in self._entries if other is not entry]
        if position is not None:
            self._entries.insert(position, entry)
            self._show_change(entry)
        elif otherwise in self._entries:
            self._show_change(otherwise)
        else:
            self._show_change(self._entries[-1] if self._entries else None)
        return earlier

    def _show_change(self, current: _Entry[W] | None) -> None:
        self._select(current)
        self.changed.emit()

    def _select(self, current: _Entry[W] | None) -> None:
        self._current = current
        self.list.blockSignals(True)
        self.list.clear()
        for entry in reversed(self._entries):
            item = self._item(entry.run)
            self.list.addTopLevelItem(item)
            if entry is current:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        names, asides = map(self.list.sizeHintForColumn, (0, 1))
        self.list.setColumnWidth(1, min(asides, max(_LIST_WIDTH - names, _LIST_WIDTH // 2)))
        self.setVisible(bool(self.runs))
        self._announce()

    def _item(self, run: W) -> QTreeWidgetItem:
        item = QTreeWidgetItem([run.name, self._aside(run)])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setForeground(1, QColor(MUTED))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        about = f"{run.name}\n{item.text(1)}\n{datetime.fromtimestamp(run.time):%d %b, %H:%M}"
        for column in (0, 1):
            item.setToolTip(column, tooltip(about))
        return item

    def _entry_at(self, item: QTreeWidgetItem) -> _Entry[W]:
        return self._entries[-1 - self.list.indexOfTopLevelItem(item)]

    def _follow_list(self) -> None:
        if items := self.list.selectedItems():
            self._current = self._entry_at(items[0])
            self._announce()

    def _announce(self) -> None:
        allow(self.menu_button, self.current, f"Click a {self._noun} in the list first.")
        self.selected.emit()

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction("Rename", self._rename)
        self.menu.addAction("Restore its settings", self.restore_requested.emit)
        if self._compare:
            others = self.menu.addMenu("Compare with")
            allow(
                others.menuAction(), self.runs[1:] or self.elsewhere(), "There is no other run yet."
            )
            for run in reversed(self.runs):
                if run is not self.current:
                    pair = [one for one in self.runs if one in (self.current, run)]
                    others.addAction(caption(run.name), partial(self._compare, pair))
            for name, run in reversed(self.elsewhere() if self.current else []):
                pair = [one for one in (self.current, run) if one]
                others.addAction(caption(name), partial(self._compare, pair))
        self.menu.addSeparator()
        self.menu.addAction("Delete", self._delete)

    def _rename(self) -> None:
        if item := self.list.currentItem():
            self.list.editItem(item, 0)

    def _take_name(self, item: QTreeWidgetItem) -> None:
        entry = self._entry_at(item)
        name = item.text(0).strip() or entry.run.name

        def rename() -> None:
            if name == entry.run.name:
                self._select(self._current)
            else:
                exchange = partial(self._exchange, entry)
                self.undo_stack.make(Change(f"Rename {entry.run.name}", exchange, {"name": name}))

        # That fills the list anew, which must wait until Qt has finished with the item.
        QTimer.singleShot(0, self, rename)

    def _delete(self) -> None:
        assert self._current
        name, exchange = self._current.run.name, partial(self._place, self._current, None)
        self.undo_stack.make(Change(f"Delete {name}", exchange, None))
        announce(self, f"{name} was deleted. Undo brings it back.")
