"""What Stack, Prune and Study share: settings, Run and History; a verdict above the views."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.runs.history import History, W
from workbench.gui.runs.page import Page
from workbench.gui.runs.verdict import Invitation, VerdictPage
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import Card, TabsCard, scrolling
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import Notice
from workbench.gui.widgets.reflow import Reflow
from workbench.gui.widgets.tabs import Tabs
from workbench.gui.widgets.theme import GAP, MARGIN, SETTINGS_WIDTH

P = TypeVar("P", bound=Page[Any, Any])
T = TypeVar("T")


class Panel(QWidget, Generic[W]):
    verb: str
    """On the Run button."""
    doing: str
    """While it runs."""

    def __init__(
        self, history: History[W], invitation: Invitation, jobs: JobRunner, compiler: Compiler
    ) -> None:
        super().__init__()
        self.job: Job | None = None
        self.history: History[W] = history
        self.invitation, self._jobs, self._compiler = invitation, jobs, compiler
        history.selected.connect(self._show_current)
        history.restore_requested.connect(self._restore_current)
        self.run_button = push_button(self.verb, self.run, "primary")
        self.notice, self.stale = Notice(), Notice()
        self.tabs = named(Tabs(), "Views of the result")
        self.views = (views := Reflow()).grid
        self.views.setSpacing(GAP)
        self.views.addWidget(TabsCard(self.tabs), 0, 0)
        self.views.setColumnStretch(0, 2)
        self.stop_button = push_button("Stop", self.stop)
        self.verdict = VerdictPage(views, self.stop_button)
        self.headline, self.details = self.verdict.headline, self.verdict.details
        self._faces = QStackedWidget()
        self._faces.addWidget(invitation)
        self._faces.addWidget(self.verdict)
        # It is filled last, since Qt styles every widget anew each time one above it gets a parent.
        self.settings_area = scrolling(QWidget())
        self.settings_card = Card("", (self.settings_area, 1), self.run_button)
        left, self.right = stacked(spacing=GAP), stacked(self.notice, self.stale, spacing=GAP)
        for card, stretch in ((self.settings_card, 1), (history, 0)):
            card.setFixedWidth(SETTINGS_WIDTH)
            left.addWidget(card, stretch)
        self.right.addWidget(self._faces, 1)
        side_by_side(
            left, (self.right, 1), on=self, margins=(MARGIN, MARGIN, MARGIN, 0), spacing=GAP
        )

    def run(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        if self.job:
            self.job.stop()

    def show_partial(self, partial: object) -> None:
        raise NotImplementedError

    def add_page(self, page: P) -> P:
        self.tabs.addTab(page, page.title)
        return page

    def add_beside_tabs(self, card: Card) -> None:
        """In a narrow window it goes below them."""
        self.views.addWidget(card, 0, 1)
        self.views.setColumnStretch(1, 1)

    def _launch(
        self,
        compute: Callable[[Progress], T],
        needs: RunSettings | None,
        on_result: Callable[[T], object],
    ) -> None:
        """Starts the job, once the kernels that these settings need (or all) are compiled."""
        shown = None

        def work(progress: Progress) -> T:
            self._compiler.wait(progress, needs)
            progress.report(0, "Starting")
            return compute(progress)

        def follow(update: Update) -> None:
            nonlocal shown
            assert self.job
            self.verdict.follow(self.job)
            if update.partial is not None and update.partial is not shown:
                shown = update.partial
                self.show_partial(shown)

        self.job = job = self._jobs.start(
            work, title=self.doing, on_result=on_result, on_update=follow, on_error=self._fail
        )
        job.ended.connect(self._end)
        self._jobs.changed.emit()  # It first did so before this panel knew that it was running.
        self.notice.clear()
        self._show_state()
        follow(job.latest)

    def _fail(self, error: UserError) -> None:
        self.notice.say(str(error), "error")

    def _show_readiness(self, lack: str, has_views: object) -> None:
        """`lack` says what a run still needs, if anything."""
        running = self.job is not None
        busy = "A run is going on. Wait for it, or press Stop."
        allow(self.run_button, not (running or lack), busy if running else lack)
        allow(self.history, not running, busy)
        self.stop_button.setVisible(running)
        self.verdict.bar.setVisible(running)
        self._faces.setCurrentIndex(int(running or bool(has_views)))

    def _show_state(self) -> None:
        raise NotImplementedError

    def _show_current(self) -> None:
        raise NotImplementedError

    def _restore_current(self) -> None:
        raise NotImplementedError

    def _end(self) -> None:
        raise NotImplementedError
