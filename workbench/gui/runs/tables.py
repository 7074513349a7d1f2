"""The page that offers every table of a result which has no page of its own."""

from typing import TypeVar

from PySide6.QtWidgets import QGridLayout

from workbench.engine.evaluation.result import RunResult
from workbench.engine.runtime.progress import Progress
from workbench.gui.runs.chooser import CHOOSING
from workbench.gui.runs.page import Page
from workbench.gui.widgets.cards import TableCard
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import side_by_side
from workbench.report.document import Table, name_of
from workbench.report.views.registry import Result, listed_tables

R = TypeVar("R", bound=Result)


class TablesPage(Page[R, list[Table]]):
    def build(self, grid: QGridLayout) -> None:
        self.choice = DropDown("Table shown", 14)
        self.choice.currentIndexChanged.connect(self._show_chosen)
        self.view = TableCard()
        self.controls = side_by_side(spacing=8)
        """Further ones, beside the list or below it."""
        self.view.body.insertWidget(0, Flow(self.choice, self.controls, spacing=8, apart=True))
        self.table = self.leaderboard(self.view.table)
        self._offered: list[tuple[str, str]] = []
        grid.addWidget(self.view)

    def analyse(self, result: R, progress: Progress) -> list[Table]:
        return listed_tables(result, progress)

    def draw(self, found: list[Table]) -> None:
        self._tables = found
        if self._offered != (offered := [(table.name, table.title) for table in found]):
            self._offered = offered
            self.choice.fill(offered, self.choice.currentData())
        self.choice.setVisible(len(found) > 1)
        self.view.title.setVisible(len(found) == 1)
        self._show_chosen()

    def hint(self, table: Table) -> str:
        """Says what can be done with that table here."""
        if isinstance(self.result, RunResult) and table.rows:
            return CHOOSING if self.result.has_entrant(name_of(table.rows[0]).key) else ""
        return ""

    def _show_chosen(self) -> None:
        table = self._tables[self.choice.currentIndex()]
        self.view.show_table(table, self.hint(table))
        self.mark_leaderboards()
