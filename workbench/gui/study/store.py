"""Where the window's studies keep their finished pieces, so that any of them can resume."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.engine.evaluation.history import PastRun
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.definition import PruneOptions, Study
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import StudyRow
from workbench.engine.study.run import run_study
from workbench.gui.preferences import work_folder

MOST_BYTES = 2_000_000_000
_SPARED_SECONDS = 14 * 24 * 3600


def pieces_folder() -> Path:
    return work_folder() / "studies"


def make_room() -> None:
    """Past the limit the oldest pieces go, but never recent ones: a study may yet need them."""
    with suppress(OSError):  # It cannot be written, or another window is at the same work.
        pieces_folder().mkdir(0o700, parents=True, exist_ok=True)  # They hold the user's data.
        files = {path: path.stat() for path in pieces_folder().iterdir()}
        total = sum(facts.st_size for facts in files.values())
        for path, facts in sorted(files.items(), key=lambda pair: pair[1].st_mtime):
            if total > MOST_BYTES and facts.st_mtime < time.time() - _SPARED_SECONDS:
                path.unlink()
                total -= facts.st_size


def full_run(study: Study, row: StudyRow, progress: Progress) -> PastRun[Any]:
    """If this computer does not have it, it is made again from the same data."""
    with suppress(UserError):
        return _ready(load_run(pieces_folder(), row, progress), progress)
    options = study.options
    if isinstance(options, PruneOptions):
        options = options.changed(noise=False)
    alone = replace(study, files=(row.file,), options=options)
    unsaved: list[PastRun[Any]] = []
    [again] = run_study(alone, pieces_folder(), progress, lambda _, run: unsaved.append(run)).rows
    if again.figures is None or again.checksum != row.checksum:
        cause = again.message or f"'{row.file.path}' has changed since the study."
        raise UserError(
            f"The full run of '{row.name}' is not on this computer, and cannot be made again. "
            + cause
        )
    return _ready(unsaved[0] if unsaved else load_run(pieces_folder(), again, progress), progress)


def _ready(run: PastRun[Any], progress: Progress) -> PastRun[Any]:
    if isinstance(run.result, PruneResult):
        run.result.pool.final.prepare(progress)
    return run
