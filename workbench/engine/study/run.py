"""Runs a study, or what is left of it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from workbench.engine.data.reading import ReadError
from workbench.engine.evaluation.history import PastRun
from workbench.engine.runtime.errors import Stopped, UserError, reason_for
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.definition import PruneOptions, Study
from workbench.engine.study.pieces import store_piece, stored_piece
from workbench.engine.study.result import (
    DONE,
    FAILED,
    RUNNING,
    WAITING,
    StudyResult,
    StudyRow,
    unstarted,
)
from workbench.engine.study.schedule import Task, run_tasks
from workbench.engine.study.sets import open_set
from workbench.engine.study.sizing import compared_methods

# A run's time is taken to follow its cells. A class costs about as much as this many columns,
_CLASS_COLUMNS = 10
# and a run on no data at all as much as this many cells.
_OVERHEAD = 10_000

Rescue = Callable[[StudyRow, PastRun[Any]], object]


def run_study(
    study: Study, folder: Path, progress: Progress, rescue: Rescue | None = None
) -> StudyResult:
    """Run a study. Pieces that `folder` holds are not computed again.

    Partial results are `StudyResult`s, and fractions are of the work that was left. A full run
    that cannot be stored is given to `rescue`, and the study goes on.
    """
    if not study.files:
        raise UserError("The study has no files. Add some, or a folder.")
    if study.settings.mistake_costs:
        raise UserError("Costs name the classes of one table, so a study cannot use them.")
    if misfits := study.recipe.unsuited_to(study.task):
        raise UserError(next(iter(misfits.values())))
    study = replace(study, settings=study.settings.for_task(study.task))
    if study.kind == "prune":
        compared_methods(study)  # a wrong name is not the fault of each file
    elif isinstance(study.settings, StackSettings):
        fair = study.settings.changed(steps=study.recipe.learned_steps).judged_fairly()
        study = replace(study, settings=study.settings.changed(metric=fair.metric))
    started, sitting = time.perf_counter(), _Sitting(study, folder, rescue)
    tasks, count = list[Task](), len(study.files)
    for place in range(count):
        progress.report(0, f"Reading file {place + 1:,} of {count:,}", sitting.result)
        tasks += sitting.survey(place, progress.silent())

    def tick(fraction: float) -> None:
        result = sitting.result
        ended = sum(row.state in (DONE, FAILED) for row in result.rows)
        progress.report(fraction, f"{ended:,} of {count:,} sets done", result)

    if tasks:
        # The quickest first, so that the tables start to fill at once.
        run_tasks(sorted(tasks, key=lambda task: task.cells), study.settings.jobs, tick)
    return replace(sitting.result, seconds=time.perf_counter() - started)


class _Sitting:
    """The rows as they stand. It holds no table: each piece reads its own when its turn comes."""

    def __init__(self, study: Study, folder: Path, rescue: Rescue | None) -> None:
        self.result = unstarted(study)
        self._study, self._folder, self._rescue, self._lock = study, folder, rescue, Lock()
        self._missing: dict[int, dict[float | None, str]] = {}
        """For each row, the keys of the pieces that it still lacks."""

    def survey(self, place: int, progress: Progress) -> list[Task]:
        """Read a file, take what the folder has of it, and return the rest of its work."""
        try:
            opened = open_set(self._study, self.result.rows[place], progress)
        except Exception as error:
            self._fail(place, error)
            return []
        self._missing[place] = dict(opened.keys)
        self._change(place, opened.row)
        for variance, key in opened.keys.items():
            if piece := stored_piece(self._folder, key):
                self._take(place, variance, piece, WAITING)
                self.result = replace(self.result, reused=self.result.reused + (variance is None))
        rows = opened.row.rows
        cells = rows * (opened.row.columns + _CLASS_COLUMNS * opened.row.classes)
        return [
            Task(partial(self._compute, place, variance), self._cost(rows, cells, variance), cells)
            for variance in self._missing[place]
        ]

    def _cost(self, rows: int, cells: int, variance: float | None) -> float:
        options, repeats = self._study.options, self._study.settings.repeats_for(rows)
        if isinstance(options, PruneOptions) and variance is not None:
            repeats = options.noise_repeats
        return (cells + _OVERHEAD) * repeats

    def _compute(self, place: int, variance: float | None, jobs: int, progress: Progress) -> None:
        with self._lock:
            row = self.result.rows[place]
            if row.state == FAILED:
                return
            self._change(place, replace(row, state=RUNNING))
        key = self._missing[place][variance]
        try:
            opened = open_set(self._study, row, progress.silent())
            if opened.keys.get(variance) != key:
                raise UserError("The file changed while the study ran. Run the study again.")
            piece, run = opened.compute(variance, jobs, progress)
        except Exception as error:
            self._fail(place, error)
            return
        try:
            store_piece(self._folder, key, piece, run)
        except Exception as error:
            piece = replace(piece, unsaved=reason_for(error, "Storing a piece of a study"))
            if run and self._rescue:
                self._rescue(piece, run)
        self._take(place, variance, piece, RUNNING)

    def _take(self, place: int, variance: float | None, piece: StudyRow, meanwhile: str) -> None:
        with self._lock:
            row = self.result.rows[place]
            del self._missing[place][variance]
            if row.state == FAILED:
                return
            unsaved = row.unsaved or piece.unsaved
            if variance is None:
                row = replace(piece, file=row.file, name=row.name, noise=row.noise)
            noise = tuple(sorted((*row.noise, *piece.noise), key=lambda level: level.variance))
            state = meanwhile if self._missing[place] else DONE
            self._change(place, replace(row, noise=noise, state=state, unsaved=unsaved))

    def _fail(self, place: int, error: Exception) -> None:
        if isinstance(error, Stopped):
            raise error
        with self._lock:
            row = self.result.rows[place]
            failed = replace(row, state=FAILED, message=_reason(error), figures=None, noise=())
            self._change(place, failed)

    def _change(self, place: int, row: StudyRow) -> None:
        rows = self.result.rows
        self.result = replace(self.result, rows=(*rows[:place], row, *rows[place + 1 :]))


def _reason(error: Exception) -> str:
    if isinstance(error, ReadError):
        advice = " Open the file on its own to see how else it can be read."
        return error.cause + advice * bool(error.fixes)
    return reason_for(error, "A set of a study")
