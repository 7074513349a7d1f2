"""The sub-tabs that show a result, in Stack, Prune and Study."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget

from workbench.engine.data.task import Task
from workbench.engine.evaluation.result import Entrant, Identity, RunResult
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.reflow import Reflow
from workbench.gui.widgets.tables import ResultTable

R = TypeVar("R")
T = TypeVar("T")
Run = TypeVar("Run", bound=RunResult)
Analysis = Callable[[R, Progress], T | str]
_REST_MILLISECONDS = 400
_WAIT_MILLISECONDS = 150
_UNFINISHED = "This was not finished. Open the tab again to try once more."
_LEAST_HEIGHT = 240


class Page(QWidget, Generic[R, T]):
    """It shows a result `R`. What it draws, `T`, is worked out in a job once it is looked at."""

    title: str
    task: Task | None = None
    """If set, its tab is there only for runs of this task, and it is given no other result."""
    doing = ""
    """What the status bar says while the page works."""
    waiting = ""
    """If set, it takes the place of what was drawn before, when the work is slow.

    The work can report better words, as its partial result."""
    quick = False
    """Whether its work takes only milliseconds, so that waiting for a job would cost more."""
    opened = Signal(object)
    """The key of a row whose details the user wants to see."""
    picked = Signal(object)
    """The key of a row that the user has picked in one of its leaderboards."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.jobs, self.work = jobs, Latest(jobs, self.doing)
        self.result: R | None = None
        self.message = label(look="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._drawn: R | None = None
        self._live = False
        self._chosen: Identity | None = None
        self._leaderboards: list[ResultTable] = []
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._catch_up)
        self._faces = QStackedLayout(self)
        self._faces.addWidget(self.message)

    def build(self, grid: QGridLayout) -> None:
        """Makes the widgets. They are slow to make, so that waits until the page is looked at."""
        raise NotImplementedError

    def analyse(self, result: R, progress: Progress) -> T | str:
        """Runs in the job, and so touches no widget. Words say why there is nothing to draw."""
        raise NotImplementedError

    def analysis(self) -> Analysis[R, T]:
        """Returns the job's work. A page whose controls steer it sets and reads them here."""
        return self.analyse

    def draw(self, found: T) -> None:
        raise NotImplementedError

    def show_result(self, result: R | None, *, live: bool = False) -> None:
        """A `live` one is the last with more done, and may wait its turn."""
        self.result, self._live = result, live
        if not live:
            self.redraw()
        elif not self._rest.isActive():
            self._catch_up()

    def leaderboard(self, table: ResultTable) -> ResultTable:
        """Makes a table's rows choose the model in view, if their keys are entrants' identities."""
        self._leaderboards.append(table)
        table.picked.connect(self.picked)
        table.opened.connect(self.opened)
        return table

    def choose(self, identity: Identity | None) -> None:
        """Follows the user's choice of a model. None stands for the main entrant."""
        self._chosen = identity
        self.mark_leaderboards()

    def mark_leaderboards(self) -> None:
        if isinstance(self.result, RunResult):
            for table in self._leaderboards:
                table.select_key(self.result.entrant(self._chosen).identity)

    def redraw(self) -> None:
        self._drawn = None
        self.work.stop()
        self._catch_up()

    def say(self, words: str) -> None:
        """Shows these words in place of the content."""
        self.message.setText(words)
        self._faces.setCurrentIndex(0)

    def ensure_built(self) -> None:
        if self._faces.count() == 1:
            grid = (content := Reflow(_LEAST_HEIGHT)).grid
            grid.setContentsMargins(0, 8, 0, 0)
            grid.setHorizontalSpacing(24)
            grid.setVerticalSpacing(8)
            self.build(grid)
            self._faces.addWidget(content)

    def show_content(self) -> None:
        self.ensure_built()
        self._faces.setCurrentIndex(1)

    def showEvent(self, event: object) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        result = self.result
        if result is None or result is self._drawn or self.work.running or not self.isVisible():
            return

        def take(found: T | str) -> None:
            self._drawn = result
            if self._live:
                self._rest.start()
            if isinstance(found, str):
                self.say(found)
            else:
                self.show_content()
                self.draw(found)

        self.ensure_built()
        if self.quick:
            take(self.analysis()(result, UNWATCHED))
        else:
            job = self.work.start(partial(self.analysis(), result), take)
            if self.waiting:
                QTimer.singleShot(_WAIT_MILLISECONDS, self, partial(self._admit_slow, job))
                job.ended.connect(lambda: QTimer.singleShot(0, self, self._admit_unfinished))

    def _admit_slow(self, job: Job) -> None:
        if job.running:  # It looks again, since the work may yet have more to say.
            QTimer.singleShot(_WAIT_MILLISECONDS, self, partial(self._admit_slow, job))
            self.say(words if isinstance(words := job.latest.partial, str) else self.waiting)

    def _admit_unfinished(self) -> None:
        if self._drawn is None and self.isVisible() and not self.work.running:
            self.say(_UNFINISHED)


class EntrantPage(Page[Run, T]):
    """It shows the entrant of a run that the user has chosen, and redraws when that changes."""

    @property
    def entrant(self) -> Entrant:
        """The chosen entrant of the result in view. Read it on the GUI thread, not in the job."""
        assert self.result
        return self.result.entrant(self._chosen)

    def analyse_entrant(self, result: Run, entrant: Entrant, progress: Progress) -> T | str:
        """Runs in the job, and so touches no widget. Words say why there is nothing to draw."""
        raise NotImplementedError

    def analysis(self) -> Analysis[Run, T]:
        entrant = self.entrant
        return lambda result, progress: self.analyse_entrant(result, entrant, progress)

    def choose(self, identity: Identity | None) -> None:
        if identity != self._chosen:
            super().choose(identity)
            if not self.isVisible():
                self.say("")  # When it is next looked at, it must not show the last choice.
            self.redraw()


def stretch_columns(grid: QGridLayout, *shares: int) -> None:
    for column, share in enumerate(shares):
        grid.setColumnStretch(column, share)
