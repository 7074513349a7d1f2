"""A run sorts its table once. No fit may be able to tell."""

from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of
from workbench.engine.evaluation.holdout import Holdout, predict_holdouts
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners import ranks
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.cart import Cart
from workbench.engine.learners.extra_trees import ExtraTrees
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.runtime.progress import Progress

TREES = C45(), Cart(), ExtraTrees(trees=5)


@pytest.mark.parametrize("seed", range(5))
def test_a_part_gets_the_ranks_that_its_own_rows_give(seed):
    random, table = np.random.default_rng(seed), mixed_samples(seed=seed, gaps=0.2)
    table.values[:, 0] = table.values[:, 0].round(1)
    table.values[:4, 1] = np.inf, -np.inf, 0.0, -0.0
    whole, mask, repeated = table.remembering(), random.random(150) < 0.6, random.choice(50, 40)
    part = whole.take(mask)
    pairs = (part.take(repeated), table.take(mask).take(repeated)), (part, table.take(mask))
    for shared, alone in pairs:
        for derived, sorted_anew in zip(rank_columns(shared), rank_columns(alone), strict=True):
            np.testing.assert_array_equal(derived, sorted_anew)


def test_new_weights_keep_the_ranks_and_new_cells_do_not():
    table = samples_of([1, 2, 3], [0, 1, 1]).remembering()
    assert rank_columns(table.with_mean_weight_one()) is rank_columns(table)
    assert rank_columns(replace(table, values=-table.values)).ranks.tolist() == [[3, 2, 1]]


@pytest.mark.parametrize("learner", TREES, ids=lambda one: one.name)
def test_no_test_row_reaches_a_threshold(learner):
    table, training = mixed_samples(noise=1), np.arange(100)
    moved = replace(table, values=table.values.copy())
    moved.values[100:, :3] += np.random.default_rng(0).normal(size=(50, 3))
    wholes = table, table.remembering(), moved.remembering()
    trees = [learner.fit(whole.take(training), 1, Progress()) for whole in wholes]
    assert len({tree.nodes.tobytes() for tree in trees}) == 1


def test_the_fits_of_a_run_sort_once(monkeypatch):
    sorted_rows, sort = [], ranks._sort_columns

    def counted(values, *others, **named):
        sorted_rows.append(len(values))
        return sort(values, *others, **named)

    monkeypatch.setattr(ranks, "_sort_columns", counted)
    table, rows = mixed_samples(), np.arange(150)
    holdouts = [Holdout(str(k), table, rows[rows % 3 != k], rows[k::3]) for k in range(3)]
    failures = predict_holdouts(TREES, [holdouts], RunSettings(jobs=2), Progress(), lambda *_: None)
    assert (failures, sorted_rows) == ({}, [150])
