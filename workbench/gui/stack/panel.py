"""The Stack tab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.progress import Progress
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.run_panel import RunPanel
from workbench.gui.stack.accuracy import AccuracyCard
from workbench.gui.stack.diversity import MeasuresCard, PairsCard
from workbench.gui.stack.settings import StackChoices


class StackPanel(RunPanel[StackResult]):
    verb = "Run stacking"
    doing = "Stacking"
    invitation = (
        "Do several learners together beat the best one alone?",
        "Stacking trains several different learners, the members, and then one more that learns "
        "how to combine their predictions. You will see how often each is right on rows that it "
        "has never seen, and how differently the members make their mistakes.",
    )

    def build(self, views: QGridLayout) -> StackChoices:
        self.choices = StackChoices()
        self.accuracy, self.pairs, self.measures = AccuracyCard(), PairsCard(), MeasuresCard()
        self.main_view = self.pairs.measure
        views.addWidget(self.accuracy, 0, 0, 2, 1)
        views.addWidget(self.pairs, 0, 1)
        views.addWidget(self.measures, 1, 1)
        views.setRowStretch(0, 1)
        views.setColumnStretch(0, 4)
        views.setColumnStretch(1, 5)
        return self.choices

    def prepare(self, table: Table, recipe: Recipe) -> Callable[[Progress], StackResult]:
        self._running = self.choices.settings().changed(steps=recipe.learned_steps)
        self._show(self._running, None, None)
        return partial(run_stack, table, self._running)

    def show_partial(self, partial: MemberResults) -> None:
        self._show(self._running, partial, None)

    def show_result(self, result: StackResult) -> None:
        self._show(result.settings, result.members, result)
        if result.settings.protocol == "paper":  # The verdict says so too, but in smaller print.
            self.headline.setText(f"An optimistic test. {self.headline.text()}")

    def _show(
        self, settings: StackSettings, members: MemberResults | None, result: StackResult | None
    ) -> None:
        diversity = members.diversity if members else None
        self.accuracy.show_scores(settings, members, result)
        self.pairs.show_diversity([member.short_title for member in settings.members], diversity)
        self.measures.show_diversity(diversity)
