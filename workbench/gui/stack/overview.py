"""The first sub-tab, which fills in during a run: who errs how much, and how differently."""

from functools import cached_property
from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import kappa_errors
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.chooser import CHOOSING
from workbench.gui.runs.errors import open_rows
from workbench.gui.runs.layers import LayersView
from workbench.gui.runs.page import Page, stretch_columns
from workbench.gui.stack.diversity import WEAKLY, KappaErrorCard, MeasuresCard, PairCard, PairsCard
from workbench.gui.stack.error_pair import ErrorPairCard
from workbench.gui.widgets.cards import TableCard
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Table
from workbench.report.views import stacking
from workbench.report.views.diversity import SPLIT
from workbench.report.views.intervals import intervals
from workbench.report.views.scores import standings

_LAYERS_HEIGHT = 220
_ADVICE = {
    Task.CLASSIFICATION: WEAKLY,
    Task.REGRESSION: f"{SPLIT} To see whether a member helps, use What if.",
}


class _Found(NamedTuple):
    scores: Table
    gain: str
    kappa_errors: tuple[Floats, Floats] | None
    """Only classes have them."""
    summary: Table | None
    """Every score of a learner alone, which has no diversity to show."""


class OverviewPage(Page[StackResult, _Found]):
    title = "Overview"

    def __init__(self, jobs: JobRunner, layers: LayersView) -> None:
        super().__init__(jobs)
        self._layers = layers
        layers.setParent(self)
        layers.hide()
        layers.offered.connect(layers.setVisible)
        layers.plot.setMinimumHeight(_LAYERS_HEIGHT)

    def build(self, grid: QGridLayout) -> None:
        self.table = self.leaderboard(ResultTable(row_height=25, whole=True))
        self.summary = TableCard(whole=True)
        self.gain, self.progress = label(wrap=True), label(look="muted", wrap=True)
        self.gain.setToolTip(tooltip(stacking.GAIN))
        self.pairs, self.measures = PairsCard(), MeasuresCard()
        self.kappa_error, self._diversity = KappaErrorCard(), QWidget()
        self.pair = PairCard(self.kappa_error.plot)
        self.pairs.heat_map.clicked.connect(self._open_pair)
        parts = self.table, self.gain, self.progress, self._layers, self.summary
        stacked(*parts, None, on=(scores := QWidget()))
        stacked((self.pairs, 1), self.measures, on=self._diversity)
        self.advice, self._error_box = label(wrap=True), QWidget()
        self._details = self.advice, self.kappa_error, self.pair, self._error_box
        grid.addWidget(scores, 0, 0)
        grid.addWidget(self._diversity, 0, 1)
        grid.addWidget(self.advice, 1, 0, 1, 2)
        grid.addWidget(self.kappa_error, 2, 0)
        grid.addWidget(self.pair, 2, 1)
        grid.addWidget(self._error_box, 3, 0, 1, 2)
        grid.setRowStretch(0, 1)
        stretch_columns(grid, 4, 3)

    @cached_property
    def error_pair(self) -> ErrorPairCard:
        """It is slow to make, and only a continuous target needs it."""
        stacked(card := ErrorPairCard(self.jobs), on=self._error_box)
        card.plot.clicked.connect(self._open_rows)
        return card

    def analyse(self, result: StackResult, progress: Progress) -> _Found:
        standings(result, progress)
        summary = None if result.runs[1:] else intervals(result)
        gain, members = stacking.gain(result), [one.predictions for one in result.members.scores]
        scores = stacking.scores(result, level_1=False).only(0, 1, 2)
        kappas = kappa_errors(members) if result.task is Task.CLASSIFICATION else None
        return _Found(scores.dotted(), gain.text if gain else "", kappas, summary)

    def draw(self, found: _Found) -> None:
        result = self.result
        assert result
        self.table.show_table(found.scores)
        self.mark_leaderboards()
        self._show_gain(found.gain)
        folds = result.members.folds
        tested = "1 split" if folds == 1 else f"{folds} folds"
        hint = "" if result.alone else f" {CHOOSING}"
        self.progress.setText(f"{tested} tested in {result.seconds:.1f} s.{hint}")
        shown: tuple[QWidget, ...] = ()
        if (several := len(result.runs) > 1) and found.kappa_errors:
            self.pair.show_pairs(result, found.kappa_errors)
            shown = self.advice, self.kappa_error, self.pair
        elif several:
            self.error_pair.show_pairs(result)
            shown = self.advice, self._error_box
        self.advice.setText(_ADVICE[result.task])
        for part in self._details:
            part.setVisible(part in shown)
        if found.summary:
            self.summary.show_table(found.summary)
        self.summary.setVisible(not several)

    def show_members(self, settings: StackSettings, members: MemberResults | None) -> None:
        """Shows what is known before the stack is scored. The rest stays blank."""
        self.show_content()
        self.table.show_table(stacking.scores_so_far(settings, members).dotted())
        self._show_gain("")
        done = f"{members.folds_done} of {members.folds} folds tested" if members else ""
        self.progress.setText(done)
        learners = [score.learner for score in members.scores] if members else settings.members
        diversity = members.diversity if members else None
        self.pairs.show_diversity(settings.task, [learner.label for learner in learners], diversity)
        self.measures.show_diversity(settings.task, diversity)
        self._diversity.setVisible(len(learners) > 1)
        if self.result is None:
            for part in (*self._details, self.summary):
                part.hide()

    def _show_gain(self, words: str) -> None:
        self.gain.setText(words)
        self.gain.setVisible(bool(words))

    def _open_pair(self, first: int, second: int) -> None:
        if self.pair.isVisible():
            self.pair.select(first, second)
            self._scroll_to(self.pair.counts)
        elif self._error_box.isVisible():
            self.error_pair.select(first, second)
            self._scroll_to(self._error_box)

    def _open_rows(self, rows: Ints) -> None:
        if self.result:
            open_rows(self, self.result.main, rows)

    def _scroll_to(self, part: QWidget) -> None:
        for area in self.findChildren(QScrollArea):
            area.ensureWidgetVisible(part)
