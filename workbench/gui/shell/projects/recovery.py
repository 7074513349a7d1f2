"""A copy of unsaved runs, which only a crash leaves behind.

Each window has a folder, and holds a lock beside it for as long as it lives.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from workbench.engine.projects.files import PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.log import log
from workbench.gui.preferences import work_folder


def recovery_folder() -> Path:
    return work_folder() / "recovery"


@dataclass(frozen=True)
class Copy:
    folder: Path
    lock: QLockFile

    @property
    def file(self) -> Path:
        return self.folder / f"unsaved{PROJECT.suffix}"

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


def _claim(folder: Path) -> Copy | None:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # Only its owner's death frees a lock, never its age.
    return Copy(folder, lock) if lock.tryLock(0) else None


def claim_abandoned() -> Copy | None:
    """The newest copy whose window is gone. No other window is offered it until it is unlocked."""
    with suppress(OSError):  # No folder yet, or a window has just cleared its own.
        folders = (path for path in recovery_folder().iterdir() if path.is_dir())
        for folder in sorted(folders, key=lambda path: -path.stat().st_mtime):
            if copy := _claim(folder):
                if copy.file.exists():
                    return copy
                copy.discard()
    return None


class Recovery:
    """It writes nothing until it is started."""

    def __init__(self, jobs: JobRunner) -> None:
        self._jobs = jobs
        self._copy: Copy | None = None
        self._job: Job | None = None
        self._wanted: Project | None = None

    def start(self) -> None:
        folder = recovery_folder() / uuid4().hex
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            self._copy = _claim(folder)
            folder.mkdir(mode=0o700)
        except OSError as error:
            log.warning("Runs cannot be kept for recovery: %s", error)

    def adopt(self, copy: Copy) -> None:
        """Recovered runs are still unsaved, so their copy becomes this window's own."""
        self.close()
        self._copy = copy

    def keep(self, project: Project | None) -> None:
        """Writes a recovery copy, one at a time. None says that nothing is unsaved."""
        self._wanted = project
        if self._copy and not self._job:
            work = partial(_write, project, self._copy.file)
            self._job = self._jobs.start(
                work, title="", on_result=lambda _: None, on_error=log.warning
            )
            self._job.ended.connect(lambda: self._follow(project))

    def close(self) -> None:
        copy, self._copy = self._copy, None
        if self._job:
            self._job.stop()
        if copy:
            copy.discard()

    def _follow(self, written: Project | None) -> None:
        self._job = None
        if self._wanted is not written:
            self.keep(self._wanted)


def _write(project: Project | None, file: Path, progress: Progress) -> None:
    if project:
        PROJECT.save(project, file, progress)
    else:
        file.unlink(missing_ok=True)
