"""A run's tables for the chosen model, with the scores by the subgroups that the user asks for."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout

from workbench.engine.data.wording import listed
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.subgroups import subgroup_columns
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.history import History
from workbench.gui.runs.page import Analysis, EntrantPage
from workbench.gui.runs.tables import TablesPage
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.messages import tooltip
from workbench.report.document import Table
from workbench.report.views.registry import listed_tables
from workbench.report.views.subgroups import subgroup_tables, table_name

_INVITATION = "Subgroups by…"
_ABOUT = "Adds the scores by a column, such as sex or site, to this list and to the run's report."


class ScoresPage(TablesPage[RunResult], EntrantPage[RunResult, list[Table]]):
    title = "Scores"

    def __init__(self, jobs: JobRunner, history: History[PastRun[Any]]) -> None:
        super().__init__(jobs)
        self._history = history
        self._columns: tuple[str, ...] = ()
        """Those of the subgroups that were last worked out."""
        self._wanted = ""
        """The name of a table to turn to, once it is there."""
        history.changed.connect(self._follow_run)

    def build(self, grid: QGridLayout) -> None:
        super().build(grid)
        self.subgroups = NameChoice("Subgroups by")
        self.subgroups.setToolTip(tooltip(_ABOUT))
        self.subgroups.activated.connect(self._add)
        self.remove_button = push_button("Remove", self._remove)
        self.remove_button.setToolTip("Takes these subgroups out of the list and the report.")
        self.controls.addWidget(self.remove_button)
        self.controls.addWidget(self.subgroups)
        self._plan: object = None

    def analysis(self) -> Analysis[RunResult, list[Table]]:
        assert self.result
        if self.result.plan is not self._plan:
            self._plan = self.result.plan
            self.subgroups.offer([_INVITATION, *subgroup_columns(self.result)], _INVITATION)
        self._columns = self._run_columns()
        return partial(_tables, self.entrant, self._columns)

    def draw(self, found: list[Table]) -> None:
        super().draw(found)
        self._turn_to_wanted()

    def _show_chosen(self) -> None:
        super()._show_chosen()
        self.remove_button.setVisible(self.choice.currentData() in map(table_name, self._columns))

    def _run_columns(self) -> tuple[str, ...]:
        run = self._history.current
        return run.subgroups if run and run.result is self.result else ()

    def _follow_run(self) -> None:
        """Subgroups belong to the run and not to its result, so a change brings no new result."""
        if self._run_columns() != self._columns:
            self.redraw()

    def _add(self, place: int) -> None:
        column, columns = self.subgroups.itemText(place), self._run_columns()
        self.subgroups.setCurrentIndex(0)
        if place:
            self._wanted = table_name(column)
            if column not in columns:
                self._change(f"Add subgroups by {listed([column])}", (*columns, column))
            self._turn_to_wanted()

    def _remove(self) -> None:
        [column] = (one for one in self._columns if table_name(one) == self.choice.currentData())
        others = tuple(one for one in self._run_columns() if one != column)
        self.remove_button.hide()
        self._change(f"Remove subgroups by {listed([column])}", others)

    def _change(self, text: str, columns: tuple[str, ...]) -> None:
        assert self._history.current
        self._history.edit(f"{text} in {self._history.current.name}", subgroups=columns)

    def _turn_to_wanted(self) -> None:
        if (place := self.choice.findData(self._wanted)) >= 0:
            self._wanted = ""
            self.choice.setCurrentIndex(place)


def _tables(
    model: Entrant, columns: tuple[str, ...], result: RunResult, progress: Progress
) -> list[Table]:
    return listed_tables(result, progress, model) + subgroup_tables(
        result, columns, progress, model
    )
