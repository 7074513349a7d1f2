"""A study's tables, which fill in as its sets finish."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.runtime.progress import Progress
from workbench.engine.study.duels import learner_table, learner_titles
from workbench.engine.study.result import FAILED, RUNNING, StudyResult, StudyRow
from workbench.gui.runs.tables import TablesPage
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label
from workbench.report.document import Name, Row, Table, name_of
from workbench.report.views.registry import listed_tables
from workbench.report.views.study_learners import LEARNERS

NOTHING_YET = "No set has finished yet."


class ResultsPage(TablesPage[StudyResult]):
    title = "Results"
    base_chosen = Signal(str)
    """The key of the learner that the others are to be tested against."""

    def build(self, grid: QGridLayout) -> None:
        super().build(grid)
        self.base, self._base_row = DropDown("Base learner", 10), QWidget()
        side_by_side(label("Base"), self.base, on=self._base_row, spacing=8)
        self.controls.addWidget(self._base_row)
        self.base.currentIndexChanged.connect(
            lambda: self.base_chosen.emit(self.base.currentData())
        )
        self.choice.currentIndexChanged.connect(self._show_base)

    def draw(self, found: list[Table]) -> None:
        super().draw(found)
        self._show_base()

    def _show_base(self) -> None:
        wanted = self.choice.currentData() == LEARNERS
        table = learner_table(self.result) if wanted and self.result else None
        self._base_row.setVisible(table is not None)
        if table and self.result and not self.base.view().isVisible():
            titles = learner_titles(self.result.study).items()
            self.base.fill((pair for pair in titles if pair[0] in table.titles), table.base)

    def hint(self, table: Table) -> str:
        return "Double-click a set to open its run." if table.has_means else ""

    def analyse(self, result: StudyResult, progress: Progress) -> list[Table]:
        return [with_unfinished_sets(table, result) for table in listed_tables(result, progress)]


def with_unfinished_sets(table: Table, result: StudyResult) -> Table:
    """In a table by set, each set that has no figures gets a row that says why not."""
    if table.rows and not table.has_means:
        return table
    known = {name_of(row).key for row in table.rows}
    others = [row for row in result.rows if row.name not in known and not row.figures]
    others.sort(key=lambda row: (row.state != FAILED, row.state != RUNNING))
    rows = [*table.rows[:-1], *map(_state_row, others), *table.rows[-1:]]
    return replace(table, rows=rows, strong=len(rows) - 1 if table.has_means else None)


def _state_row(row: StudyRow) -> Row:
    if row.state == FAILED:
        return Name(row.name, row.name, tone="failed"), row.message
    if row.state == RUNNING:
        return Name(row.name, row.name, tone="busy"), "Running…"
    return Name(row.name, row.name, tone="muted"), "Not run yet"
