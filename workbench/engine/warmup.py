"""Compiles kernels, or loads them from the cache, by doing each kind of work on a tiny table.

`python -m workbench.engine.warmup` compiles them all. `compiling` starts the processes that
share the work, and each of those runs `do_part`.
"""

import gc
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import Any

import numpy as np
import psutil
from filelock import FileLock, Timeout
from numba.core import event

from workbench.engine.catalogue import REGRESSORS
from workbench.engine.data.recipe.learned import Discretise, SelectBest
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Scale, Task
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.regression.ridge import Ridge
from workbench.engine.native import compiling
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import COMBINERS, METAS, METAS_FOR
from workbench.engine.stacking.combiners import MeanVote
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

_RETRY_SECONDS, _PATIENCE_SECONDS = 0.2, 1.0
_ROWS = np.arange(12.0)
_TABLE = Table(
    "",
    (
        Column("number", Kind.NUMERIC, _ROWS),
        Column("label", Kind.NOMINAL, _ROWS % 3, ("a", "b", "c")),
        Column("class", Kind.NOMINAL, _ROWS // 6, ("no", "yes"), Role.CLASS),
    ),
)
_NUMBERS = Table(
    "",
    (*_TABLE.columns[:2], Column("y", Kind.NUMERIC, _ROWS**2, role=Role.CLASS, scale=Scale.LINEAR)),
)
_PRUNE = PruneSettings(pool_size=4, repeats=1, jobs=1)


def _stack(learner: Learner, table: Table = _TABLE, **changes: Any) -> None:
    member, meta = (METAS["nb"], learner) if learner in COMBINERS else (learner, MeanVote())
    settings = StackSettings(members=(member,), metas=(meta,), protocol="paper", folds=2, jobs=1)
    run_stack(table, settings.changed(**changes), Progress())


def _regress(learner: Learner) -> None:
    members, metas = ((learner,), ()) if learner.name in REGRESSORS else ((Ridge(),), (learner,))
    settings = StackSettings(members=members, metas=metas, protocol="paper", folds=2, jobs=1)
    run_stack(_NUMBERS, settings, Progress())


def _prune(table: Table = _TABLE, **changes: Any) -> None:
    run_prune(table, _PRUNE.changed(**changes), Progress())


def _steps() -> None:
    group = Column("group", Kind.NUMERIC, _ROWS // 2, role=Role.GROUP)
    for step in (Discretise("equal-frequency"), SelectBest()):
        _stack(MeanVote(), Table("", (group, *_TABLE.columns)), steps=(step,))


def exercises() -> dict[str, Callable[[], None]]:
    """What the default runs need comes first."""
    known: dict[str, Callable[[], None]] = {
        **{name: partial(_stack, learner) for name, learner in METAS.items()},
        "prune": _prune,
        "rivals": partial(_prune, methods=("all",), loss="votes"),
        "steps": _steps,
        "regression-prune": partial(_prune, _NUMBERS, methods=("all",)),
        **{one.exercise: partial(_regress, one) for one in METAS_FOR[Task.REGRESSION].values()},
    }
    return {name: known[name] for name in (*_default_stack(), *_PRUNE.exercises, *known)}


def _default_stack() -> Sequence[str]:
    return preset_settings("recommended", _TABLE).exercises


def warm_up() -> None:
    """In this process, so that nothing is left to load."""
    for exercise in exercises().values():
        exercise()


class _Taken(BaseException):
    """Another process is compiling this kernel. No handler of errors must catch it."""


class _Claims(event.Listener):  # type: ignore[misc]
    """Locks each kernel that Python calls, and that is not in the cache, as its compile starts."""

    def __init__(self, locks: ExitStack) -> None:
        self._locks, self._depth = locks, 0

    def on_start(self, happening: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            function = happening.data["dispatcher"].py_func
            file = compiling.ready_folder() / f"{function.__module__}.{function.__name__}.lock"
            try:
                self._locks.enter_context(FileLock(file, timeout=0, thread_local=False))
            except Timeout:
                raise _Taken from None

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._locks.close()


def _attempt(exercise: Callable[[], None]) -> bool:
    try:
        with ExitStack() as locks, event.install_listener("numba:compile", _Claims(locks)):
            exercise()
    except _Taken:
        return False
    return True


@cache
def _give_way() -> None:
    """To the run that was waiting, and can now start."""
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def do_part(names: Sequence[str]) -> None:
    """Every process goes down the same list, and passes over what another is busy with."""
    gc.disable()  # Collecting would take an eighth of the time, and the process ends soon.
    known = exercises()
    whole = compiling.EVERYTHING[0] in names
    listed = [name for name in known if whole or name in names]
    busy_until = time.monotonic()
    while left := compiling.missing(listed):
        wanted = compiling.asked_first() or _default_stack()
        urgent = [name for name in left if name in wanted]
        # Nearly all exercises start with the same short kernels, which are worth waiting for.
        patient = urgent and time.monotonic() - busy_until < _PATIENCE_SECONDS
        if whole and not urgent:
            _give_way()
        for name in urgent if patient else dict.fromkeys(urgent + left):
            if _attempt(known[name]):
                (compiling.ready_folder() / name).touch()
                busy_until = time.monotonic()
                break
        else:
            time.sleep(_RETRY_SECONDS)
    for name in names:  # Those with no exercise too, so that nobody waits for them again.
        (compiling.ready_folder() / name).touch()


def main(arguments: list[str]) -> int:
    if arguments[:1] == [compiling.HELPER_OPTION]:
        do_part(arguments[1:])
        os._exit(0)  # There is no point in freeing all that the compiler made.
    compiling.compile_now(compiling.EVERYTHING, Progress())
    return int(bool(compiling.missing(compiling.EVERYTHING)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
