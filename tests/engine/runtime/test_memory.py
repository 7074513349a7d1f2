import threading
from dataclasses import dataclass

import pytest

from tests.benchmarks.odd_tables import odd_table
from tests.models import as_new_table, every_model
from tests.samples import mixed_samples, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.predicting.predict import predict_table
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime import memory
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

TABLE = table_of(mixed_samples())


@pytest.fixture
def free(monkeypatch):
    return lambda size: monkeypatch.setattr(memory, "free_bytes", lambda: size)


def unheard():
    return Progress(lambda update: pytest.fail("The work began."))


@pytest.mark.parametrize(("size", "jobs"), [(100e9, 8), (10e9, 3), (5e9, 1)])
def test_as_many_tasks_run_as_fit(free, size, jobs):
    free(size)
    assert jobs_that_fit(Need(2e9, 2e9), 8, "This", "") == jobs


def test_a_refusal_gives_both_sizes_and_the_advice(free):
    free(1e9)
    with pytest.raises(UserError, match=r"This needs about 4.0 GB .* spare 900 MB. Use less\."):
        jobs_that_fit(Need(2e9, 2e9), 8, "This", "Use less.")


def test_a_stack_fits_one_at_a_time_before_it_refuses(free):
    threads = set()

    @dataclass(frozen=True)
    class Hungry(NaiveBayes):
        def memory(self, size):
            return 1e9

        def fit(self, *arguments):
            threads.add(threading.get_ident())
            return super().fit(*arguments)

    settings = StackSettings(members=(Hungry(),), metas=(Blend(),), jobs=4)
    free(2e9)
    assert run_stack(TABLE, settings, Progress()).settings == settings
    assert len(threads) == 1
    free(1e9)
    with pytest.raises(UserError, match="Leave out the member NB"):
        run_stack(TABLE, settings, unheard())


@pytest.mark.parametrize(("name", "size"), [("rf", 8e9), ("discriminant", 0.4e9)])
def test_columns_of_many_labels_are_named_as_the_cause(free, name, size):
    free(size)
    settings = StackSettings(members=learners_named(f"nb,{name}"), metas=(Blend(),))
    advice = f"Leave out the member {settings.members[1].label}, or remove the columns that have"
    with pytest.raises(UserError, match=advice):
        run_stack(odd_table("many-label"), settings, unheard())


def test_too_many_folds_are_refused_before_their_rows_are_listed(free):
    free(1e9)
    settings = StackSettings(members=(NaiveBayes(),), metas=(Blend(),), folds=100, repeats=100)
    with pytest.raises(UserError, match="fewer folds or repeats"):
        run_stack(odd_table("many-label"), settings, unheard())


def test_a_pool_that_cannot_fit_is_refused(free):
    free(8e9)
    with pytest.raises(UserError, match=r"This pool needs .* Use fewer members"):
        run_prune(odd_table("many-label"), PruneSettings(pool="rf"), unheard())


def test_predictions_that_cannot_fit_are_refused(free):
    trained = next(iter(every_model().values()))
    free(100)
    with pytest.raises(UserError, match="in parts"):
        predict_table(trained, as_new_table(), unheard())
