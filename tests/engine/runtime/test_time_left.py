from dataclasses import dataclass

import pytest

from tests.samples import mixed_samples, table_of
from workbench.engine.evaluation import meter
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.runtime import workload
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.time_left import TimeLeft
from workbench.engine.runtime.workload import Workload
from workbench.engine.stacking import tracking
from workbench.engine.stacking.forecast import forecast_seconds
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


class Clock:
    """Stands in for the module `time`. It moves only when a test moves it."""

    now = 0.0

    def __call__(self):
        return self.now

    thread_time = perf_counter = __call__


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in (workload, meter, tracking):
        monkeypatch.setattr(module, "time", clock)
    return clock


def test_the_time_left_counts_down_and_never_ends_early(clock):
    left = TimeLeft(clock)
    clock.now = 0.5
    left.hear(0.1)
    assert left.text == ""
    clock.now = 60
    left.hear(0.25)
    assert left.text == "about 3 min left"
    clock.now = 200
    assert left.text == "about 40 s left"
    clock.now = 500
    assert left.seconds > 0


def test_pieces_count_by_their_measured_cost(clock):
    work = Workload()
    work.expect("cheap", 10)
    work.expect("dear", 2)
    work.expect("alike", 1, like="dear")
    work.guess("dear", 30)
    with work.doing("cheap", 5):
        clock.now += 5
    assert work.fraction() == pytest.approx(5 / (10 + 3 * 30))
    with work.doing("dear", 1):
        clock.now += 10
    assert work.fraction() == pytest.approx(15 / (10 + 3 * 10))
    work.cancel("alike")
    assert work.fraction(slowdown=1.2) == pytest.approx(15 / (15 + 1.2 * 15))
    assert work.fraction() == pytest.approx(15 / (10 + 2 * 10))


def test_a_piece_under_way_counts_and_the_fraction_never_falls(clock):
    work = Workload()
    work.expect("fit", 2)
    with work.doing("fit", 1) as piece:
        clock.now, piece.fraction = 10, 0.5
        assert work.fraction() == pytest.approx(0.25)
        work.expect("fit", 100)
        assert work.fraction() == pytest.approx(0.25)


def test_a_costly_level_1_is_foreseen(monkeypatch, clock):
    @dataclass(frozen=True)
    class Quick(NaiveBayes):
        growth, row_seconds = 1.0, 5e-6

        def fit(self, samples, *more):
            clock.now += self.row_seconds * len(samples.classes)
            return super().fit(samples, *more)

    class Slow(Quick):
        row_seconds = 5e-4

    table, updates = table_of(mixed_samples(200)), []
    settings = StackSettings(members=(Quick(),), metas=(Slow(),), folds=5, jobs=1)
    monkeypatch.setattr(tracking, "_QUICK_SECONDS", -1)
    run_stack(table, settings, Progress(updates.append))
    # Level 0 has 15 of the 20 fits, but takes a few hundredths of the time.
    assert max(one.fraction for one in updates if one.message != "Testing level 1") < 0.3
    fractions = [one.fraction for one in updates]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("rows", [130, 514, 700])
def test_trial_fits_find_the_cost_of_a_far_larger_one(clock, rows):
    @dataclass(frozen=True)
    class Priced(NaiveBayes):
        growth = 1.0

        def fit(self, samples, *more):
            clock.now += 1e-3 + 1e-6 * len(samples.classes)
            return super().fit(samples, *more)

    fits = meter.Meter(Workload(), [Priced()], [(1_000_000, 10)] * 2)
    assert fits.try_out(Priced(), mixed_samples(rows), Progress()) == pytest.approx(2, rel=0.3)


def test_the_forecast_grows_with_the_work(clock):
    @dataclass(frozen=True)
    class Priced(NaiveBayes):
        growth = 1.0

        def fit(self, samples, *more):
            clock.now += 1e-5 * len(samples.classes)
            return super().fit(samples, *more)

    settings = StackSettings(members=(Priced(),), metas=(Priced(),), folds=5, jobs=1)
    small, large = (
        forecast_seconds(table_of(mixed_samples(rows)), settings, Progress())
        for rows in (100, 30_000)
    )
    assert large / small == pytest.approx(300, rel=0.05)
