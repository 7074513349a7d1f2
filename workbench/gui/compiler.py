"""First-use compiling. It holds the GIL and would freeze the window, so it has its own process."""

import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import workbench
from workbench.engine.progress import Progress
from workbench.gui.jobs import JobRunner
from workbench.gui.log import log

COMMAND = (sys.executable, "-m", "workbench.engine.warmup")
PREPARING = "Preparing the learners for this computer. This happens only once."
_POLL_SECONDS = 0.1


class Compiler:
    def __init__(self, jobs: JobRunner) -> None:
        self._jobs = jobs
        self._idle = threading.Event()
        self._idle.set()

    def start(self) -> None:
        self._idle.clear()
        # If it fails, runs compile what they need themselves.
        job = self._jobs.start(_compile, title="", on_result=lambda _: None, on_error=log.warning)
        job.ended.connect(self._idle.set)

    def wait(self, progress: Progress) -> None:
        """For a job's thread, before it calls compiled code. Stop ends the wait."""
        while not self._idle.wait(_POLL_SECONDS):
            progress.report(0, PREPARING)


def _compile(progress: Progress) -> None:
    from workbench.engine.native.cache import is_warm

    if is_warm():
        return
    with subprocess.Popen(
        COMMAND,
        cwd=Path(workbench.__file__).parents[1],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            complaints = b""
            while process.returncode is None:
                progress.check()
                with suppress(subprocess.TimeoutExpired):
                    _, complaints = process.communicate(timeout=_POLL_SECONDS)
        finally:
            process.terminate()
    if process.returncode:
        log.warning("Compiling failed: %s", complaints.decode(errors="replace"))
