from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import nnls

from tests.samples import mixed_samples, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.data.problem import pose_problem
from workbench.engine.evaluation.plan import plan_on_folds
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.pruning.pareto import draw_search, search_weighted_front
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.front import stack_front, time_prices
from workbench.engine.stacking.limit import Limit
from workbench.engine.stacking.model import fit_stack
from workbench.engine.stacking.run import run_stack, stack_on_plan, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.subsets import residual_products
from workbench.engine.stacking.variants import variant_of

SETTINGS = StackSettings(
    members=learners_named("nb,c45,oner,discriminant,knn"), metas=metas_named("blend"), folds=5
)
SAMPLES = mixed_samples(150, noise=0.8)
TWO_CLASSES = replace(SAMPLES, classes=SAMPLES.classes % 2, class_count=2)
PRICES = (("nb", 5), ("c45", 20), ("oner", 1), ("discriminant", 300), ("knn", 674))


def stack(samples=SAMPLES, **changes):
    return run_stack(table_of(samples), SETTINGS.changed(**changes), Progress())


def least_squares(residuals):
    """The least squared length of a mean of these rows, by scipy's non-negative least squares."""
    heavy = 1e3  # holds the weights' sum at 1
    system = np.vstack((residuals.T, np.full(len(residuals), heavy)))
    weights = nnls(system, np.append(np.zeros(residuals.shape[1]), heavy))[0]
    return np.sum((weights / weights.sum() @ residuals) ** 2)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_what_brute_force_does(seed):
    random, count = np.random.default_rng(seed), 10
    residuals = random.normal(size=(count, 3)) @ random.normal(size=(3, 40)) / 100
    residuals += random.normal(size=40) / 30 + random.normal(size=(count, 40)) / 40
    residuals[1] = residuals[0]  # a copy makes the system singular
    prices = random.integers(1, 200, count) if seed % 2 else np.ones(count, np.int64)
    draws = draw_search(count, seed)
    front = search_weighted_front(residuals @ residuals.T, prices, draws, Progress())
    found = [(prices[list(point.members)].sum(), point.error) for point in front]
    for point in front:
        own = least_squares(residuals[list(point.members)])
        assert point.error == pytest.approx(own, abs=1e-6)
    for size in range(1, count + 1):
        for subset in map(list, combinations(range(count), size)):
            best = min(error for price, error in found if price <= prices[subset].sum())
            assert best <= least_squares(residuals[subset]) + 1e-6


def test_a_members_own_product_is_about_its_brier_score_on_the_training_rows():
    result = stack()
    products = residual_products(result.plan, result.runs, 0, result.settings, Progress())
    truth = np.eye(3)[SAMPLES.classes[result.plan.splits[0].training]]
    run = result.runs[3]
    brier = ((run.calibrations[0].of(run.inner[0]) - truth) ** 2).sum(axis=1).mean() / 2
    assert products[3, 3] == pytest.approx(brier, rel=0.03)


@pytest.mark.parametrize("count", [3, 5], ids=["ordinary inner folds", "shared fits"])
@pytest.mark.parametrize("prune", ["auto", "2", Limit(330, PRICES).text])
def test_the_classes_of_test_rows_change_no_choice(count, prune):
    folds = np.arange(150) % count

    def first_split(classes):
        table = table_of(replace(SAMPLES, classes=classes))
        plan = plan_on_folds(pose_problem(table), table, [folds])
        result = stack_on_plan(table, plan, SETTINGS.changed(prune=prune), Progress())
        products = residual_products(plan, result.runs, 0, result.settings, Progress())
        own = result.stack.probabilities[plan.entries[0]]
        return result.choices[0], own.tolist(), products.tolist()

    honest = first_split(SAMPLES.classes)
    assert honest[0].pruned
    assert first_split(np.where(folds == 0, (SAMPLES.classes + 1) % 3, SAMPLES.classes)) == honest


@pytest.mark.parametrize(
    ("prices", "changes"),
    [((), {}), (PRICES, {"test": "split"}), ((), {"tune_threshold": True, "balance": True})],
)
def test_each_point_has_the_score_and_the_model_of_its_variant(prices, changes, monkeypatch):
    whole = stack(TWO_CLASSES, **changes)
    monkeypatch.setattr(NaiveBayes, "fit", None)
    front = stack_front(whole, Progress(), prices)
    assert len(front.points) > 2 and front.default.prune == "auto"
    assert (front.points[-1].prune, front.points[-1].score) == ("", whole.score)
    for point in front.points[:-1]:
        variant = variant_of(whole, whole.settings.changed(prune=point.prune), Progress())
        assert (variant.score, front.point_for(variant)) == (point.score, point)
        assert variant.hindsight == (point is not front.default)
        assert stack_front(variant, Progress(), prices) is front


@pytest.mark.parametrize("prices", [(), PRICES])
def test_the_ring_has_the_score_of_the_verdict_under_any_limit(prices):
    whole = stack(TWO_CLASSES, metric="brier")
    for prune in ("auto", "1", "2", "3", "4", "5", Limit(330, PRICES).text):
        variant = variant_of(whole, whole.settings.changed(prune=prune), Progress())
        front = stack_front(variant, Progress(), prices)
        assert front.point_for(variant).score == variant.score
        assert (front.default.prune, front.points[-1].prune) == ("auto", "")


def test_the_front_follows_a_threshold_that_was_moved_by_hand():
    moved = with_threshold(stack(TWO_CLASSES), 0.9)
    point = stack_front(moved, Progress()).points[0]
    variant = variant_of(moved, moved.settings.changed(prune=point.prune), Progress())
    assert (variant.score, variant.threshold) == (point.score, 0.9)


def test_the_model_has_the_kept_members_and_each_split_its_own():
    result = stack(prune="2")
    model = fit_stack(result, Progress())
    assert [one.learner for one in model.members] == [run.learner for run in result.kept()]
    assert len(model.members) == 2 and "Pruning keeps 2 of its 5 members" in result.verdict
    for split, entries in enumerate(result.plan.entries):
        values = SAMPLES.values[result.plan.splits[split].test]
        shares = fit_stack(result, Progress(), split).outputs(values)
        np.testing.assert_allclose(shares, result.stack.probabilities[entries], atol=1e-5)


def test_the_verdict_of_one_split_speaks_of_no_folds():
    assert "For the test, the training rows chose" in stack(prune="2", test="split").verdict


def test_measured_times_change_no_result():
    whole = stack(jobs=1)
    assert 990 < sum(price for _, price in time_prices(whole)) < 1010
    untimed = tuple(replace(run, seconds_a_row=0.0) for run in whole.stored)
    old = replace(whole, stored=untimed)
    assert time_prices(old) == ()
    for prune in ("auto", Limit(25, PRICES).text):
        variant = variant_of(old, old.settings.changed(prune=prune), Progress())
        afresh = stack(prune=prune, jobs=3)
        assert (variant.pruned, variant.choices) == (afresh.pruned, afresh.choices)
        np.testing.assert_array_equal(variant.stack.probabilities, afresh.stack.probabilities)
    assert {"discriminant", "knn"} <= {learner.key for learner in afresh.pruned}


def test_stop_ends_the_work():
    progress = Progress(lambda _: progress.stop())
    with pytest.raises(Stopped):
        stack_front(stack(), progress)


@pytest.mark.parametrize("text", ["0", "yes", "2.5", "-1", "5:", "5:nb=0", "5:nb=1001", "5:nb=2"])
def test_a_wrong_limit_is_refused(text):
    with pytest.raises(UserError, match="Prune the stack"):
        stack(prune=text)
