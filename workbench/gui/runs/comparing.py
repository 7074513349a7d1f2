"""The Scores page with its Compare menu: any two models, or plain logistic regression."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QMenu

from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.pairs import ASKED, asked, plain_entrant, predict_plain
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.explaining.run_odds import odds_of_run
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.runs.history import History
from workbench.gui.runs.page import Analysis
from workbench.gui.runs.pairs import PairChoice
from workbench.gui.runs.scores import ScoresPage
from workbench.gui.widgets.buttons import menu_button
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import Notice, tooltip
from workbench.report.document import Table
from workbench.report.odds_ratios import ODDS_RATIOS
from workbench.report.views.pairs import PAIR, chosen_pair, table_of_pair

_ABOUT_PLAIN = (
    "Fits plain logistic regression on this run's own splits, and keeps it for the report. The "
    "run's model does not change."
)


class ComparingPage(ScoresPage):
    def __init__(self, jobs: JobRunner, history: History[PastRun[Any]]) -> None:
        super().__init__(jobs, history)
        self._testing = Latest(jobs, "Testing plain logistic regression")
        self._pairing = Latest(jobs)

    def build(self, grid: QGridLayout) -> None:
        super().build(grid)
        menu = QMenu(self, toolTipsVisible=True)
        menu.addAction("Any two models", lambda: self._turn_to(PAIR))
        self._against = menu.addAction(
            "Against plain logistic regression", lambda: self._with_plain(PAIR)
        )
        odds = menu.addAction("Odds ratios", lambda: self._with_plain(ODDS_RATIOS))
        self._for_classes = self._against, odds
        for action in self._for_classes:
            action.setToolTip(tooltip(_ABOUT_PLAIN))
        self.compare_button = menu_button("Compare", menu)
        self.pair, self.failure = PairChoice(), Notice()
        self.controls.addWidget(self.compare_button)
        self.view.body.insertWidget(2, self.failure)
        self.view.body.insertWidget(3, self.pair)
        self.pair.changed.connect(self._choose_pair)

    def analysis(self) -> Analysis[RunResult, list[Table]]:
        self._pairing.stop()
        return partial(_with_pair, super().analysis())

    def draw(self, found: list[Table]) -> None:
        assert self.result
        self.pair.offer([self.result] * 2, chosen_pair(self.result))
        for action in self._for_classes:
            action.setVisible(self.result.task is Task.CLASSIFICATION)
        plain = plain_entrant(self.result)
        alone = plain and plain.identity == self.result.main.identity
        allow(self._against, not alone, "This run is plain logistic regression.")
        super().draw(found)

    def _show_chosen(self) -> None:
        super()._show_chosen()
        self.pair.setVisible(self.choice.currentData() == PAIR)
        self.failure.clear()

    def _turn_to(self, table: str) -> None:
        self._wanted = table
        self._turn_to_wanted()

    def _choose_pair(self) -> None:
        result = self.result
        assert result
        self._ask(result, self.pair.chosen)

        def take(table: Table) -> None:
            if self.result is result:
                self.draw([table if one.name == PAIR else one for one in self._tables])

        self._pairing.start(partial(table_of_pair, result), take)

    def _ask(self, result: RunResult, pair: Sequence[Entrant]) -> None:
        ASKED[result.plan] = replace(asked(result), pair=tuple(one.identity for one in pair))
        self._history.changed.emit()  # A project keeps it.

    def _with_plain(self, table: str) -> None:
        """Turns to that table, once plain logistic regression has been tested."""
        result, model = self.result, self.entrant
        assert result

        def show(predictions: Predictions | None = None) -> None:
            if predictions:
                ASKED[result.plan] = replace(asked(result), plain=predictions)
                self._history.changed.emit()
            if table == PAIR and (plain := plain_entrant(result)):
                self._ask(result, (result.main if model.key == plain.key else model, plain))
            if self.result and self.result.plan is result.plan:
                self._wanted = table
                self.redraw()

        def fail(error: UserError) -> None:
            self.failure.say(str(error), "error")

        if plain_entrant(result):
            show()
        else:
            self._testing.start(partial(predict_plain, result), show, fail)


def _with_pair(
    tables_of: Analysis[RunResult, list[Table]], result: RunResult, progress: Progress
) -> list[Table] | str:
    if plain_entrant(result):
        odds_of_run(result, progress)  # Here Stop is heard. The view then finds it done.
    tables = tables_of(result, progress)
    return tables if isinstance(tables, str) else [*tables, table_of_pair(result, progress)]
