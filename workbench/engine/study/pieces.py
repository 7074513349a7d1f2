"""A study's folder: a file for each finished piece, named after all that decides its figures.

So a piece whose data, reading, settings or code has changed is simply not found, and any number of
studies can share a folder. Each file is complete before it gets its name.
"""

import hashlib
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.engine.evaluation.history import PastRun
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.versions import engine_digest, versions
from workbench.engine.storage.archive import Damaged, FileKind
from workbench.engine.study.result import StudyRow

RUN: FileKind[PastRun[Any]] = FileKind("run", ".ewrun", PastRun)
_FIGURES = FileKind("piece", ".ewpiece", StudyRow)


def key_of(*causes: object) -> str:
    """Return a digest of the engine and of these values, whose `repr` must spell them in full."""
    return hashlib.sha256(repr((versions(), engine_digest(), causes)).encode()).hexdigest()[:32]


def store_piece(folder: Path, key: str, figures: StudyRow, run: PastRun[Any] | None) -> None:
    with suppress(OSError):  # Saving will say what is wrong.
        folder.mkdir(parents=True, exist_ok=True)
    if run:  # first, since the figures mark the piece as finished
        RUN.save(run, run_file(folder, figures))
    _FIGURES.save(figures, folder / f"{key}{_FIGURES.suffix}")


def stored_piece(folder: Path, key: str) -> StudyRow | None:
    """Load a finished piece, or return None if it is missing or damaged."""
    try:
        row = _FIGURES.load(folder / f"{key}{_FIGURES.suffix}")
    except UserError:
        return None
    return row if row.figures is None or zipfile.is_zipfile(run_file(folder, row)) else None


def run_file(folder: Path, row: StudyRow) -> Path:
    return folder / f"{row.key}{RUN.suffix}"


def load_run(folder: Path, row: StudyRow, progress: Progress | None = None) -> PastRun[Any]:
    path = run_file(folder, row)
    try:
        return RUN.load(path, progress)
    except UserError as error:
        if zipfile.is_zipfile(path) and not isinstance(error, Damaged):
            raise
        with suppress(OSError):  # or the next run would take the damaged piece for a finished one
            (folder / f"{row.key}{_FIGURES.suffix}").unlink()
        cause = "is damaged" if path.exists() else "is no longer there"
        raise UserError(
            f"The full run of '{row.name}' {cause}. Run the study again to make it anew."
        ) from None
