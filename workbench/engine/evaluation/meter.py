"""Counts learners' fits and predictions into a run's workload."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from statistics import median_low

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import size_of
from workbench.engine.learners.learner import Learner, at_most
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.workload import Piece, Workload

_FIRST_TRIAL_ROWS = 32
_TRIAL_SECONDS = 0.02
_SLOW_TRIAL_SECONDS = 2.0  # after a first one as long as this, a second is not worth its time


class Meter:
    """Times the fits on one kind of table: the user's, or those that level 1 learns from."""

    def __init__(
        self, workload: Workload, learners: Sequence[Learner], fits: Sequence[tuple[int, int]]
    ) -> None:
        """`fits` has the training and test rows of each fit that every learner is to make."""
        self.workload, self._learners = workload, learners
        self._trainings, self._tested = [rows for rows, _ in fits], sum(n + 1 for _, n in fits)
        self.seconds_a_row: dict[Learner, float] = {}
        """Each learner's quickest prediction, as other work can only slow one down."""
        workload.expect((self, "prepare"), sum(self._trainings) * bool(learners))
        for learner in learners:
            workload.expect((self, learner, "fit"), _units(learner, self._trainings))
            workload.expect((self, learner, "predict"), self._tested)

    def cancel(self, learner: Learner) -> None:
        """Forget the work that this learner has not started."""
        self.workload.cancel((self, learner, "fit"))
        self.workload.cancel((self, learner, "predict"))

    def fitting(self, learner: Learner, rows: Sequence[int]) -> AbstractContextManager[Piece]:
        """Time one batch of fits, which have these numbers of rows."""
        return self.workload.doing((self, learner, "fit"), _units(learner, rows))

    @contextmanager
    def predicting(self, learner: Learner, rows: int) -> Iterator[None]:
        """Time the prediction of so many rows."""
        with self.workload.doing((self, learner, "predict"), rows + 1) as piece:
            yield
            # By the clock, since Windows counts processor time in steps of 16 ms.
            pace = (time.perf_counter() - piece.began) / piece.units
        self.seconds_a_row[learner] = min(pace, self.seconds_a_row.get(learner, pace))

    def preparing(self, rows: int) -> AbstractContextManager[Piece]:
        """Time the copying of so many rows, and the fitting of the learned steps."""
        return self.workload.doing((self, "prepare"), rows)

    def unmeasured(self) -> list[Learner]:
        """Return the learners whose cost has not yet been measured."""
        measured = self.workload.is_measured
        return [one for one in self._learners if not measured((self, one, "predict"))]

    def try_preparing(self, prepare: Callable[[], object], rows: int) -> float:
        """Estimate the seconds of the learned steps in all fits, from a trial on so many rows."""
        started = time.thread_time()
        prepare()
        a_row = (time.thread_time() - started) / rows
        self.workload.guess((self, "prepare"), a_row)
        return a_row * sum(self._trainings)

    def try_out(self, learner: Learner, samples: Samples, progress: Progress) -> float:
        """Estimate the seconds of the learner's expected fits, from small ones on `samples`."""
        usual = median_low(self._trainings)
        try:
            a_fit, a_row = _tried(learner, samples, usual, progress)
        except Stopped:
            raise
        except Exception:  # the run will leave it out, and say why
            a_fit = a_row = 0.0
        # A batch takes about as long as one fit alone.
        a_fit /= min(learner.fits_at_once(size_of(samples).with_rows(usual)), len(self._trainings))
        a_unit = a_fit / _units(learner, [usual])
        self.workload.guess((self, learner, "fit"), a_unit)
        self.workload.guess((self, learner, "predict"), a_row)
        return a_unit * _units(learner, self._trainings) + a_row * self._tested


def _units(learner: Learner, fits: Sequence[int]) -> float:
    return float(sum(learner.rows_used(rows) ** learner.growth for rows in fits))


def _tried(
    learner: Learner, samples: Samples, rows: int, progress: Progress
) -> tuple[float, float]:
    """The seconds to fit so many rows, and to predict one.

    The trials grow until one takes long enough to time. The last two tell a fit's fixed cost from
    the part that grows.
    """
    most = min(learner.rows_used(rows), len(samples.classes))
    # A learner's first use also loads its code, which the other fits will not have to.
    learner.fit_tuned(at_most(4, samples, 0), 0, progress).model.outputs(samples.values[:1])
    size, trials = max(_FIRST_TRIAL_ROWS, 2 * samples.class_count), [(0.0, 0.0)]
    while True:
        # Two trials of nearly one size would make any noise look like a steep slope.
        size = most if 2 * size > most else size
        part = at_most(size, samples, 0)
        started = time.thread_time()
        model = learner.fit_tuned(part, 0, progress).model
        seconds = time.thread_time() - started
        trials.append((_units(learner, [len(part.classes)]), seconds))
        if size >= most or seconds > (_TRIAL_SECONDS if len(trials) > 2 else _SLOW_TRIAL_SECONDS):
            break
        size *= 4
    tested, started = part.values[:500], time.thread_time()
    model.outputs(tested)
    a_row = (time.thread_time() - started) / len(tested)
    (fewer, quicker), (units, seconds) = trials[-2:]
    slope = max(seconds - quicker, seconds / 10) / (units - fewer)
    return seconds + slope * (_units(learner, [rows]) - units), a_row
