"""The one owner of background threads. Every callback arrives on the GUI thread."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QDeadlineTimer, QObject, QThread, QTimer, Signal

from workbench.engine.runtime import foreground
from workbench.engine.runtime.errors import Held, Stopped, UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.runtime.time_left import TimeLeft
from workbench.gui.background.remedies import current_remedy
from workbench.gui.log import explain

T = TypeVar("T")

STACK_BYTES = 8 * 1024 * 1024
"""macOS gives a thread 512 KB, which is too little for OpenBLAS."""
REFRESH_MILLISECONDS = 80


class Job(QObject):
    """A piece of work as the window sees it. Once it has been stopped, no callback comes."""

    ended = Signal()
    """After the result, after the error, or at once on Stop."""

    def __init__(self, title: str, saving: bool = False) -> None:
        super().__init__()
        self.title = title
        self.saving = saving
        """Whether it writes a file, which must be finished before the window closes."""
        self.running = True
        self.stopped = False
        self.latest = Update(0, "")
        self.progress = Progress(self._hear)
        self._lock = threading.Lock()
        self._time_left = TimeLeft()

    def stop(self) -> None:
        self.stopped = self.stopped or self.running
        self.progress.stop()
        self.end()

    def end(self) -> None:
        if self.running:
            self.running = False
            self.ended.emit()

    @property
    def seconds_left(self) -> float | None:
        with self._lock:
            return self._time_left.seconds

    def _hear(self, update: Update) -> None:
        # Only the newest update is kept, so that fast work cannot flood the event loop.
        with self._lock:
            self._time_left.hear(update.fraction)
            if update.partial is None:
                update = replace(update, partial=self.latest.partial)
            self.latest = update


class _Worker(QThread):
    def __init__(
        self,
        job: Job,
        work: Callable[[Progress], Any],
        on_result: Callable[[Any], object],
        on_update: Callable[[Update], object] | None,
        on_error: Callable[[UserError], object],
    ) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.job = job
        self._work = work
        self._on_result, self._on_update, self._on_error = on_result, on_update, on_error
        self._delivered = job.latest
        self._outcome: Callable[[], object] = job.end

    def run(self) -> None:
        try:
            result = self._work(self.job.progress)
            self._outcome = lambda: self._on_result(result)
        except Stopped:
            pass
        except Exception as error:
            explained = explain(error)
            self._outcome = lambda: self._on_error(explained)

    def deliver_update(self) -> None:
        latest = self.job.latest
        if self.job.running and self._on_update and latest is not self._delivered:
            self._delivered = latest
            self._on_update(latest)

    def deliver_outcome(self) -> None:
        outcome, self._outcome = self._outcome, self.job.end
        try:
            if self.job.running:
                outcome()
        finally:
            self.job.end()


class JobRunner(QObject):
    changed = Signal()
    """A job has started, moved on or ended."""
    failed = Signal(str)
    """The message of a job that has no `on_error`. The window shows it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers: list[_Worker] = []
        self._timer = QTimer(self, interval=REFRESH_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        self._pulse = QTimer(self, interval=round(1000 * foreground.BEAT_SECONDS))
        self._pulse.timeout.connect(foreground.beat)

    @property
    def running(self) -> list[Job]:
        return [worker.job for worker in self._workers if worker.job.running]

    def start(
        self,
        work: Callable[[Progress], T],
        *,
        title: str,
        on_result: Callable[[T], object],
        on_update: Callable[[Update], object] | None = None,
        on_error: Callable[[UserError], object] | None = None,
        saving: bool = False,
    ) -> Job:
        """`title`, such as "Opening iris.csv", shows in the status bar; an empty one does not."""
        job = Job(title, saving)
        job.ended.connect(self.changed)
        worker = _Worker(job, work, on_result, on_update, on_error or self._fail)
        worker.finished.connect(self._reap)
        self._workers.append(worker)
        if not self._pulse.isActive():
            foreground.beat()
            self._pulse.start()
        worker.start()
        self._timer.start()
        self.changed.emit()
        return job

    def save(
        self, path: Path, work: Callable[[Progress], T], on_result: Callable[[T], object]
    ) -> Job:
        """Starts a job that writes that file."""
        title, remedy = f"Saving {path.name}", current_remedy()

        def fail(error: UserError) -> None:
            if remedy and isinstance(error, Held):
                remedy(error)
            else:
                self._fail(error)

        return self.start(work, title=title, on_result=on_result, on_error=fail, saving=True)

    def stop_all(self) -> None:
        while running := self.running:  # The end of one job can start another.
            running[0].stop()

    def shut_down(self, seconds: float = 60) -> bool:
        """Stop everything and wait, so only once the window has gone. True if no thread is left."""
        self.stop_all()
        deadline = QDeadlineTimer(round(seconds * 1000))
        return all(worker.wait(deadline) for worker in self._workers)

    def _fail(self, error: UserError) -> None:
        self.failed.emit(str(error))

    def _refresh(self) -> None:
        for worker in list(self._workers):
            worker.deliver_update()
        self.changed.emit()
        self._reap()

    def _reap(self) -> None:
        # One at a time, because a callback may open a dialog, whose event loop comes back here.
        while worker := next((w for w in self._workers if w.isFinished()), None):
            self._workers.remove(worker)
            worker.wait()
            worker.deliver_outcome()
        if not self._workers:
            self._timer.stop()
            self._pulse.stop()
            foreground.rest()
