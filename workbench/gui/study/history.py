"""The window's studies, to choose one from."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton

from workbench.engine.study.result import PastStudy
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.theme import styled
from workbench.report.studies import study_title


class StudyHistory(Card):
    """Oldest first in `studies`, newest first on screen. Hidden until there is one."""

    changed = Signal()
    """A study was added, renamed, replaced or deleted."""
    selected = Signal()
    restore_requested = Signal()

    def __init__(self) -> None:
        super().__init__("History")
        self.studies: list[PastStudy] = []
        self.menu = QMenu(self)
        self.menu.addAction("Rename…", self._ask_for_name)
        self.menu.addAction("Restore its files and settings", self.restore_requested.emit)
        self.menu.addSeparator()
        self.menu.addAction("Delete", self._delete)
        self.menu_button = styled(QPushButton("This study"), "menu")
        self.menu_button.setMenu(self.menu)
        self.header.addWidget(self.menu_button)
        self.list = DropDown("History of studies")
        self.list.currentIndexChanged.connect(self.selected)
        self.body.addWidget(self.list)
        self.hide()

    @property
    def current(self) -> PastStudy | None:
        return self.studies[self.list.currentData()] if self.studies else None

    def set_studies(self, studies: Sequence[PastStudy], current: int = -1) -> None:
        self.studies = list(studies)
        titles = list(enumerate(map(study_title, studies)))
        self.list.fill(reversed(titles), current)
        self.setVisible(bool(studies))
        self.selected.emit()
        self.changed.emit()

    def update_current(self, study: PastStudy) -> None:
        """With no signal: a running study changes many times a second."""
        self.studies[self.list.currentData()] = study

    def replace_current(self, study: PastStudy) -> None:
        self.update_current(study)
        self.set_studies(self.studies, self.list.currentData())

    def _ask_for_name(self) -> None:
        assert self.current
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename the study")
        dialog.setLabelText("Name")
        dialog.setTextValue(self.current.name)
        dialog.textValueSelected.connect(self._rename)
        dialog.open()

    def _rename(self, name: str) -> None:
        if self.current and name.strip():
            self.replace_current(replace(self.current, name=name.strip()))

    def _delete(self) -> None:
        self.set_studies([study for study in self.studies if study is not self.current])
