from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from tests.shared import SHARED, needs_shared
from tests.small_tables import cells, roles, table
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe.learned import (
    Discretise,
    Impute,
    Normalise,
    SelectBest,
    Standardise,
    information_gain,
)
from workbench.engine.data.recipe.preview import preview
from workbench.engine.data.roles import choose_role
from workbench.engine.data.samples import Samples, fit_steps
from workbench.engine.data.table import Role
from workbench.engine.runtime.progress import Progress

STEPS = [
    Impute(),
    Normalise(),
    Standardise(),
    Discretise(),
    Discretise("equal-width", 4),
    Discretise("equal-frequency", 4),
    SelectBest(2),
]


def samples(weights=None, **columns):
    made = replace(table(columns), weights=weights and np.array(weights, float))
    return pose_problem(choose_role(made, ("y",), Role.CLASS)).samples


def awkward(seed, rows=60):
    """Signal, noise, a constant, an empty column and labels, all with gaps."""
    random = np.random.default_rng(seed)
    classes = random.integers(0, 3, rows)
    values = random.normal(size=(rows, 5)).round(1)
    values[:, 0] += classes * 4
    values[:, 2:4] = 0.1, np.nan
    values[:, 4] = np.minimum(classes + random.integers(0, 2, rows), 2)
    values[random.random(values.shape) < 0.1] = np.nan
    weights = random.integers(1, 4, rows).astype(float)
    return Samples(values, np.array([0, 0, 0, 0, 3]), classes, 3, weights)


def test_imputing_by_hand():
    known = samples([1, 1, 3, 1], x=[1, 1, 6, None], c=["a", "a", "b", None], y=list("abab"))
    assert Impute().fit(known).apply(known).values[3].tolist() == pytest.approx([4, 1])


@pytest.mark.parametrize(
    ("step", "scaler"), [(Normalise(), MinMaxScaler), (Standardise(), StandardScaler)]
)
def test_scaling_matches_scikit_learn(step, scaler):
    training, test = awkward(1), awkward(2)
    weights = {"sample_weight": training.weights} if scaler is StandardScaler else {}
    expected = scaler().fit(training.values[:, :3], **weights).transform(test.values[:, :3])
    scaled = fit_steps([step], training)[0].apply(test).values
    np.testing.assert_allclose(scaled[:, :3], expected, atol=1e-12)
    np.testing.assert_array_equal(scaled[:, 3:], test.values[:, 3:])


@pytest.mark.parametrize(
    ("step", "x", "y", "cuts"),
    [
        (Discretise("equal-width", 4), [0, 1, 8, None], "abab", [2, 4, 6]),
        (Discretise("equal-width", 4), [3, 3], "ab", []),
        (Discretise("equal-frequency", 3), [1, 2, 3, 4, 5, 100], "ababab", [2.5, 4.5]),
        (Discretise("equal-frequency", 3), [0, 0, 0, 0, 0, 0, 1, 2, 3, 4], "ab" * 5, [0.5, 2.5]),
        # The cut saves 4 bits, and costs log2(3) + log2(7) - 2 = 2.39.
        (Discretise(), [1, 2, 3, 4], "aabb", [2.5]),
        # The best cut saves 2.75 bits, and costs log2(5) + log2(7) - 2 + 0 + 2 x 0.81 = 4.75.
        (Discretise(), [1, 2, 3, 4, 5, 6], "aababb", []),
        (Discretise(), range(30), "a" * 10 + "b" * 10 + "c" * 10, [9.5, 19.5]),
    ],
)
def test_cuts_by_hand(step, x, y, cuts):
    assert step.fit(samples(x=x, y=list(y))).cuts.tolist() == cuts


@needs_shared
def test_fayyad_irani_matches_weka_on_glass():
    # From weka.filters.supervised.attribute.Discretize, version 3.9.7.
    weka = [
        [1.517335, 1.517985],
        [14.065],
        [2.695],
        [1.39, 1.775],
        [],
        [0.055, 0.615, 0.745],
        [7.02, 8.315, 10.075],
        [0.335],
        [],
    ]
    glass = assign_roles(read_table(SHARED / "data/stacking/glass.arff"))
    bins = Discretise().fit(pose_problem(glass).samples)
    assert bins.counts.tolist() == list(map(len, weka))
    np.testing.assert_allclose(bins.cuts, np.concatenate(weka))


def test_a_value_on_a_cut_goes_below_and_new_extremes_go_to_the_end_bins():
    bins = Discretise("equal-width", 2).fit(samples(x=[0, 10], y=list("ab")))
    binned = bins.apply(samples(x=[-9, 5, 5.1, 99, None], y=list("ababa")))
    np.testing.assert_array_equal(binned.values[:, 0], [0, 0, 1, 1, np.nan])
    assert binned.label_counts.tolist() == [2]


def test_information_gain_matches_scikit_learn():
    random = np.random.default_rng(3)
    values, classes = random.integers(0, 4, (80, 5)), random.integers(0, 3, 80)
    gains = information_gain(Samples(values * 1.0, np.full(5, 4), classes, 3, np.ones(80)))
    np.testing.assert_allclose(gains, [mutual_info_score(classes, v) / np.log(2) for v in values.T])


def test_selection_finds_the_signal_in_numbers_and_labels():
    assert SelectBest(2).fit(awkward(1)).columns.tolist() == [0, 4]
    assert SelectBest(99).fit(awkward(1)).columns.tolist() == [0, 1, 2, 3, 4]


def test_columns_that_earn_no_cut_are_still_ranked():
    weak = samples(
        noise=[1, 3, 2, 5, 4, 6], hint=[1, 2, 3, 4, 5, 6], flat=[1] * 6, y=list("aababb")
    )
    assert Discretise().fit(weak).counts.tolist() == [0, 0, 0]
    assert SelectBest(1).fit(weak).columns.tolist() == [1]


@pytest.mark.parametrize("step", STEPS, ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_a_weight_acts_as_repeated_rows(step, seed):
    weighted = awkward(seed)
    repeated = weighted.take(np.repeat(np.arange(60), weighted.weights.astype(int)))
    repeated = replace(repeated, weights=np.ones(len(repeated.classes)))
    for one, other in zip(astuple(step.fit(weighted)), astuple(step.fit(repeated)), strict=True):
        assert isinstance(one, np.ndarray)
        np.testing.assert_allclose(one, other, atol=1e-12)


@pytest.mark.parametrize("step", STEPS, ids=repr)
@pytest.mark.parametrize("rows", [1, 60])
def test_a_row_is_transformed_alone_and_without_its_class(step, rows):
    fitted, test = step.fit(awkward(1, rows)), awkward(2)
    together = fitted.apply(test)
    alone = fitted.apply(replace(test, classes=test.classes * 0).take([7]))
    np.testing.assert_array_equal(alone.values[0], together.values[7])
    np.testing.assert_array_equal(test.values, awkward(2).values)
    assert together.values.flags.c_contiguous
    assert together.label_counts.dtype == np.int64


def test_the_preview_keeps_names_roles_and_order():
    plots = table(id=[1, 2, 3, 4, 5], flat=[1] * 5, x=[1, None, 3, 5, 9], y=[*"aabb", None])
    steps = [Impute(), Discretise("equal-width", 2), SelectBest(1)]
    shown = preview(assign_roles(plots), steps, Progress())
    assert roles(shown) == {"id": "identifier", "x": "predictor", "y": "class"}
    assert cells(shown, "x") == ["up to 3", "up to 3", "up to 3", "over 3"]
