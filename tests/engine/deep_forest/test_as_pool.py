from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import Standardise
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.predicting.keeping import keep_pruned
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.trial import Trial
from workbench.engine.pruning.validation import PoolRows, train_pool
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Growing, Progress

DEEP = PruneSettings(pool="deep-forest", pool_size=20, trees=2, repeats=2, most_kept=7)
TABLE = table_of(mixed_samples(noise=0.7))


@pytest.mark.parametrize("validation", ["out-of-bag", "set-aside"])
def test_every_method_runs_and_the_layers_are_told(validation):
    updates, settings = [], DEEP.changed(validation=validation, methods=("all",), balance=True)
    result = run_prune(TABLE, settings, Progress(updates.append))
    assert all(score.test_error.mean < 0.4 for score in result.methods.values())
    assert isinstance(updates[-1].partial, Growing)
    assert updates[-1].partial.layers == (result.pool.final.validated.cascade.accuracies,)
    assert all(0 <= update.fraction <= 1 for update in updates)


def test_members_are_not_validated_on_rows_whose_class_the_cascade_knows():
    values = np.random.default_rng(0).normal(size=(200, 12))
    noise, deep = samples_of(values, np.arange(200) % 2), 0
    for seed in range(6):
        settings = DEEP.changed(scan="sequence")
        pool = train_pool(
            noise, PoolRows(*[np.arange(200)] * 3), settings, seed, Progress(), lambda: None
        )
        assert pool.ballot.accuracies.mean() < 0.6
        deep += len(pool.cascade.layers)
    assert deep


def test_the_test_rows_classes_change_no_prediction():
    plan = make_plan(TABLE, DEEP)
    problem, classes = plan.problem, plan.problem.samples.classes.copy()
    classes[plan.splits[0].test] = 0
    other = replace(
        plan, problem=replace(problem, samples=replace(problem.samples, classes=classes))
    )
    trials = [Trial(one, DEEP, 0, Progress(), lambda: None) for one in (plan, other)]
    for name in ("mbpep", "pool", "bagging", "kappa"):
        np.testing.assert_array_equal(*(trial.test(name).predictions.predicted for trial in trials))


def test_a_scanning_model_is_saved_whole_and_checked_on_opening(tmp_path):
    samples = samples_of(np.random.default_rng(0).normal(size=(60, 16)), np.arange(60) % 2)
    table, path = table_of(samples, np.arange(60) // 2), tmp_path / "model"
    settings = DEEP.changed(scan="image", margin="always", steps=(Standardise(),), repeats=1)
    trained = keep_pruned(run_prune(table, settings, Progress()), table, Recipe())
    assert trained.model.margin.validation_rows.groups is None
    MODEL.save(trained, path)
    np.testing.assert_array_equal(
        *(one.predict(samples.values, Progress())[1] for one in (trained, MODEL.load(path)))
    )
    steps = trained.model.preprocessing
    scanner, window = steps.steps[1].scanner, steps.steps[1].scanner.windows[-1]
    changes = ({"height": 1}, {"stride": 0}, {"regions_down": 9}, {"forests": ()})
    spoilt = [scanner._replace(windows=(window._replace(**change),)) for change in changes]
    for bad in (*spoilt, scanner._replace(width=5), scanner._replace(columns=scanner.columns + 1)):
        cascade = replace(steps.steps[1], scanner=bad)
        model = replace(
            trained.model, preprocessing=replace(steps, steps=(steps.steps[0], cascade))
        )
        MODEL.save(replace(trained, model=model), path)
        with pytest.raises(UserError, match="damaged"):
            MODEL.load(path)
