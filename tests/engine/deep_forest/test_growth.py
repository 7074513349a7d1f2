from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of
from workbench.engine.deep_forest.growth import grow_cascade
from workbench.engine.deep_forest.model import average
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.pruning.methods import RIVALS
from workbench.engine.runtime.progress import Progress


def grow(samples, seed=1, forests=10, progress=None, **options):
    return grow_cascade(
        samples, CascadeOptions(trees=5, **options), forests, seed, progress or Progress()
    )


def subjects(count=40, rows=5):
    """Near twins, whose class is random."""
    random, groups = np.random.default_rng(0), np.repeat(np.arange(count), rows)
    values = random.normal(size=(count, 8))[groups] + random.normal(0, 0.01, (len(groups), 8))
    return replace(samples_of(values, groups % 2), groups=groups)


def test_it_grows_while_accuracy_rises_and_keeps_the_best_layer():
    depths = set()
    for seed in range(8):
        cascade, last = grow(mixed_samples(noise=0.9), seed)
        *kept, tried = cascade.accuracies
        assert (np.diff(kept) > 0).all() and tried <= kept[-1]
        assert len(cascade.layers) + 1 == len(kept)
        assert last.hits.mean() == pytest.approx(kept[-1])
        depths.add(len(kept))
    assert len(depths) > 1
    assert len(grow(mixed_samples(noise=0.9), most_layers=1)[0].accuracies) == 1


def test_a_later_layer_sees_the_columns_and_the_class_vectors_of_the_one_before():
    samples = mixed_samples(noise=0.9)
    cascade = next(c for c in (grow(samples, seed)[0] for seed in range(20)) if len(c.layers) == 1)
    vectors = [average(team, samples.values) for team in cascade.layers[0]]
    assert len(vectors) == 2
    np.testing.assert_array_equal(
        cascade.widen(samples.values), np.hstack([samples.values, *vectors])
    )


def test_each_row_is_validated_by_forests_that_never_saw_it():
    random = np.random.default_rng(0)
    noise = samples_of(random.normal(size=(300, 10)), np.arange(300) % 2)
    cascade, last = grow(noise, forests=20)
    assert max(cascade.accuracies) < 0.62
    assert ((~last.seen).sum(axis=0) == 4).all()
    for forest, seen in zip(last.forests, last.seen, strict=True):
        hits = forest.outputs(last.inputs.values).argmax(axis=1) == noise.classes
        assert hits[seen].mean() > 0.85 > 0.75 > hits[~seen].mean()


@pytest.mark.parametrize("scan", ["none", "sequence"])
def test_groups_stay_on_one_side(scan):
    twins = subjects()
    assert grow(replace(twins, groups=None), scan=scan)[0].accuracies[0] > 0.95
    cascade, last = grow(twins, scan=scan)
    assert cascade.accuracies[0] < 0.7
    assert (np.ptp(1 * last.seen.reshape(10, 40, 5), axis=2) == 0).all()


def test_progress_rises_and_brings_each_layer():
    updates = []
    cascade, _ = grow(subjects(), progress=Progress().for_fit(updates.append), scan="sequence")
    assert (np.diff([update.fraction for update in updates]) > -1e-12).all()
    assert updates[0].fraction > 0 and updates[-1].fraction <= 1
    told = list(dict.fromkeys(update.partial for update in updates))
    assert told == [cascade.accuracies[:depth] for depth in range(len(cascade.accuracies) + 1)]


@pytest.mark.parametrize("pruning", ["mbpep", *RIVALS])
def test_pruning_keeps_a_few_forests_and_their_accuracy(pruning):
    learner, test = DeepForest(forests=40, trees=3, pruning=pruning), mixed_samples(400, seed=1)
    model = learner.fit(mixed_samples(300), 1, Progress())
    assert 0 < len(model.forests) <= (39 if pruning == "ea" else 14)
    assert (model.outputs(test.values).argmax(axis=1) == test.classes).mean() > 0.88


@pytest.mark.parametrize("forests", [2, 3, 7, 11])
@pytest.mark.parametrize("groups", [1, 2, 30])
def test_any_number_of_forests_and_groups_will_do(forests, groups):
    samples = replace(mixed_samples(30), groups=np.arange(30) % groups)
    for pruning in ("none", "mbpep"):
        learner = DeepForest(forests=forests, trees=2, pruning=pruning)
        shares = learner.fit(samples, 1, Progress()).outputs(samples.values)
        np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_where_mcp_helps_the_kept_forests_vote_through_it(monkeypatch):
    monkeypatch.setattr("workbench.engine.pruning.voting.margin_helps", lambda *_: True)
    model = DeepForest(trees=3, pruning="mbpep").fit(mixed_samples(), 1, Progress())
    test = mixed_samples(seed=1)
    assert model.margin and len(model.members) <= 7
    assert (model.outputs(test.values).argmax(axis=1) == test.classes).mean() > 0.85
