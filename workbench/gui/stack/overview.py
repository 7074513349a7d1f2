"""The first sub-tab, which fills in during a run: who is right how often, and how differently."""

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.runs.page import Page, stretch_columns
from workbench.gui.stack.diversity import MeasuresCard, PairsCard
from workbench.gui.widgets.cards import scrolling
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Table
from workbench.report.views import stacking
from workbench.report.views.scores import standings, with_bars


class OverviewPage(Page[StackResult, tuple[Table, str]]):
    """It emits `opened` with a pair of members that was clicked."""

    title = "Overview"

    def build(self, grid: QGridLayout) -> None:
        self.table = ResultTable(row_height=25)
        self.gain, self.progress = label(wrap=True), label(look="muted")
        self.gain.setToolTip(tooltip(stacking.GAIN))
        self.pairs, self.measures = PairsCard(), MeasuresCard()
        self.pairs.heat_map.clicked.connect(lambda *pair: self.opened.emit(pair))
        scores = stacked((self.table, 1), self.gain, self.progress)
        grid.addLayout(scores, 0, 0)
        # In a low window this side scrolls, so that the heat map keeps all its rows.
        stacked((self.pairs, 1), self.measures, on=(diversity := QWidget()))
        grid.addWidget(scrolling(diversity), 0, 1)
        stretch_columns(grid, 11, 10)

    def analyse(self, result: StackResult, progress: Progress) -> tuple[Table, str]:
        standings(result, progress)
        gain = stacking.gain(result)
        return stacking.scores(result, level_1=False).only(0, 1, 2), gain.text if gain else ""

    def draw(self, found: tuple[Table, str]) -> None:
        assert self.result
        self.table.show_table(with_bars(found[0]))
        self.gain.setText(found[1])
        folds = self.result.members.folds
        tested = "1 split" if folds == 1 else f"{folds} folds"
        self.progress.setText(f"{tested} tested in {self.result.seconds:.1f} s")

    def show_members(self, settings: StackSettings, members: MemberResults | None) -> None:
        """Shows what is known before the stack is scored. The rest stays blank."""
        self.show_content()
        self.table.show_table(with_bars(stacking.scores_so_far(settings, members)))
        self.gain.clear()
        done = f"{members.folds_done} of {members.folds} folds tested" if members else ""
        self.progress.setText(done)
        learners = [score.learner for score in members.scores] if members else settings.members
        diversity = members.diversity if members else None
        self.pairs.show_diversity([learner.label for learner in learners], diversity)
        self.measures.show_diversity(diversity)
