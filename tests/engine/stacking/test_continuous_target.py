from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from tests.samples import mixed_samples, number_samples, table_of
from workbench import RidgeRegressor
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.learned import SelectBest, Standardise
from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import measure_errors
from workbench.engine.evaluation.plan import make_plan, plan_on_folds
from workbench.engine.evaluation.standings import estimates
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS_FOR, metas_named
from workbench.engine.stacking.front import stack_front
from workbench.engine.stacking.model import fit_stack
from workbench.engine.stacking.run import run_stack, stack_on_plan
from workbench.engine.stacking.settings import StackSettings

SAMPLES = number_samples()
QUICK = StackSettings(
    members=(REGRESSORS["ridge"], REGRESSORS["cart"]),
    metas=metas_named("blend", Task.REGRESSION),
    folds=5,
    jobs=1,
).for_task(Task.REGRESSION)


def stack(samples=SAMPLES, groups=None, **changes):
    return run_stack(table_of(samples, groups), QUICK.changed(**changes), Progress())


def test_the_scores_equal_scikit_learns_and_lie_within_their_intervals():
    result = stack(replace(SAMPLES, weights=1.0 + np.arange(150) % 3))
    own, found = result.stack, estimates(result, result.stack)
    oracles = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
    assert list(found) == list(oracles)
    for key, oracle in oracles.items():
        expected = oracle(own.observed, own.predicted, sample_weight=own.weights)
        assert found[key].low < found[key].mean == pytest.approx(expected)
        assert found[key].mean < found[key].high
    assert result.beats_guessing and "always guessing the mean" in result.verdict


@pytest.mark.parametrize("key", ["rmse", "mae", "r2"])
def test_an_interval_is_that_of_leaving_out_each_block_of_rows(key):
    result = stack(replace(SAMPLES, weights=1.0 + np.arange(150) % 3), test="split")
    metric, blocks, own = result.metrics[key], result.plan.blocks, result.stack
    without = np.array([metric.of(own.take(blocks != block)) for block in range(20)])
    margin = 2.093024 * np.sqrt(19 * without.var())  # Student's t, with 19 degrees of freedom
    found = estimates(result, own)[key]
    loss, worst = (1 - found.mean, 1 - found.low) if key == "r2" else (found.mean, found.high)
    assert worst == pytest.approx(loss * np.exp(margin / loss))


def test_every_fold_gets_its_share_of_each_tenth_of_the_target():
    plan = make_plan(table_of(SAMPLES), QUICK)
    tenths = SAMPLES.targets.argsort().argsort() // 15
    assert all(np.bincount(tenths[split.test]).tolist() == [3] * 10 for split in plan.splits)


def test_krogh_and_vedelsbys_split_by_hand():
    found = measure_errors(np.array([[1.0, -1, 3], [3, 1, -1]]), np.ones(3)).values
    expected = {"member_error": 11 / 3, "ambiguity": 2, "average_error": 5 / 3}
    assert found == pytest.approx(expected | {"error_correlation": -0.5, "ambiguity_share": 6 / 11})


@pytest.mark.slow
@pytest.mark.parametrize("meta", METAS_FOR[Task.REGRESSION].values(), ids=lambda one: one.name)
def test_any_learner_can_stand_at_level_1(meta):
    result = stack(metas=(meta,), folds=2)
    assert result.score.mean < 0.75 * SAMPLES.targets.std()


@pytest.mark.parametrize(
    "changes",
    [{}, {"test": "split"}, {"members": QUICK.members[:1], "metas": ()}, {"prune": "1"}],
    ids=["folds", "split", "alone", "pruned"],
)
@pytest.mark.parametrize("log_scale", [False, True])
def test_a_splits_model_gives_the_predictions_and_intervals_that_were_tested(changes, log_scale):
    result = stack(replace(SAMPLES, log_scale=log_scale), **changes)
    tested = result.stack.take(result.plan.entries[-1])
    model = fit_stack(result, Progress(), len(result.plan.splits) - 1)
    outputs = model.outputs(SAMPLES.values[result.plan.splits[-1].test])
    np.testing.assert_allclose(outputs, np.column_stack((tested.predicted, tested.bounds)))


def test_an_amount_is_never_predicted_below_0_on_any_road():
    amounts = SAMPLES.with_targets(np.maximum(SAMPLES.targets - 22, 0))
    result, pool = stack(amounts, members=QUICK.members[:1], metas=()), (REGRESSORS["ridge"],)
    settings = PruneSettings(pool="learners", learners=pool, pool_size=4, repeats=2, jobs=1)
    pruned = run_prune(table_of(amounts), settings, Progress())
    fitted = RidgeRegressor().fit(amounts.values, amounts.targets)
    before = fitted.predict(amounts.values)
    assert (fitted.predict_interval(amounts.values)[:, 1] > 0).all()
    assert (fitted.predict(amounts.values) == before).all() and before.min() == 0
    assert result.stack.predicted.min() == pruned.main.predictions.predicted.min() == 0
    assert pruned.expected_error(pruned.selected).mean == pytest.approx(pruned.score.mean)
    for model in (fit_stack(result, Progress()), pruned.model()):
        assert model.outputs(amounts.values)[:, :2].min() == 0


@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e9, 0), (1, 1e6)])
def test_the_targets_units_change_nothing(factor, offset):
    usual, other = stack(), stack(SAMPLES.with_targets(SAMPLES.targets * factor + offset))
    np.testing.assert_allclose((other.stack.bounds - offset) / factor, usual.stack.bounds, 1e-5)
    for key, lead in usual.comparisons.items():
        assert other.comparisons[key].p_value == pytest.approx(lead.p_value, 1e-3)
    points = (stack_front(result, Progress()).points for result in (usual, other))
    assert len({tuple(point.members for point in front) for front in points}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 5], ids=["ordinary inner folds", "shared fits"])
@pytest.mark.parametrize(("protocol", "leaked"), [("nested", False), ("paper", True)])
def test_only_the_papers_protocol_lets_test_rows_shape_a_prediction(count, protocol, leaked):
    settings = QUICK.changed(
        members=tuple(REGRESSORS.values()) if protocol == "nested" else QUICK.members,
        metas=metas_named("auto", Task.REGRESSION),
        steps=(Standardise(), SelectBest(count=4)),
        protocol=protocol,
        inner_rows=30,
    )
    samples, random = replace(number_samples(60), log_scale=count == 3), np.random.default_rng(0)
    folds = np.arange(60) % count
    values, targets = samples.values.copy(), samples.targets.copy()
    values[count::count, :3] = random.normal(0, 50, (60 // count - 1, 3))
    targets[folds == 0] = random.uniform(1, 1000, 60 // count)

    def first_prediction(changed):
        table = table_of(changed)
        plan = plan_on_folds(pose_problem(table), table, [folds])
        result = stack_on_plan(table, plan, settings, Progress())
        return result.stack.predicted[0], result.stack.bounds[0].tolist(), result.choices[0]

    usual = first_prediction(samples)
    changes = replace(samples, values=values), samples.with_targets(targets)
    assert [first_prediction(changed) != usual for changed in changes] == [leaked, leaked]


@pytest.mark.slow
def test_subjects_without_a_signal_are_not_predicted_and_their_intervals_hold():
    random, subjects, called, covered = np.random.default_rng(0), np.arange(160) // 4, 0, []
    for _ in range(12):
        values = SAMPLES.values[subjects] + random.normal(0, 0.01, (160, 5)) * [1, 1, 1, 0, 0]
        samples = replace(number_samples(160), values=values)
        result = stack(samples.with_targets(random.normal(size=40)[subjects]), subjects)
        called += result.beats_guessing
        covered.append(result.stack.covered.mean())
    assert called == 0 and 0.86 < np.mean(covered) < 0.95


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"balance": True}, "'Balance the classes' is for classes"),
        ({"costs": "a=2"}, "is for classes"),
        ({"metric": "auc"}, "AUC is no metric for a continuous target. Use rmse, mae, r2"),
    ],
)
def test_a_setting_for_classes_is_refused(changes, cause):
    with pytest.raises(UserError, match=cause):
        stack(**changes)


def test_learners_of_the_other_task_and_a_logarithm_of_0_are_refused():
    with pytest.raises(UserError, match="set up for a continuous target, and not for classes"):
        stack(mixed_samples())
    with pytest.raises(UserError, match="0 or less in 1 row"):
        stack(replace(SAMPLES, log_scale=True).with_targets(np.arange(150.0)))
