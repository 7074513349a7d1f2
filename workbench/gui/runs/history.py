"""A panel's runs or studies, as a list to choose from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from workbench.engine.evaluation.history import PastRun
from workbench.engine.study.result import PastStudy
from workbench.figures.style import MUTED
from workbench.gui.widgets.buttons import menu_button
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.items import ThemedItems
from workbench.gui.widgets.messages import caption, tooltip

_MOST_SHOWN = 4


W = TypeVar("W", PastRun[Any], PastStudy)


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
        self.runs: list[W] = []
        self.current: W | None = None
        self._noun, self._numbered = noun, 0
        self._aside: Callable[[W], str] = aside
        self._compare: Callable[[list[W]], object] | None = compare
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu_button = menu_button(f"This {noun}", self.menu)
        self.header.addWidget(self.menu_button)
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setItemDelegate(ThemedItems(self.list))
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("History")
        self.list.setStyleSheet("QTreeView { border: none; } QTreeView::item { height: 22px; }")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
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

    def set_runs(self, runs: Sequence[W], current: W | None) -> None:
        self.runs = list(runs)
        self.select(current)
        self.changed.emit()

    def next_name(self) -> str:
        """The first numbered name that has not been given out, and that no run has."""
        taken = {run.name for run in self.runs}
        while True:
            self._numbered += 1
            if (name := f"{self._noun.capitalize()} {self._numbered}") not in taken:
                return name

    def update_current(self, run: W) -> None:
        """Replaces it with no signal, as a running study changes many times a second."""
        self.runs = [run if other is self.current else other for other in self.runs]
        self.current = run

    def select(self, current: W | None) -> None:
        self.current = current
        self.list.blockSignals(True)
        self.list.clear()
        for run in reversed(self.runs):
            item = self._item(run)
            self.list.addTopLevelItem(item)
            if run is current:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        self.list.setFixedHeight(22 * min(len(self.runs), _MOST_SHOWN) + 2)
        self.setVisible(bool(self.runs))
        self._announce()

    def _item(self, run: W) -> QTreeWidgetItem:
        item = QTreeWidgetItem([run.name, self._aside(run)])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setForeground(1, QColor(MUTED))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        about = f"{run.name}\n{datetime.fromtimestamp(run.time):%d %b, %H:%M}"
        for column in (0, 1):
            item.setToolTip(column, tooltip(about))
        return item

    def _position(self, item: QTreeWidgetItem) -> int:
        return len(self.runs) - 1 - self.list.indexOfTopLevelItem(item)

    def _follow_list(self) -> None:
        if items := self.list.selectedItems():
            self.current = self.runs[self._position(items[0])]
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
            allow(others.menuAction(), self.runs[1:], "There is no other run yet.")
            for run in reversed(self.runs):
                if run is not self.current:
                    pair = [one for one in self.runs if one in (self.current, run)]
                    others.addAction(caption(run.name), partial(self._compare, pair))
        self.menu.addSeparator()
        self.menu.addAction("Delete", self._delete)

    def _rename(self) -> None:
        if item := self.list.currentItem():
            self.list.editItem(item, 0)

    def _take_name(self, item: QTreeWidgetItem) -> None:
        position = self._position(item)
        run = self.runs[position]
        if name := item.text(0).strip():
            self.runs[position] = replace(run, name=name)
            self.current = self.runs[position] if run is self.current else self.current
            self.changed.emit()
        else:
            item.setText(0, run.name)

    def _delete(self) -> None:
        kept = [run for run in self.runs if run is not self.current]
        self.set_runs(kept, kept[-1] if kept else None)
