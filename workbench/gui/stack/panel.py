"""The Stack tab."""

from collections.abc import Callable
from dataclasses import replace
from time import time
from weakref import WeakKeyDictionary

from PySide6.QtCore import QTimer

from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.forecast import forecast_seconds
from workbench.engine.stacking.limit import AUTO
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.run import restack, run_stack, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.variants import variant_of
from workbench.gui.background.building import build_soon
from workbench.gui.background.latest import Latest
from workbench.gui.runs.classes import ClassesPage
from workbench.gui.runs.comparing import ComparingPage
from workbench.gui.runs.curves import CurvesPage
from workbench.gui.runs.errors import ErrorsPage
from workbench.gui.runs.naming import name_of_variant
from workbench.gui.runs.run_panel import RunPanel
from workbench.gui.stack.explain import ExplainPage
from workbench.gui.stack.fewer import keeping_best
from workbench.gui.stack.forecast import Forecast
from workbench.gui.stack.model import ModelPage
from workbench.gui.stack.overview import OverviewPage
from workbench.gui.stack.settings import StackChoices
from workbench.gui.stack.what_if import WhatIfPage
from workbench.report.document import Cell
from workbench.report.views.scores import change, score

_COMPARED_BY = {
    Task.CLASSIFICATION: ("accuracy", "balanced-accuracy", "kappa"),
    Task.REGRESSION: ("rmse", "mae", "r2"),
}


class StackPanel(RunPanel[StackSettings, StackResult]):
    verb = "Run stacking"
    doing = "Stacking"
    introduction = (
        "Do several learners together beat the best one alone?",
        "Stacking trains several different learners, the members, and then one more that learns "
        "how to combine their predictions. You will see how well each predicts rows that it "
        "has never seen, and how differently the members make their mistakes.",
    )

    choices: StackChoices

    def build(self) -> StackChoices:
        jobs, choices = self._jobs, StackChoices(self._jobs)
        self._varying = Latest(jobs, "Trying the variant")
        self._drafts: WeakKeyDictionary[StackResult, str] = WeakKeyDictionary()
        """The name that each variant was given. While it has that, the next change replaces it."""
        self.main_view = self.tabs
        self.overview = OverviewPage(jobs, self.layers)
        self.scores = ComparingPage(jobs, self.history)
        self.classes, self.curves = ClassesPage(jobs), CurvesPage(jobs, movable=True)
        self.model, self.explain = ModelPage(jobs), ExplainPage(jobs)
        self.what_if = WhatIfPage(jobs, self._compiler, self._original)
        self.errors = ErrorsPage(jobs)
        of_one_model = (self.classes, self.curves, self.errors, self.model, self.explain)
        pages = (self.overview, self.scores, *of_one_model, self.what_if)
        self.pages = [self.add_page(page) for page in pages]
        build_soon(self, self.overview.ensure_built)
        self.model.opened.connect(self.choose)
        for page in (self.overview, self.scores):
            page.opened.connect(self.open_line)
        self.curves.threshold_moved.connect(self._move_threshold)
        self.what_if.varied.connect(self._try_settings)
        self.explain.measured.connect(self.history.changed)  # A project keeps what was found.
        self.explain.fewer_wanted.connect(self._run_with_fewer)
        self.history.selected.connect(self._varying.stop)
        self.forecast = Forecast(self, jobs, self._timing)
        self.settings_card.body.insertWidget(1, self.forecast.label)
        choices.changed.connect(self.forecast.renew)
        choices.changed.connect(self._name_run_button)
        choices.members.singled_out.connect(self.run)
        self.invitation.add(choices.one_learner)
        return choices

    def prepare(
        self, settings: StackSettings
    ) -> Callable[[Table, StackSettings, Progress], StackResult]:
        self._running = settings
        self._members: object = None
        self.forecast.stop()
        self._varying.stop()
        self.overview.show_members(settings, None)
        deep = any(isinstance(member, DeepForest) for member in settings.members)
        self.layers.show_layers(() if deep else None)
        # Settings that were found in hindsight stay marked, even if they are run afresh.
        causes = (self._source, self._recipe_run, settings)
        twins = [
            r.result for r in self.history.runs if (r.source, r.recipe, r.result.settings) == causes
        ]
        if twins and all(twin.hindsight for twin in twins):
            return lambda _, settings, progress: restack(twins[0], settings, progress)
        return run_stack

    def show_progress(self, partial: object) -> None:
        if isinstance(partial, MemberResults) and partial is not self._members:
            self._members = partial
            self.overview.show_members(self._running, partial)

    def show_result(self, result: StackResult) -> None:
        self.overview.show_members(result.settings, result.members)

    def figures(self, result: StackResult) -> dict[str, Cell]:
        quick = [METRICS[key] for key in _COMPARED_BY[result.task]]
        lead: Cell = "–"
        if not result.alone:
            lead = change(result.metric, result.comparisons["member"].size.mean, result.score.mean)
        return {
            **super().figures(result),
            **{metric.title: score(metric, metric.of(result.stack)) for metric in quick},
            f"Lead over the member picked in training ({result.metric.title})": lead,
            "Picked in hindsight": "yes" if result.hindsight else "no",
        }

    def showEvent(self, event: object) -> None:
        self.forecast.catch_up()

    def _name_run_button(self) -> None:
        alone = len(self.choices.members.chosen) == 1
        self.run_button.setText("Run this learner" if alone else self.verb)

    def _run_with_fewer(self, selection: SelectBest) -> None:
        run = self.history.current
        if not run or run.source is not self._workspace.source:
            self.notice.say("This result is not from the open table. Open its table first.")
            return
        self._restore_current()
        self._workspace.change(keeping_best(run.recipe, selection), selection.title)
        self.run()

    def _original(self, result: StackResult) -> PastRun[StackResult]:
        """Variants share their plan with the run that they came from."""
        return next(run for run in self.history.runs if run.result.plan is result.plan)

    def _move_threshold(self, threshold: float, drag: object) -> None:
        self._vary("Move the threshold", lambda result, _: with_threshold(result, threshold), drag)

    def _try_settings(self, text: str, settings: StackSettings) -> None:
        assert self.result
        original = self._original(self.result).result

        def change(result: StackResult, progress: Progress) -> StackResult:
            # The training rows' own subset is no choice in hindsight, whatever was tried before it.
            if settings == original.settings.changed(prune=AUTO) and not result.threshold_by_hand:
                result = original
            return variant_of(result, settings, progress)

        self._vary(text, change)

    def _vary(
        self,
        text: str,
        change: Callable[[StackResult, Progress], StackResult],
        gesture: object = None,
    ) -> None:
        """`text` names the change for Undo."""
        run = self.history.current
        assert run

        def keep(variant: StackResult) -> None:
            redrafted = self._drafts.get(run.result) == run.name
            others = [one for one in self.history.runs if not (redrafted and one is run)]
            name = self._drafts[variant] = name_of_variant(variant, self._original(variant), others)
            if redrafted:
                self.history.edit(f"{text} in {run.name}", gesture, result=variant, name=name)
            else:
                draft = replace(run, name=name, time=time(), result=variant)
                self.history.add_variant(draft, f"{text} in {run.name}", gesture)

        def put_controls_back() -> None:
            if self.result is run.result and not (self.job or self._varying.running):
                for page in (self.what_if, self.curves):
                    self.offer(page, run.result)

        self.notice.clear()
        job = self._varying.start(lambda p: change(run.result, p).ready_to_show(), keep, self._fail)
        # After a failure or Stop. A turn later, when a newer variant would have started.
        job.ended.connect(lambda: QTimer.singleShot(0, self, put_controls_back))

    def _timing(self) -> Callable[[Progress], float] | None:
        table, recipe = self._workspace.table, self._workspace.recipe
        ready = self._workspace.up_to_date and not self._workspace.class_problem
        if table is None or not ready or self.job or not self.isVisible():
            return None
        settings = self.choices.settings(typing=True).changed(steps=recipe.learned_steps)

        def work(progress: Progress) -> float:
            self._compiler.wait(progress, settings)
            return forecast_seconds(table, self._edited(settings, recipe, table), progress)

        return work
