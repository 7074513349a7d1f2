"""The learned steps that read the target, where it is continuous."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.stats import rankdata

from tests.small_tables import table
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import BalanceClasses, Discretise, SelectBest
from workbench.engine.data.recipe.relevance import variance_explained
from workbench.engine.data.recipe.stepwise import SelectStepwise
from workbench.engine.data.recipe.subsets import SelectSubset
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress

RANDOM = np.random.default_rng(0)
CELLS, SITES = RANDOM.normal(size=(30, 200)), RANDOM.integers(4, size=200)
AMOUNTS = CELLS[3] + 1.6 * np.abs(CELLS[7]) + 2 * (SITES == 2) + 0.3 * RANDOM.normal(size=200)
STEPS = [SelectBest(count=3), SelectSubset(), SelectStepwise(count=3), Discretise()]


def samples_for(amounts, cells=CELLS):
    columns = {f"m{n}": line for n, line in enumerate(cells)}
    made = table(columns, site=[f"s{site}" for site in SITES], y=amounts)
    return pose_problem(guess_roles(made)).samples


@pytest.mark.parametrize("step", STEPS[:2], ids=lambda step: step.key)
def test_a_slope_a_bend_and_a_label_are_selected(step):
    assert step.fit(samples_for(AMOUNTS)).columns.tolist() == [3, 7, 30]


def test_a_labels_merit_is_its_share_of_the_variance_of_the_ranks_less_the_penalty():
    ranks = rankdata(AMOUNTS)
    means = np.array([ranks[site == SITES].mean() for site in range(4)])
    share = means[SITES].var() / ranks.var()
    merit = variance_explained(samples_for(AMOUNTS), Progress())[-1]
    assert merit == pytest.approx(share - 2 * 3 * (1 - share) / 196)


def test_stepwise_selection_is_forward_least_squares():
    cells = CELLS[:12] + 3 * CELLS[12]  # They move together, as wavelengths do.
    amounts, chosen = cells[2] - cells[5] + 0.4 * cells[9] + CELLS[20], []

    def left(column):
        terms = np.column_stack((np.ones(200), *cells[[*chosen, column]]))
        return np.linalg.lstsq(terms, amounts)[1][0]

    for _ in range(4):
        chosen.append(min(set(range(12)) - set(chosen), key=left))
    selected = SelectStepwise(count=4).fit(samples_for(amounts, cells))
    assert selected.columns.tolist() == sorted(chosen)


def test_only_numbers_that_tell_the_target_are_cut():
    assert np.flatnonzero(Discretise().fit(samples_for(AMOUNTS)).counts).tolist() == [3, 7]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.key)
def test_neither_units_nor_test_rows_change_what_is_fitted(step):
    def fitted(amounts):
        return astuple(step.fit(samples_for(amounts).take(np.arange(150))))

    other_test_rows = np.r_[AMOUNTS[:150], AMOUNTS[150:] * 9]
    for amounts in (AMOUNTS * 1e-9, AMOUNTS * 1e9, AMOUNTS + 1e6, other_test_rows):
        np.testing.assert_equal(fitted(amounts), fitted(AMOUNTS))


def test_balancing_is_refused_unless_it_is_switched_off():
    steps = (SelectBest(), BalanceClasses(), replace(BalanceClasses(), enabled=False))
    assert not Recipe(steps).unsuited_to(Task.CLASSIFICATION)
    [(position, why)] = Recipe(steps).unsuited_to(Task.REGRESSION).items()
    assert position == 1 and "not for a continuous target" in why
