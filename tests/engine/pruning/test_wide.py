"""The mixed pool of a table with more columns than rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from tests.benchmarks.wide_tables import made_wide, smooth
from tests.samples import samples_of
from workbench.engine.pruning.ballot import majority
from workbench.engine.pruning.pool import grow_members, votes_of
from workbench.engine.pruning.race import Race
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.wide import WideKind, grow_wide, standard_inputs
from workbench.engine.runtime.progress import Progress


def grown(samples):
    return list(grow_members(samples, None, PruneSettings(pool_size=40), 1, Progress(), wide=True))


@pytest.mark.parametrize("rows", [30, 200])
def test_a_projection_is_the_ridge_regression_of_the_class(rows):
    random = np.random.default_rng(0)
    values, classes = random.normal(5, 3, (rows, 70)), np.arange(rows) % 2
    training, draws = samples_of(values, classes), random.integers(3, size=rows)
    kind = WideKind("", 70, 0.0, 0.5)
    [terms] = grow_wide(training, standard_inputs(training), draws, kind, 1, Progress()).projections
    scores = ((values - values.mean(axis=0)) / values.std(axis=0))[draws > 0]
    oracle = Ridge(0.5 * scores.var(axis=0).sum()).fit(scores, classes[draws > 0] == 0)
    slopes = oracle.coef_ / values.std(axis=0)
    np.testing.assert_allclose(terms["weight"], slopes[terms["column"]], rtol=1e-6)


def test_the_kind_that_suits_the_table_gets_most_of_the_pool():
    random = np.random.default_rng(0)
    values = random.normal(size=(120, 200))
    for table, kind in (
        (samples_of(values, 1 * (abs(values[:, 0]) > 0.7)), "CART"),
        (samples_of(*smooth(random)), "Oblique (random 256)"),
    ):
        assert Counter(member.kind for member in grown(table))[kind] >= 25


def test_a_kind_gets_no_credit_for_the_relatives_of_its_rows():
    class Recalling:
        def __init__(self, right):
            self.right = right

        def outputs(self, values):
            return np.eye(2)[np.where(self.right, classes, 1 - classes)]

    classes, groups = np.arange(12) % 2, np.arange(12) // 3
    race = Race(replace(samples_of(np.zeros(12), classes), groups=groups), 2, 10)
    draws = np.isin(np.arange(12), (0, 3, 6)).astype(int)
    for _ in range(2):
        race.enter(0, Recalling(groups < 3), draws)
        race.enter(1, Recalling(groups == 3), draws)
    assert race.next_kind() == 1


def test_labels_gaps_and_odd_numbers_are_used_or_passed_over():
    random = np.random.default_rng(0)
    classes, values = np.arange(400) % 2, random.integers(3, size=(400, 80)).astype(float)
    values[:, :20] = np.where(random.random((400, 20)) < 0.4, classes[:, None], values[:, :20])
    values[random.random(values.shape) < 0.05] = np.nan
    values[:, 76], values[:, 77], values[:, 78] = np.nan, np.nan, 1
    values[:, 79] = (-1.0) ** (np.arange(400) // 2) * 1.7e308
    rows = samples_of(values, classes, [3] * 77 + [0] * 3)
    members = [member.model for member in grown(rows.take(np.arange(100)))]
    for member in members:
        member.check_model(rows.label_counts, 2)
    votes = votes_of(members, values[100:], Progress())
    assert (majority(votes, 2) == classes[100:]).mean() > 0.9


@pytest.mark.parametrize("kind", ["few", "smooth"])
def test_the_pruned_model_beats_bagging(kind):
    settings = PruneSettings(pool_size=40, repeats=3, jobs=1)
    methods = run_prune(made_wide(kind, columns=400), settings, Progress()).methods
    assert methods["mbpep"].test_error.mean < methods["bagging"].test_error.mean - 0.03
