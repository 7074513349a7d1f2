"""Steps for spectra and compositions, and principal components, against SciPy and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import savgol_filter
from scipy.stats import gmean, zscore
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.small_tables import table
from workbench.engine.checks.examine import examine
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.components import PrincipalComponents
from workbench.engine.data.recipe.learned import Discretise, SelectBest, Standardise
from workbench.engine.data.recipe.log_ratio import CentredLogRatio
from workbench.engine.data.recipe.preview import preview
from workbench.engine.data.recipe.spectral import SavitzkyGolay, Snv
from workbench.engine.data.roles import choose_role
from workbench.engine.data.samples import fit_steps
from workbench.engine.data.table import Role
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

RANDOM = np.random.default_rng(0)
CELLS, NEW = RANDOM.gamma(2, size=(2, 30, 25)) * np.arange(1, 26)
NAMES = tuple(f"x{place}" for place in range(100))


def table_of(cells):
    """The cells, between an age and a label."""
    rows = np.arange(len(cells))
    made = table(
        {"age": 20 + rows * 7 % 11},
        **dict(zip(NAMES, np.transpose(cells), strict=False)),
        site=[("north", "south", "east")[row % 3] for row in rows],
        y=rows % 2,
    )
    return choose_role(made, ("y",), Role.CLASS)


def after(step, training, new):
    """The step's own output for the new cells. The age and the label must pass unchanged."""
    steps, _ = fit_steps([step], pose_problem(table_of(training)).samples)
    before = pose_problem(table_of(new)).samples.values
    values = steps.of(before)
    others = [-2, -1] if isinstance(step, PrincipalComponents) else [0, -1]
    np.testing.assert_array_equal(values[:, others], before[:, [0, -1]])
    return np.delete(values, others, axis=1)


def test_snv_agrees_with_scipy():
    gapped = np.where(RANDOM.random(NEW.shape) < 0.02, np.nan, NEW)
    expected = zscore(gapped, axis=1, ddof=1, nan_policy="omit")
    np.testing.assert_allclose(after(Snv(NAMES), CELLS, gapped), expected)


def test_snv_of_a_flat_and_of_an_empty_spectrum():
    odd = [[0.1] * 25, [np.nan] * 25]
    np.testing.assert_array_equal(after(Snv(NAMES), CELLS, odd), [[0] * 25, [np.nan] * 25])


@pytest.mark.parametrize(("window", "degree"), [(3, 2), (11, 2), (15, 3), (25, 5)])
@pytest.mark.parametrize(("derivative", "output"), [(0, "smooth"), (1, "first"), (2, "second")])
def test_savitzky_golay_agrees_with_scipy(window, degree, derivative, output):
    found = after(SavitzkyGolay(NAMES, output, window, degree), CELLS, NEW)
    np.testing.assert_allclose(found, savgol_filter(NEW, window, degree, derivative), atol=1e-7)


def test_a_gap_in_a_spectrum_does_not_spread():
    lines = np.outer([1.0, 2.0], np.arange(25))
    lines[0, 9] = np.nan
    np.testing.assert_allclose(after(SavitzkyGolay(NAMES), CELLS, lines), lines * 0 + [[1], [2]])


def test_log_ratios_agree_with_scipy_and_zeros_follow_the_training_rows():
    new = np.where(RANDOM.random(NEW.shape) < 0.2, 0, NEW)
    replaced = np.where(new == 0, 0.65 * CELLS.min(axis=0), new)
    expected = np.log(replaced / gmean(replaced, axis=1)[:, None])
    np.testing.assert_allclose(after(CentredLogRatio(NAMES), CELLS, new), expected)


def test_a_missing_part_does_not_shift_the_others():
    training = np.outer([1, 2], [100.0, 10, 1])
    found = after(CentredLogRatio(NAMES), training, [[np.nan, 30, 3], [300, 30, 3]])
    np.testing.assert_allclose(found[0], [np.nan, *found[1, 1:]], atol=1e-12)


@pytest.mark.parametrize("rows", [12, 30], ids=["wide", "long"])
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("keep", "amount"), [("count", 4), ("variance", 0.8)])
def test_components_agree_with_scikit_learn(rows, scale, keep, amount):
    step = PrincipalComponents(NAMES, keep, scale=scale, **{keep: amount})
    peer = make_pipeline(StandardScaler(with_std=scale), PCA(amount, svd_solver="full"))
    expected = peer.fit(CELLS[:rows]).transform(NEW)
    np.testing.assert_allclose(after(step, CELLS[:rows], NEW), expected, atol=1e-8)


@pytest.mark.parametrize("rank", [1, 100])
def test_one_component_of_many_columns_agrees_with_scikit_learn(rank):
    cells = RANDOM.normal(size=(120, rank)) @ RANDOM.normal(size=(rank, 100))
    found = after(PrincipalComponents(NAMES, count=1, scale=False), cells, cells)
    np.testing.assert_allclose(found, PCA(1, svd_solver="full").fit_transform(cells), atol=1e-8)


def test_components_of_awkward_columns():
    cells = np.column_stack((CELLS[:, :2] * [1, 1e200], np.full((30, 2), [0.1, np.nan])))
    cells[3, 0] = np.nan
    scores = after(PrincipalComponents(NAMES), cells, cells)
    assert scores.shape == (30, 2) and np.isfinite(scores).all()
    assert not after(PrincipalComponents(NAMES), np.ones((4, 3)), np.ones((4, 3))).any()


def test_a_weight_acts_on_components_as_repeated_rows():
    samples, times = pose_problem(table_of(CELLS)).samples, RANDOM.integers(1, 4, 30)
    weighted = PrincipalComponents().fit(replace(samples, weights=times * 1.0))
    repeated = PrincipalComponents().fit(samples.take(np.repeat(np.arange(30), times)))
    np.testing.assert_allclose(weighted.loadings, repeated.loadings, atol=1e-10)


def test_the_preview_puts_components_where_their_columns_stood():
    shown = preview(table_of(CELLS), [Snv(NAMES), PrincipalComponents(NAMES, count=2)], Progress())
    assert [column.name for column in shown.columns] == ["age", "PC1", "PC2", "site", "y"]


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([Snv(("x1", "site", "gone"))], "at least 3 numeric predictors, and it has 1"),
        ([Snv(())], "Tick at least 3 numeric columns for the step"),
        ([PrincipalComponents(), Snv(NAMES)], "put it before"),
        ([Discretise(), PrincipalComponents()], "put it before"),
        ([Standardise(), CentredLogRatio(NAMES)], "negative values in 'x0'"),
        ([SavitzkyGolay(NAMES, window=10)], "odd number"),
        ([SavitzkyGolay(NAMES, window=27)], "no more than the 25 columns"),
        ([SavitzkyGolay(NAMES, "second", degree=1)], "from 2 to 10"),
    ],
)
def test_a_step_that_cannot_act_says_why(steps, words):
    with pytest.raises(UserError, match=words):
        preview(table_of(CELLS), steps, Progress())


def test_a_spectrum_is_transformed_whole_even_if_a_selection_was_added_first():
    assert Recipe((SelectBest(), Snv(NAMES))).steps == (Snv(NAMES), SelectBest())


def offered(cells):
    advice = examine(table_of(cells)).advice
    return [(a.serious, *a.fixes.values()) for a in advice if a.kind in ("spectrum", "composition")]


def test_steps_are_offered_to_the_tables_that_call_for_them():
    names, parts = NAMES[:25], CELLS[:, :5] / CELLS[:, :5].sum(axis=1, keepdims=True)
    assert offered(CELLS[:, :1] + CELLS / 999) == [(False, Snv(names), SavitzkyGolay(names))]
    for whole in (1, 100):
        assert offered((whole * parts).round(3)) == [(False, CentredLogRatio(NAMES[:5]))]
    assert not offered(CELLS)
    assert not offered(np.eye(4)[RANDOM.integers(4, size=30)])
    assert not offered(RANDOM.normal(25, 0.1, (30, 4)))
