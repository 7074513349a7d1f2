"""The longest wait for Stop, in processor seconds, on the long and the wide table.

Work is stopped once after a while, which is mostly within a kernel. That run also shows every long
stretch without a check in Python, and the work is then stopped just as each of those begins.
"""

import time
from contextlib import suppress
from functools import cache, partial
from threading import Event, Thread

import numpy as np

from tests.benchmarks.odd_tables import odd_table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.checks.examine import examine
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS
from workbench.engine.data.samples import fit_steps
from workbench.engine.data.size import size_of
from workbench.engine.learners.learner import at_most
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

_PATIENCE = 2.5
_LONG_STRETCH = 0.4


class _Watched(Progress):
    def __init__(self, last_check):
        super().__init__()
        self.checks, self.stopped_at, self._last = [time.process_time()], None, last_check
        if last_check == 0:
            self.stop()

    def stop(self):
        self.stopped_at = self.stopped_at or time.process_time()
        super().stop()

    def check(self):
        super().check()
        self.checks.append(time.process_time())
        if len(self.checks) - 1 == self._last:
            self.stop()


def _stopped(work, last_check=None, patience=_PATIENCE):
    """The wait, and the stretches between checks."""
    progress, over = _Watched(last_check), Event()

    def stop_in_time():
        while not over.wait(0.02):
            if time.process_time() - progress.checks[0] > patience:
                progress.stop()

    (timer := Thread(target=stop_in_time)).start()
    with suppress(Stopped):
        work(progress)
    ended = time.process_time()
    over.set()
    timer.join()
    return ended - (progress.stopped_at or ended), np.diff([*progress.checks, ended])


def _longest_wait(work):
    wait, stretches = _stopped(work)
    again = [_stopped(work, int(one))[0] for one in np.flatnonzero(stretches > _LONG_STRETCH)[:4]]
    return max(wait, *again, stretches[stretches <= _LONG_STRETCH].max(initial=0))


@cache
def _samples(name):
    return pose_problem(odd_table(name)).samples


def _fitting(learner, name):
    learner.fit(_samples("tiny"), 1, Progress())
    return _longest_wait(partial(learner.fit, _samples(name), 1))


def _predicting(learner, name):
    samples = _samples(name)
    # Their models' size does not depend on these, so a short fit serves.
    quick = {key: 1 for key in ("epochs",) if key in learner.parameters()}
    model = learner.changed(**quick).fit(at_most(5000, samples, 1), 1, Progress())
    model.outputs(samples.values[:1])
    width = size_of(samples).inputs + samples.class_count
    work = partial(in_blocks, model.outputs, samples.values, width)
    wait, stretches = _stopped(work, patience=0.5)
    return max(wait, stretches.max())


def _step(kind, name):
    def fitting(name):
        table = odd_table(name)
        return partial(fit_steps, (kind().suited_to(table, table.columns),), _samples(name))

    with suppress(UserError):  # The table does not suit the step.
        fitting("tiny")()
    with suppress(UserError):
        fitting(name)()
        return _longest_wait(fitting(name))
    return 0.0


def _whole(work, name):
    work(odd_table("tiny"), Progress())
    table = odd_table(name)
    return max(_stopped(partial(work, table), patience=after)[0] for after in (0.01, 0.7, 2, 5))


def _cases():
    for learner in LEARNERS.values():
        yield f"fit {learner.name}", partial(_fitting, learner)
        yield f"predict {learner.name}", partial(_predicting, learner)
    for kind in LEARNED_STEPS:
        if not kind.reads_texts:  # These tables have none.
            yield kind.key, partial(_step, kind)

    def stack(table, progress):
        run_stack(table, preset_settings("recommended", table).changed(jobs=1), progress)

    def prune(table, progress):
        run_prune(table, PruneSettings(jobs=1), progress)

    for work in (stack, prune, examine):
        yield work.__name__, partial(_whole, work)


def run(report):
    print(f"\n{'Longest wait for Stop (s)':28}  long   wide")
    with ONE_MATRIX_THREAD:
        for title, case in _cases():
            waits = [report.kept(f"{title}: {one}", partial(case, one)) for one in ("long", "wide")]
            print("{:28}{:6.2f} {:6.2f}".format(title, *waits), flush=True)
    print("Target: 1 s.")
