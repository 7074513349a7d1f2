from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from tests.samples import mixed_samples, samples_of
from workbench.engine.learners.boosted.bins import bin_columns
from workbench.engine.learners.boosted.export import as_trees
from workbench.engine.learners.boosted.gradients import for_each_class
from workbench.engine.learners.boosted.growth import Booster, Schedule
from workbench.engine.learners.boosted.labels import label_statistics
from workbench.engine.learners.boosting import BoostedModel, Boosting
from workbench.engine.learners.linear import softmax
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.runtime.progress import Progress


def fit(samples, **changes):
    model = Boosting(**changes).fit(samples, 1, Progress())
    model.check_model(samples.label_counts, samples.class_count)
    return model


def log_loss(model, samples):
    shares = model.outputs(samples.values)
    return -np.log(shares[np.arange(len(shares)), samples.classes]).mean()


def chosen_rounds(samples, **changes):
    return Boosting(rounds=AUTO, **changes).fit_tuned(samples, 1, Progress()).learner.rounds


def test_weighted_trees_of_two_classes_are_scikit_learns():
    random = np.random.default_rng(0)
    values, weights = random.integers(12, size=(2000, 4)), random.uniform(0.5, 1.5, 2000)
    classes = 1 * (values[:, 0] * values[:, 1] + random.normal(0, 15, 2000) > 30)
    weights /= weights.mean()
    samples = samples_of(values, classes, weights=weights)
    ours = fit(samples, rounds=8, rate=0.1, depth=4, least_leaf=20, column_share=1)
    theirs = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=8, max_depth=4, min_samples_leaf=20, l2_regularization=1
    )
    with threadpool_limits(1):
        expected = theirs.fit(values, classes, sample_weight=weights).predict_proba(values)
    assert ours.outputs(samples.values) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("classes", [3, 7, 20])
def test_a_stump_of_many_classes_is_the_best_of_all_splits(classes):
    random = np.random.default_rng(classes)
    values, labels = random.normal(size=(120, 3)), np.arange(120) % classes
    model = fit(samples_of(values, labels), rounds=1, rate=1, depth=1, least_leaf=7, column_share=1)
    shares = np.bincount(labels) / 120
    slopes = np.eye(classes)[labels] - shares

    def step(side):
        return slopes[side].sum(axis=0) / (side.sum() * shares * (1 - shares) + 1)

    splits = [cells <= edge for cells in values.T for edge in np.sort(cells)[6:-7]]
    left = max(splits, key=lambda one: sum(step(s) @ slopes[s].sum(axis=0) for s in (one, ~one)))
    expected = softmax(np.log(shares) + np.where(left[:, None], step(left), step(~left)))
    assert model.outputs(values) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_model_gives_the_scores_that_growth_kept_for_all_rows(classes):
    samples = mixed_samples(300, gaps=0.15, noise=1)
    samples = replace(samples, classes=samples.classes % classes, class_count=classes)
    binned, start = bin_columns(samples, 1, Progress()), np.zeros(classes)
    schedule, held_out = Schedule(0.2, 5, 2, 3), np.arange(0, 300, 4)
    booster = Booster(samples, binned, held_out, start, schedule, 1, Progress())
    trees = as_trees(booster.grow(20), binned, samples)
    model = BoostedModel(fit(samples, rounds=1).missing_values, start, trees)
    kept = for_each_class(booster.gradients.scores[:, :300].T.astype(float), classes)
    assert model.outputs(samples.values) == pytest.approx(softmax(kept), abs=1e-5)
    assert (trees.nodes["weight"][trees.roots] == 225).all()


def test_bins_count_the_edges_below_and_missing_values_have_their_own():
    values = np.random.default_rng(0).normal(size=(700, 3))
    values[:, 1], values[::9, 2] = values[:, 1].round(), np.nan
    binned = bin_columns(samples_of(values, np.arange(700) % 2), 1, Progress())
    assert (binned.bins == (values[:, :, None] > binned.edges).sum(axis=2)).all()
    assert binned.sizes.tolist() == [256, len(set(values[:, 1])), 256]
    assert ((binned.bins[:, 2] == 0) == np.isnan(values[:, 2])).all()


def test_one_split_parts_few_labels_in_any_way():
    labels = np.arange(160) % 8
    classes = np.isin(labels, (0, 3, 4, 7)).astype(int)
    samples = samples_of(np.where(labels == 7, np.nan, labels), classes, [7])
    shares = fit(samples, rounds=1, depth=1).outputs(samples.values)
    assert (shares.argmax(axis=1) == classes).all()


def labelled(effect, classes):
    """Training and test rows. A number tells of the class, and so may 2,000 labels."""
    random = np.random.default_rng(0)
    number, label = random.normal(size=16_000), random.integers(2000, size=16_000)
    scores = np.outer(number, np.arange(classes)) + random.gumbel(size=(16_000, classes))
    scores += random.normal(0, effect, (2000, classes))[label]
    samples = samples_of(np.column_stack((number, label)), scores.argmax(axis=1), [0, 2000])
    return samples.take(np.arange(8000)), samples.take(np.arange(8000, 16_000))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("effect", "most"), [(0, 1.01), (2, 0.85)])
def test_thousands_of_labels_help_if_they_tell_and_do_no_harm_if_not(effect, most, classes):
    both = labelled(effect, classes)
    without = [one.with_values(one.values[:, :1].copy(), one.label_counts[:1]) for one in both]
    losses = [log_loss(fit(part, rounds=30, depth=3), test) for part, test in (both, without)]
    assert losses[0] < most * losses[1]


def test_a_rows_statistic_knows_nothing_of_its_groups_classes():
    random = np.random.default_rng(0)
    samples = samples_of(random.integers(3, size=90), 1 * (random.random(90) < 0.2), [3])
    samples = replace(samples, groups=np.arange(90) // 6 * 100)
    ours = np.flatnonzero(samples.groups == 700)
    shuffled = samples.classes.copy()
    shuffled[ours] = np.roll(shuffled[ours], 1)
    assert (shuffled != samples.classes).any()
    [(before, of_labels)], [(after, _)] = (
        label_statistics(replace(samples, classes=classes), 0, np.random.default_rng(1))
        for classes in (samples.classes, shuffled)
    )
    assert (before[ours] == after[ours]).all() and (before != after).any()
    hits, prior = samples.classes[samples.values[:, 0] == 0] == 0, np.mean(samples.classes == 0)
    assert of_labels[[0, 3]] == pytest.approx([(hits.sum() + 5 * prior) / (len(hits) + 5), prior])


def test_a_small_share_of_columns_still_finds_the_one_that_tells():
    values = np.random.default_rng(0).normal(size=(100, 2000))
    trees = fit(samples_of(values, 1 * (values[:, 1234] > 0)), rounds=20, column_share=0.005).trees
    assert (trees.nodes["column"][trees.roots] == 1234).sum() >= 6  # 0.1 are expected by chance


def test_early_stopping_ends_soon_on_noise_and_late_on_a_rule():
    random = np.random.default_rng(0)
    values = random.normal(size=(400, 5))
    assert chosen_rounds(samples_of(values, random.integers(2, size=400))) == 10
    rule = samples_of(values, 1 * (values[:, :3].sum(axis=1) > 0))
    learner, model = Boosting(rounds=AUTO, depth=1).fit_tuned(rule, 1, Progress())
    assert learner.rounds > 100 and not learner.tuned
    assert (model.outputs(values) == learner.fit(rule, 1, Progress()).outputs(values)).all()


def test_early_stopping_keeps_replicates_together():
    random, groups = np.random.default_rng(0), np.arange(400) // 5
    samples = samples_of(random.normal(size=(80, 5))[groups], random.integers(2, size=80)[groups])
    assert chosen_rounds(replace(samples, groups=groups)) == 10 < 50 < chosen_rounds(samples)


def test_early_stopping_heeds_the_weights():
    random, is_noise = np.random.default_rng(0), np.arange(600) % 3 > 0
    values = random.normal(size=(600, 3))
    classes = np.where(is_noise, random.integers(2, size=600), values.sum(axis=1) > 0)
    weighted = samples_of(values, classes, weights=np.where(is_noise, 1e-3, 1))
    assert chosen_rounds(weighted, depth=2) > 3 * chosen_rounds(
        samples_of(values, classes), depth=2
    )


def test_other_parameters_are_chosen_beside_the_rounds_and_one_group_needs_no_folds():
    samples, learner = mixed_samples(60), Boosting(rounds=AUTO, depth=AUTO)
    assert not learner.fit_tuned(samples, 1, Progress()).learner.tuned
    together = replace(samples, groups=np.zeros(60, np.int64))
    assert learner.fit_tuned(together, 1, Progress()).learner == Boosting()
