"""Background work of which only the newest request matters."""

from collections.abc import Callable
from typing import TypeVar

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.gui.background.jobs import Job, JobRunner

T = TypeVar("T")


class Latest:
    def __init__(self, jobs: JobRunner, title: str = "") -> None:
        self._jobs, self._title = jobs, title
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return bool(self._job and self._job.running)

    def start(
        self,
        work: Callable[[Progress], T],
        on_result: Callable[[T], object],
        on_error: Callable[[UserError], object] | None = None,
        *,
        title: str = "",
        on_update: Callable[[Update], object] | None = None,
    ) -> Job:
        self.stop()
        self._job = self._jobs.start(
            work,
            title=title or self._title,
            on_result=on_result,
            on_update=on_update,
            on_error=on_error,
        )
        return self._job

    def stop(self) -> None:
        if self._job:
            self._job.stop()
