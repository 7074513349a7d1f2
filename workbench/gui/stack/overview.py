"""The first sub-tab, which fills in during a run: who is right how often, and how differently."""

from collections.abc import Sequence

from workbench.engine.evaluation.standings import Standing
from workbench.engine.stacking.result import MemberResults, StackResult, member_title
from workbench.engine.stacking.settings import StackSettings
from workbench.figures.style import ACCENT, ACCENT_SOFT, FAINT, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.diversity import MeasuresCard, PairsCard
from workbench.gui.stack.page import Page, range_text
from workbench.gui.stack.scores import standing_cell
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import Cell, ResultTable

_COLOURS = {"stack": ACCENT, "member": ACCENT_SOFT}
_GAIN = "The stack's score relative to that of the member that did best on these same test rows."


class OverviewPage(Page):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs)
        self.table = ResultTable(("", "", "", ""), wide=1, row_height=25)
        self.gain, self.progress = label(wrap=True), label(look="muted")
        self.gain.setToolTip(tooltip(_GAIN))
        self.pairs, self.measures = PairsCard(), MeasuresCard()
        scores = Card(flat=True)
        scores.body.addWidget(self.table, 1)
        scores.body.addWidget(self.gain)
        scores.body.addWidget(self.progress)
        self.grid.addWidget(scores, 0, 0, 2, 1)
        self.grid.addWidget(self.pairs, 0, 1)
        self.grid.addWidget(self.measures, 1, 1)
        self.grid.setRowStretch(0, 1)
        self.grid.setColumnStretch(0, 11)
        self.grid.setColumnStretch(1, 10)

    def draw(self, result: StackResult) -> None:
        """The panel hands it each part as soon as that is known."""

    def show_members(self, settings: StackSettings, members: MemberResults | None) -> None:
        """Whatever is not known yet stays blank."""
        known = {score.learner: score.accuracy for score in members.scores} if members else {}
        rows = [[Cell("The stack", strong=True), Cell(bar=0), Cell(), Cell()]]
        for learner in settings.members:
            share = known.get(learner)
            title = Cell(member_title(learner), learner.summary)
            figure = Cell("" if share is None else f"{share:.1%}")
            rows.append([title, Cell(bar=share or 0, colour=ACCENT_SOFT), figure, Cell()])
        self.table.set_headers(("On test rows", "", "Accuracy", ""))
        self.table.show_rows(rows)
        self.gain.clear()
        self.progress.setText(
            f"{members.folds_done} of {members.folds} folds tested" if members else ""
        )
        self._show_diversity(settings, members)

    def show_standings(self, result: StackResult, standings: Sequence[Standing], gain: str) -> None:
        metric, rows = result.metric, []
        longest = max(1.0, *(standing.estimate.mean for standing in standings))
        for standing in standings:
            if standing.kind != "meta":
                score = standing.estimate.mean
                share = score / longest if score > 0 else 0
                rows.append(
                    [
                        standing_cell(result, standing),
                        Cell(bar=share, colour=_COLOURS.get(standing.kind, FAINT)),
                        Cell(metric.text(score), strong=standing.kind == "stack"),
                        Cell(range_text(metric, standing.estimate), colour=MUTED),
                    ]
                )
        title = metric.title.removesuffix(" accuracy")
        self.table.set_headers(
            ("On test rows", "", title, "95% interval"), ("", "", metric.meaning)
        )
        self.table.show_rows(rows)
        self.gain.setText(gain)
        tested = "1 split" if result.members.folds == 1 else f"{result.members.folds} folds"
        self.progress.setText(f"{tested} tested in {result.seconds:.1f} s")

    def _show_diversity(self, settings: StackSettings, members: MemberResults | None) -> None:
        learners = [score.learner for score in members.scores] if members else settings.members
        diversity = members.diversity if members else None
        self.pairs.show_diversity([learner.label for learner in learners], diversity)
        self.measures.show_diversity(diversity)
