"""First-use compiling. It holds the GIL and would freeze the window, so other processes do it."""

import threading
from typing import TYPE_CHECKING

from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.log import log

if TYPE_CHECKING:
    from workbench.engine.evaluation.settings import RunSettings


class Compiler:
    def __init__(self, jobs: JobRunner) -> None:
        self._jobs = jobs
        self._working = threading.Event()

    def start(self) -> None:
        self._working.set()
        # If it fails, runs compile what they need themselves.
        job = self._jobs.start(_compile, title="", on_result=lambda _: None, on_error=log.warning)
        job.ended.connect(self._working.clear)

    def wait(self, progress: Progress, settings: "RunSettings | None" = None) -> None:
        """Holds a job's thread until the code that it calls is compiled. Stop ends the wait.

        Given a run's settings, it waits only for the kernels of that run.
        """
        from workbench.engine.native import compiling

        needed = settings.exercises if settings else compiling.EVERYTHING
        if self._working.is_set() and (names := compiling.missing(needed)):
            compiling.ask_first(names)
            compiling.wait_for(names, self._working.is_set, progress)


def _compile(progress: Progress) -> None:
    from workbench.engine.native import compiling

    compiling.compile_now(compiling.EVERYTHING, progress.silent())
