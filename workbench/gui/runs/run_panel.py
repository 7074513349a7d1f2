"""A panel that runs on the open table, as Stack and Prune do."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.result import Entrant, Identity, RunResult
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Growing, Progress
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.data.workspace import Workspace
from workbench.gui.runs.choices import Choices, S
from workbench.gui.runs.chooser import ModelChooser
from workbench.gui.runs.comparison import Comparison
from workbench.gui.runs.history import History
from workbench.gui.runs.layers import LayersView
from workbench.gui.runs.naming import name_by_differences
from workbench.gui.runs.page import EntrantPage, Page
from workbench.gui.runs.panel import Panel
from workbench.gui.runs.verdict import Invitation
from workbench.gui.widgets.enabling import OPEN_FIRST, allow_tab, show_tab
from workbench.report.document import Cell, number
from workbench.report.views.runs import run_title
from workbench.report.views.scores import headline, score

STALE = "The data has changed since this result. Run again to bring it up to date."
Result = TypeVar("Result", bound=RunResult)


class RunPanel(Panel[PastRun[Any]], Generic[S, Result]):
    """A run that is stopped or fails brings back the result before it."""

    introduction: tuple[str, str]
    """What the empty panel says: a headline, and what a run does."""
    main_view: QWidget
    """It takes the keyboard when a run starts."""
    entrant_changed = Signal()
    """The user has chosen another model to look at."""

    def __init__(self, workspace: Workspace, jobs: JobRunner, compiler: Compiler) -> None:
        history = History[PastRun[Any]]("run", self._aside, self._compare)
        super().__init__(history, Invitation(*self.introduction, ""), jobs, compiler)
        self.unedited: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()
        """For each run's test table, the one that was read."""
        self._workspace = workspace
        self._source: Table | None = None
        self._recipe_run = Recipe()
        self._shown: Result | None = None
        self.pages: list[Page[Any, Any]] = []
        """Those that show the finished result."""
        self._chosen: Identity | None = None
        self._task = Task.CLASSIFICATION
        """That of the run in view, which need not be the open table's."""
        self.layers = LayersView()
        self.chooser = ModelChooser()
        self.chooser.picked.connect(self.choose)
        self.choices: Choices[S] = self.build()
        self.tabs.setCornerWidget(self.chooser)
        self.tabs.currentChanged.connect(self._show_chooser)
        self._show_chooser()
        self._show_tabs_of(self._task)
        for page in self.pages:
            page.picked.connect(self._choose_line)
        self.settings_area.setWidget(self.choices)
        workspace.recipe_changed.connect(self._follow_recipe)
        workspace.changed.connect(self._follow_table)
        self._show_state()

    @property
    def result(self) -> Result | None:
        """The result of the run that is selected in the history."""
        return self.history.current.result if self.history.current else None

    @property
    def entrant(self) -> Entrant | None:
        """The model of that result which is in view: the main one, until another is chosen."""
        return self.result.entrant(self._chosen) if self.result else None

    def choose(self, identity: Identity | None) -> None:
        """Shows this entrant on every `EntrantPage`. None stands for the main one."""
        result = self._shown
        if result is None or result.entrant(identity).identity == result.main.identity:
            identity = None
        changed, self._chosen = identity != self._chosen, identity
        for page in self.tabs.findChildren(Page):
            page.choose(identity)
        self._show_chooser()
        if changed:
            self.entrant_changed.emit()

    def build(self) -> Choices[S]:
        """Adds the pages, and returns the settings."""
        raise NotImplementedError

    def prepare(self, settings: S) -> Callable[[Table, S, Progress], Result]:
        """Blanks the live views, and returns the function that makes the run."""
        raise NotImplementedError

    def show_progress(self, partial: object) -> None:
        raise NotImplementedError

    def show_result(self, result: Result) -> None:
        """Brings the live views to their final state."""
        raise NotImplementedError

    def figures(self, result: Result) -> dict[str, Cell]:
        """The figures to compare two runs by, by title. The run's own metric comes first."""
        metric, expected, _ = result.claim
        figures: dict[str, Cell] = {metric.title: score(metric, expected.mean)}
        if threshold := result.threshold_in_use:
            figures["Threshold"] = number(threshold.value, f".{threshold.decimals}f")
        for key, found in result.balanced_scores.items():
            figures[METRICS[key].title] = score(METRICS[key], found.mean)
        if rare := result.detected:
            figures[f"Rows of {listed([rare.label])} found"] = f"{rare.found:,} of {rare.rows:,}"
        return figures

    def compare_also_with(self, other: "RunPanel[Any, Any]") -> None:
        """Offers that panel's runs too, under "Compare with"."""
        self.history.elsewhere = lambda: [(run_title(run), run) for run in other.history.runs]

    def brief(self, result: Result) -> str:
        """The few words that History gives a result."""
        text = result.metric.text(result.score.mean)
        if result.settings.metric_key != "accuracy":
            return f"{result.metric.title} {text}"
        rare = result.detected
        return f"{text}, finds {rare.found:,} of {rare.rows:,}" if rare else text

    def run(self) -> None:
        self._workspace.when_ready(self, self._start)

    def show_partial(self, partial: object) -> None:
        if isinstance(partial, Growing):
            self.layers.show_layers(partial.layers)
            partial = partial.partial
        self.show_progress(partial)

    def offer(self, page: Page[Any, Any], shown: object) -> None:
        """Gives a page what it is to show. Until there is something, its tab is off."""
        if page.task not in (None, self._task):
            shown = None
        ready = shown is not None or page is self.tabs.widget(0)
        allow_tab(
            self.tabs, self.tabs.indexOf(page), ready, "It opens when the run has its results."
        )
        page.show_result(shown)

    def _start(self) -> None:
        table, recipe = self._workspace.table, self._workspace.recipe
        if self.job or table is None:
            return
        try:
            settings = self.choices.settings().changed(steps=recipe.learned_steps)
        except UserError as error:
            self._fail(error)
            return
        self._recipe_run = recipe
        self.tabs.setCurrentIndex(0)
        self._show_tabs_of(settings.task)
        self._hand_out(None)
        run = self.prepare(settings)

        def work(progress: Progress) -> Result:
            return run(table, self._edited(settings, recipe, table), progress).ready_to_show()

        self._launch(work, settings, self._keep)
        self.main_view.setFocus()

    def _edited(self, settings: S, recipe: Recipe, table: Table) -> S:
        """The settings, with their test table read and edited as the training table was."""
        source = self._source
        if settings.test_table is None or source is None:
            return settings
        edited = prepared(settings.test_table, source, recipe, table)
        self.unedited[edited] = settings.test_table
        return settings.changed(test_table=edited)

    def _keep(self, result: Result) -> None:
        assert self._source
        run = PastRun(self.history.next_name(), time.time(), self._source, self._recipe_run, result)
        self.history.add(replace(run, name=name_by_differences(run, self.history.runs) or run.name))

    def _end(self) -> None:
        job, self.job = self.job, None
        if job and job.stopped:
            self.notice.say("Stopped. This is the earlier result." if self.result else "Stopped.")
        self.history.selected.emit()  # The selected run is in view again.

    def _restore_current(self) -> None:
        if self.result:
            settings, tested = cast(S, self.result.settings), self.result.settings.test_table
            self.choices.set_settings(
                settings.changed(test_table=tested and self.unedited.get(tested))
            )
            if settings.task is not self.choices.task:
                self.notice.say(
                    f"That run was for {settings.task.target_words}, so only its way of testing "
                    "was restored."
                )

    def _show_current(self) -> None:
        self._show_state()
        if (result := self.result) and result is not self._shown and not self.job:
            details = *result.sentences[1:], *result.notes
            self.verdict.say(headline(result), *details, findings=result.findings)
            self._show_tabs_of(result.task)
            self._hand_out(result)
            self.show_result(result)
            self.layers.show_layers(result.layers or None)

    def _show_tabs_of(self, task: Task) -> None:
        self._task = task
        for page in map(self.tabs.widget, range(self.tabs.count())):
            if isinstance(page, Page) and page.task:
                if page.task is not task and page is self.tabs.currentWidget():
                    self.tabs.setCurrentIndex(0)
                show_tab(self.tabs, page, page.task is task)

    def _hand_out(self, result: Result | None) -> None:
        earlier, self._shown = self._shown, result
        variant = bool(earlier and result and earlier.plan is result.plan)
        for page in self.pages:
            if not variant:
                page.say("")  # A variant changes a page in place, but another run blanks it first.
            self.offer(page, result)
        self.choose(self._chosen if variant else None)

    def open_line(self, key: object) -> None:
        """Goes to the task's first own page, with the entrant of a leaderboard's line in view."""
        if self._shown and self._shown.has_entrant(key):
            self._choose_line(key)
            self.tabs.setCurrentWidget(next(p for p in self.pages if p.task is self._task))

    def _choose_line(self, key: object) -> None:
        if self._shown and self._shown.has_entrant(key):  # Other tables have other keys.
            self.choose(cast(Identity, key))

    def _show_chooser(self) -> None:
        if result := self._shown:
            self.chooser.offer(result, result.entrant(self._chosen))
        self.chooser.setVisible(bool(result) and isinstance(self.tabs.currentWidget(), EntrantPage))

    def _aside(self, run: PastRun[Result]) -> str:
        if run.source is self._workspace.source:
            return self.brief(run.result)
        name = self.fontMetrics().elidedText(run.source.name, Qt.TextElideMode.ElideMiddle, 96)
        return f"{name}   {self.brief(run.result)}"

    def _compare(self, pair: list[PastRun[Result]]) -> None:
        alike = pair[0].result.kind == pair[1].result.kind
        figures = self.figures if alike else partial(RunPanel.figures, self)
        Comparison(self, self._jobs, pair, [figures(run.result) for run in pair]).open()

    def _follow_recipe(self) -> None:
        if self._workspace.source is not self._source:
            self._source = self._workspace.source
            self.choices.test_file.training = self._source.columns if self._source else ()
            self.history.select(None)
            self.stop()
            self.notice.clear()
        self._show_state()

    def _follow_table(self) -> None:
        if table := self._workspace.table:
            target = table.with_role(Role.CLASS)[0]
            name = self.fontMetrics().elidedText(target.name, Qt.TextElideMode.ElideRight, 170)
            rows = table.rows - target.missing
            self.invitation.task.setText(f"Predicts '{name}' from {rows:,} rows.")
            self.choices.follow_table(table)

    def _show_state(self) -> None:
        source, run = self._workspace.source, None if self.job else self.history.current
        self._show_readiness("" if source else OPEN_FIRST, run)
        next_step = f"The settings on the left are a good start: press {self.verb}."
        if not source:
            self.invitation.task.setText("No table is open.")
            next_step = "A study uses the settings on the left. Change them, and go back to Study."
        self.invitation.next_step.setText(next_step)
        if run and run.source is not source:
            other = ", which is not the open table" if source else ""
            self.stale.say(f"This result is from {run.source.name}{other}.")
        else:
            recipe = run.recipe if run else self._recipe_run
            stale = (run or self.job) and recipe != self._workspace.recipe
            self.stale.say(STALE if stale else "", "warning")
