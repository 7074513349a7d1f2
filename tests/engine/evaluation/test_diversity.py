import math

import numpy as np
import pytest

from tests.shared import STACKING_SETS, needs_shared, weka_predictions
from workbench.engine.evaluation.diversity import MEASURES, measure_diversity

SIX = ["mlp", "smo", "nb", "ripper", "c45", "rf"]


def measure(hits, weights=None):
    hits = np.array(hits, bool)
    return measure_diversity(hits, np.ones(hits.shape[1]) if weights is None else weights)


def of_weka(name):
    table = weka_predictions(name)
    return measure(
        [table[learner] == table["actual"] for learner in SIX if learner in table]
    ).values


def test_a_pair_worked_by_hand():
    # n11 = 5, n10 = 2, n01 = 1, n00 = 2
    diversity = measure([[1, 1, 0, 0], [1, 0, 1, 0]], np.array([5.0, 2, 1, 2]))
    assert diversity.counts[:, :, 0, 1].tolist() == [[2, 1], [2, 5]]
    expected = {"df": 0.2, "both_correct": 0.5, "dis": 0.3, "q": 8 / 12, "kw": 0.075, "e": 0.3}
    expected |= {"rho": 8 / math.sqrt(7 * 3 * 6 * 4), "k": 1 - 0.15 / (0.65 * 0.35)}
    assert diversity.values == pytest.approx(expected)


def test_entropy_reaches_one_with_an_odd_number_of_members():
    assert measure([[1, 0], [1, 0], [0, 1]]).values["e"] == 1


def test_agrees_with_the_definitions_that_do_not_use_pairs():
    hits = np.random.default_rng(0).random((5, 200)) < 0.7
    values, right = measure(hits).values, hits.sum(axis=0)
    assert values["kw"] == pytest.approx((right * (5 - right)).mean() / 25)
    assert values["rho"] == pytest.approx(np.corrcoef(hits)[np.triu_indices(5, 1)].mean())


def test_an_undefined_pair_is_left_out_of_the_mean():
    diversity = measure([[1, 1, 1, 1], [1, 1, 0, 0], [0, 0, 1, 1]])
    assert math.isnan(diversity.pairs["q"][0, 1])
    assert "every row" in diversity.why_undefined((0, 1))
    assert diversity.values["q"] == diversity.values["rho"] == -1


def test_one_member_has_no_diversity():
    assert all(map(math.isnan, measure([[1, 0]]).values.values()))


def test_standardised_forms():
    forms = [MEASURES[key].standardised(0.2) for key in ("q", "rho", "k", "kw", "dis")]
    assert forms == pytest.approx([0.6, 0.6, 0.6, 0.4, 0.2])


@needs_shared
@pytest.mark.parametrize(
    ("name", "df", "both"),
    [("balance-scale", 0.089, 0.775), ("sonar", 0.111, 0.615), ("glass", 0.193, 0.485)],
)
def test_the_papers_df_column_is_the_share_that_both_get_right(name, df, both):
    values = of_weka(name)
    assert (values["df"], values["both_correct"]) == pytest.approx((df, both), abs=0.0006)


@needs_shared
def test_the_means_over_the_sets_on_which_weka_ran_all_six():
    sets = [of_weka(name) for name in STACKING_SETS if "mlp" in weka_predictions(name)]
    expected = {"both_correct": 0.72, "dis": 0.15, "q": 0.76, "kw": 0.06, "e": 0.19}
    means = {key: np.mean([values[key] for values in sets]) for key in expected}
    assert means == pytest.approx(expected, abs=0.006)
