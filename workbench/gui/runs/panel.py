"""What Stack and Prune share: settings and Run on the left; verdict and views on the right."""

import re
import time
from collections.abc import Callable
from typing import Any, Generic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Role, Table
from workbench.engine.evaluation.history import PastRun, Result
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.data.workspace import Workspace
from workbench.gui.runs.history import History
from workbench.gui.runs.verdict import Invitation, VerdictPage
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.enabling import OPEN_FIRST, allow
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.theme import GAP, MARGIN, SETTINGS_WIDTH, styled

STALE = "The data has changed since this result. Run again to bring it up to date."


class RunPanel(QWidget, Generic[Result]):
    """A run that is stopped or fails brings back the result before it."""

    verb: str
    """On the Run button."""
    doing: str
    """While it runs."""
    invitation: tuple[str, str]
    """What the empty panel says: a headline, and what a run does."""
    main_view: QWidget
    """It takes the keyboard when a run starts."""

    def __init__(self, workspace: Workspace, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self.job: Job | None = None
        self._workspace, self._jobs, self._compiler = workspace, jobs, compiler
        self._source: Table | None = None
        self._partial: object = None
        self._recipe_run = Recipe()
        self._number = 0
        self._shown: Result | None = None
        self.history = History(workspace, self.figures)
        self.history.selected.connect(self._show_current)
        self.history.restore_requested.connect(self._restore_current)

        self.run_button = styled(QPushButton(self.verb), "primary")
        self.run_button.clicked.connect(self.run)
        self.notice, self.stale = Notice(), Notice()
        self._task = label(look="muted", wrap=True)
        self.forecast = label(look="muted", wrap=True)
        self.forecast.hide()
        views = QGridLayout()
        views.setSpacing(GAP)
        self._verdict = VerdictPage(views)
        self.headline, self.details = self._verdict.headline, self._verdict.details
        self.stop_button = self._verdict.stop_button
        self.stop_button.clicked.connect(self.stop)
        self._invitation = Invitation(*self.invitation, "")
        self._pages = QStackedWidget()
        self._pages.addWidget(self._invitation)
        self._pages.addWidget(self._verdict)

        right = QVBoxLayout()
        right.addWidget(self.notice)
        right.addWidget(self.stale)
        right.addWidget(self._pages, 1)
        left = QVBoxLayout()
        settings = scrolling(QWidget())
        left.addWidget(self._settings_card(settings), 1)
        left.addWidget(self.history)
        self.history.setFixedWidth(SETTINGS_WIDTH)
        row = QHBoxLayout(self)
        row.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        row.setSpacing(GAP)
        row.addLayout(left)
        row.addLayout(right, 1)
        # Last, since Qt styles every widget anew each time that one above it gets a parent.
        self._choices: Any = self.build(views)
        settings.setWidget(self._choices)
        workspace.recipe_changed.connect(self._follow_recipe)
        workspace.changed.connect(self._describe_task)
        self._show_state()

    @property
    def result(self) -> Result | None:
        """That of the run selected in the history."""
        return self.history.current.result if self.history.current else None

    def build(self, views: QGridLayout) -> QWidget:
        """Put the views of a result in the grid, and return the settings."""
        raise NotImplementedError

    def prepare(self, table: Table, recipe: Recipe) -> Callable[[Progress], Result]:
        """Read the settings, blank the views for a live run, and return the work to do."""
        raise NotImplementedError

    def show_partial(self, partial: Any) -> None:
        raise NotImplementedError

    def show_result(self, result: Result) -> None:
        raise NotImplementedError

    def figures(self, result: Result) -> dict[str, str]:
        """Headline figures by title, to compare runs by. The history lists the first. Be quick."""
        return {}

    def restore(self, result: Result) -> None:
        """Put a result's settings back on the left."""
        self._choices.set_settings(result.settings)

    def run(self) -> None:
        self._workspace.when_ready(self, self._start)

    def stop(self) -> None:
        if self.job:
            self.job.stop()

    def _start(self) -> None:
        table, recipe = self._workspace.table, self._workspace.recipe
        if self.job or table is None:
            return
        try:
            compute = self.prepare(table, recipe)
            settings = self._choices.settings().changed(steps=recipe.learned_steps)
        except UserError as error:
            self._fail(error)
            return

        def work(progress: Progress) -> Result:
            self._compiler.wait(progress, settings)
            progress.report(0, "Starting")
            return compute(progress)

        self._recipe_run, self._shown = recipe, None
        self.job = self._jobs.start(
            work,
            title=self.doing,
            on_result=self._keep,
            on_update=self._update,
            on_error=self._fail,
        )
        self.job.ended.connect(self._end)
        self._jobs.changed.emit()  # It first did so before this panel knew that it was running.
        self.notice.clear()
        self._show_state()
        self._update(self.job.latest)
        self.main_view.setFocus()

    def _update(self, update: Update) -> None:
        if self.job:
            self._verdict.follow(self.job)
        if update.partial is not None and update.partial is not self._partial:
            self._partial = update.partial
            self.show_partial(update.partial)

    def _keep(self, result: Result) -> None:
        assert self._source
        runs = self.history.runs
        numbers = [int(n) for run in runs for n in re.findall(r"^Run (\d{1,9})\b", run.name)]
        self._number = max([self._number, *numbers]) + 1
        name = f"Run {self._number}"
        run = PastRun(name, time.time(), self._source, self._recipe_run, result)
        self.history.set_runs([*runs, run], run)

    def _fail(self, error: UserError) -> None:
        self.notice.say(str(error), "error")

    def _end(self) -> None:
        job, self.job = self.job, None
        if job and job.stopped:
            self.notice.say("Stopped." + (" This is the earlier result." if self.result else ""))
        self.history.selected.emit()  # The selected run is in view again.

    def _restore_current(self) -> None:
        if self.result:
            self.restore(self.result)

    def _show_current(self) -> None:
        self._show_state()
        if self.result and self.result is not self._shown and not self.job:
            self._shown = self.result
            self._verdict.say(self.result.verdict, *self.result.notes)
            self.show_result(self.result)

    def _follow_recipe(self) -> None:
        if self._workspace.source is not self._source:
            self._source = self._workspace.source
            self.history.select(None)
            self.stop()
            self.notice.clear()
        self._show_state()

    def _show_state(self) -> None:
        running = self.job is not None
        anything = running or self.result is not None
        why_not = "A run is going on. Wait for it, or press Stop." if running else OPEN_FIRST
        allow(self.run_button, self._workspace.source and not running, why_not)
        next_step = f"The settings on the left are a good start: press {self.verb}."
        if not self._workspace.source:
            self._task.setText("No table is open.")
            next_step = "A study uses the settings on the left. Change them, and go back to Study."
        self._invitation.next_step.setText(next_step)
        self._verdict.set_running(running)
        self._pages.setCurrentIndex(int(anything))
        allow(self.history, not running, "Earlier runs can be shown when this one has ended.")
        run = None if running else self.history.current
        if run and run.source is not self._workspace.source:
            other = ", which is not the open table" * bool(self._workspace.source)
            self.stale.say(f"This result is from {run.source.name}{other}.")
        else:
            stale = anything and (run.recipe if run else self._recipe_run) != self._workspace.recipe
            self.stale.say(STALE if stale else "", "warning")

    def _describe_task(self) -> None:
        if table := self._workspace.table:
            names = [column.name for column in table.with_role(Role.CLASS)]
            name = self.fontMetrics().elidedText(names[0], Qt.TextElideMode.ElideRight, 170)
            self._task.setText(f"Predicts '{name}' from {table.rows:,} rows.")

    def _settings_card(self, settings: QWidget) -> Card:
        card = Card()
        card.setFixedWidth(SETTINGS_WIDTH)
        card.body.addWidget(settings, 1)
        card.body.addSpacing(4)
        card.body.addWidget(self._task)
        card.body.addWidget(self.forecast)
        card.body.addWidget(self.run_button)
        return card
