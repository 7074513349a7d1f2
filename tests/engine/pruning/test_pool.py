from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.pruning.ballot import majority
from workbench.engine.pruning.pool import grow_members, votes_of
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def grown(samples, groups=None, **settings):
    return list(
        grow_members(samples, groups, PruneSettings(pool_size=12, **settings), 1, Progress())
    )


def predictions(members, rows):
    votes = votes_of([member.model for member in members], rows.values, Progress())
    return majority(votes, rows.class_count)


@pytest.mark.parametrize("pool", ["mixed", "cart", "rf", "extra-trees", "learners"])
def test_every_kind_of_pool_learns(pool):
    members = grown(mixed_samples(), pool=pool, learners=tuple(LEARNERS.values()))
    test = mixed_samples(seed=1)
    assert (predictions(members, test) == test.classes).mean() > 0.88


def test_a_pool_of_no_learners_is_refused():
    with pytest.raises(UserError, match="no learners"):
        grown(mixed_samples(), pool="learners")


@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
def test_blends_find_a_slanted_boundary_in_any_units(scale):
    values = np.random.default_rng(0).normal(size=(2200, 6))
    rows = samples_of(values * [scale, 1, 1, 1, 1, 1] + [0, 1e6, 0, 0, 0, 0], values.sum(1) > 0)
    rows = replace(rows, classes=rows.classes.astype(int))
    training, test = rows.take(np.arange(200)), rows.take(np.arange(200, 2200))
    mixed, plain = (predictions(grown(training, pool=pool), test) for pool in ("mixed", "cart"))
    assert (mixed != test.classes).mean() < 0.5 * (plain != test.classes).mean()


def test_blends_survive_empty_constant_and_enormous_columns():
    classes = np.arange(60) % 2
    columns = [classes, np.full(60, np.nan), np.ones(60), (-1.0) ** (np.arange(60) // 2) * 1.7e308]
    rows = samples_of(np.column_stack(columns), classes)
    assert (predictions(grown(rows), rows) == classes).all()


def test_a_bootstrap_draws_whole_groups():
    for member in grown(mixed_samples(), np.arange(150) // 5):
        draws = member.draws.reshape(30, 5)
        assert (draws == draws[:, :1]).all()
        assert 0 < (draws == 0).mean() < 1


def test_balanced_bags_draw_the_classes_alike_and_still_miss_rare_rows():
    classes = (np.arange(600) < 40).astype(int)
    draws = np.array([m.draws for m in grown(samples_of(np.arange(600), classes), balance=True)])
    assert draws[:, :40].sum() / draws.sum() == pytest.approx(0.5, abs=0.05)
    assert (draws[:, :40] == 0).mean() > 0.1
