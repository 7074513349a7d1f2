"""The Stack tab."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import time
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QTabWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.standings import Standing, leaderboard
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Growing, Progress
from workbench.engine.runtime.time_left import duration_text
from workbench.engine.stacking.forecast import forecast_seconds
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.run import restack, run_stack, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.variants import variant_of
from workbench.figures.layers import layers_of
from workbench.gui.background.building import build_soon
from workbench.gui.background.latest import Latest
from workbench.gui.runs.layers import LayersView
from workbench.gui.runs.panel import RunPanel
from workbench.gui.stack.classes import ClassesPage
from workbench.gui.stack.curves import CurvesPage
from workbench.gui.stack.diversity import DiversityPage
from workbench.gui.stack.explain import Effects, ExplainPage
from workbench.gui.stack.overview import OverviewPage
from workbench.gui.stack.page import Page
from workbench.gui.stack.scores import ScoresPage
from workbench.gui.stack.settings import StackChoices
from workbench.gui.stack.what_if import WhatIfPage
from workbench.gui.widgets.cards import TabsCard
from workbench.gui.widgets.enabling import allow_tab
from workbench.report.stack_tables import change_text, gain_sentence

_LONG_RUN_SECONDS = 10
_PAUSE_MILLISECONDS = 500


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
        jobs = self._jobs
        self._ranking, self._forecasting = Latest(jobs), Latest(jobs)
        self._varying = Latest(jobs, "Trying the variant")
        self._draft: PastRun[StackResult] | None = None
        """The latest variant, which the next one replaces unless it has been renamed."""
        self.unedited: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()
        """For each run's test table, the one that was read."""
        self.effects = Effects()
        """Of the results whose columns were measured. Their reports show them too."""
        self.choices = StackChoices(jobs)
        self.main_view = self.tabs = QTabWidget()
        self.pages: dict[str, Page] = {}
        self._unbuilt = self._pages_in_turn()
        build_soon(self, self._build_page)
        views.addWidget(TabsCard(self.tabs))

        self._forecast_known = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._start_forecast)
        self.choices.changed.connect(self._forget_forecast)
        self._workspace.changed.connect(self._follow_table)
        self.history.selected.connect(self._varying.stop)
        return self.choices

    def prepare(self, table: Table, recipe: Recipe) -> Callable[[Progress], StackResult]:
        settings = self.choices.settings().changed(steps=recipe.learned_steps)
        self._running = settings
        self._pause.stop()
        for work in (self._forecasting, self._varying):
            work.stop()
        self._hand_out(None)
        self.overview.show_members(settings, None)
        deep = any(isinstance(member, DeepForest) for member in settings.members)
        self.layers.show_layers(() if deep else None)
        self._members: object = None
        # Settings that were found in hindsight stay marked, even if they are run afresh.
        twins = [
            run.result
            for run in self.history.runs
            if (run.source, run.recipe, run.result.settings) == (self._source, recipe, settings)
        ]
        if twins and all(twin.hindsight for twin in twins):
            return partial(restack, twins[0], settings)
        return lambda progress: run_stack(table, self._edited(settings, recipe), progress)

    def show_partial(self, partial: object) -> None:
        if isinstance(partial, Growing):
            self.layers.show_layers(partial.layers)
            partial = partial.partial
        if isinstance(partial, MemberResults) and partial is not self._members:
            self._members = partial
            self.overview.show_members(self._running, partial)

    def show_result(self, result: StackResult) -> None:
        # The verdict says these too, but in smaller print.
        if result.settings.protocol == "paper":
            self.headline.setText(f"An optimistic test. {self.headline.text()}")
        elif result.hindsight:
            self.headline.setText(f"In hindsight. {self.headline.text()}")
        self._hand_out(result)
        self.overview.show_members(result.settings, result.members)
        self.scores.table.show_rows(())
        self.layers.show_layers(layers_of(result) or None)

        def show(ranked: tuple[list[Standing], str]) -> None:
            self.overview.show_standings(result, *ranked)
            self.scores.show_standings(result, ranked[0])

        self._ranking.start(
            lambda progress: (leaderboard(result, progress), gain_sentence(result)), show
        )

    def figures(self, result: StackResult) -> dict[str, str]:
        quick = [METRICS[key] for key in ("accuracy", "balanced-accuracy", "kappa")]
        lead = change_text(result.metric, result.comparisons["member"].size.mean)
        return {metric.title: metric.text(metric.of(result.stack)) for metric in quick} | {
            f"Lead over its best member ({result.metric.title})": lead,
            "Picked in hindsight": "yes" if result.hindsight else "no",
        }

    def restore(self, result: StackResult) -> None:
        tested = result.settings.test_table
        as_read = tested and self.unedited.get(tested)
        self.choices.set_settings(result.settings.changed(test_table=as_read))

    def showEvent(self, event: object) -> None:
        if not self._forecast_known:
            self._pause.start()

    def _pages_in_turn(self) -> Iterator[tuple[str, Page]]:
        self.overview = OverviewPage(self._jobs)
        self.overview.pairs.heat_map.clicked.connect(self._open_pair)
        yield "Overview", self.overview
        self.scores = ScoresPage(self._jobs)
        yield "Scores", self.scores
        self.classes = ClassesPage(self._jobs)
        yield "Classes", self.classes
        self.curves = CurvesPage(self._jobs)
        self.curves.threshold_moved.connect(
            partial(self._vary, lambda result, threshold, _: with_threshold(result, threshold))
        )
        yield "Curves", self.curves
        self.diversity = DiversityPage(self._jobs)
        yield "Diversity", self.diversity
        self.what_if = WhatIfPage(self._jobs)
        self.what_if.varied.connect(partial(self._vary, variant_of))
        yield "What if", self.what_if
        self.explain = ExplainPage(self._jobs, self.effects)
        yield "Explain", self.explain
        self.layers = LayersView(self.tabs)

    def _build_page(self) -> bool:
        """One for each turn of the event loop: together they would stall it."""
        if built := next(self._unbuilt, None):
            title, self.pages[title] = built
            self.tabs.addTab(self.pages[title], title)
            build_soon(self, self._build_page)
        return built is not None

    def _edited(self, settings: StackSettings, recipe: Recipe) -> StackSettings:
        """With the recipe's edits made to the test table too."""
        if settings.test_table is None:
            return settings
        try:
            edited = replace(recipe.edit(settings.test_table))
        except UserError as error:
            raise UserError(f"The recipe cannot be used on the test file. {error}") from error
        self.unedited[edited] = settings.test_table
        return settings.changed(test_table=edited)

    def _hand_out(self, result: StackResult | None) -> None:
        while self._build_page():
            pass
        self._ranking.stop()
        self.what_if.original = result and self._original(result).result
        if result is None:
            self.tabs.setCurrentWidget(self.overview)
        for position, page in enumerate(self.pages.values()):
            ready = result is not None or page is self.overview
            allow_tab(self.tabs, position, ready, "It opens when the run has ended.")
            page.show_result(result)

    def _open_pair(self, first: int, second: int) -> None:
        if not self.job:
            self.tabs.setCurrentWidget(self.diversity)
            self.diversity.select_pair(first, second)

    def _original(self, result: StackResult) -> PastRun[StackResult]:
        """Variants share their plan with the run that they came from."""
        return next(run for run in self.history.runs if run.result.plan is result.plan)

    def _vary(
        self, change: Callable[[StackResult, Any, Progress], StackResult], to: object
    ) -> None:
        run = self.history.current
        assert run

        def keep(variant: StackResult) -> None:
            runs = [other for other in self.history.runs if not (other is run is self._draft)]
            name = run.name if run is self._draft else f"{self._original(variant).name}, what if"
            self._draft = replace(run, name=name, time=time(), result=variant)
            self.history.set_runs([*runs, self._draft], self._draft)

        def put_controls_back() -> None:
            if self.result is run.result and not (self.job or self._varying.running):
                for page in (self.what_if, self.curves):
                    page.show_result(run.result)

        self.notice.clear()
        job = self._varying.start(partial(change, run.result, to), keep, self._fail)
        # After a failure or Stop. A turn later, when a newer variant would have started.
        job.ended.connect(lambda: QTimer.singleShot(0, self, put_controls_back))

    def _follow_table(self) -> None:
        if self._workspace.table:
            self.choices.follow_table(self._workspace.table)

    def _forget_forecast(self) -> None:
        self._forecasting.stop()
        self._forecast_known = False
        self.forecast.hide()
        self._pause.start()

    def _start_forecast(self) -> None:
        table, recipe = self._workspace.table, self._workspace.recipe
        ready = self._workspace.up_to_date and not self._workspace.class_problem
        if table is None or not ready or self.job or not self.isVisible():
            return
        try:
            settings = self.choices.settings(typing=True).changed(steps=recipe.learned_steps)
        except UserError:  # Run will say what is wrong, here and below.
            return

        def work(progress: Progress) -> float:
            self._compiler.wait(progress, settings)
            return forecast_seconds(table, self._edited(settings, recipe), progress)

        self._forecasting.start(work, self._show_forecast, lambda _: None)

    def _show_forecast(self, seconds: float) -> None:
        self._forecast_known = True
        self.forecast.setText(f"It will take about {duration_text(seconds)}.")
        self.forecast.setVisible(seconds >= _LONG_RUN_SECONDS)
