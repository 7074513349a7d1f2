import numpy as np
import pytest
from scipy import stats

from tests.studies import pruning_study
from workbench.engine.study.comparison import MethodTable, duel, duels, ranking
from workbench.engine.study.definition import StudyFile
from workbench.engine.study.result import StudyRow
from workbench.engine.study.verdict import verdict


def table_of(errors):
    errors = np.array(errors, float)
    return MethodTable(
        (StudyRow(StudyFile(""), ""),) * len(errors),
        tuple(f"m{n}" for n in range(errors.shape[1])),
        errors,
        errors,
        errors,
    )


def test_a_case_worked_by_hand():
    table = table_of([[0.1, 0.2, 0.3]] * 7 + [[0.1 + 0.2, 0.3, 0.4]])
    assert table.winners.sum(axis=0).tolist() == [8, 1, 0]
    assert duels(table, "m0") == {
        "m1": (7, 1, 0, pytest.approx(2 / 2**7)),
        "m2": (8, 0, 0, pytest.approx(2 / 2**8)),
    }
    found = ranking(table)
    assert found.mean_ranks == {"m0": 8.5 / 8, "m1": 15.5 / 8, "m2": 3}
    # 12 / (8 * 3 * 4) * (8.5² + 15.5² + 24²) - 96, over 1 - 6 / (8 * 24) for the tie
    assert found.statistic == pytest.approx(15.0625 / (31 / 32))
    assert found.critical_difference == pytest.approx(2.3437 * 0.5, abs=1e-3)
    assert found.groups == (("m0", "m1"), ("m1", "m2"))


@pytest.mark.parametrize("methods", [3, 4, 7, 12, 29])
def test_the_ranking_agrees_with_scipy(methods):
    errors = np.random.default_rng(methods).integers(0, 6, (14, methods)) + np.arange(methods) // 2
    found = ranking(table_of(errors))
    assert (found.statistic, found.p) == pytest.approx(tuple(stats.friedmanchisquare(*errors.T)))
    ranks = [found.mean_ranks[f"m{n}"] for n in range(methods)]
    assert ranks == pytest.approx(stats.rankdata(errors, axis=1).mean(axis=0))
    q = stats.studentized_range.ppf(0.95, methods, np.inf) / 2**0.5
    expected = q * (methods * (methods + 1) / (6 * 14)) ** 0.5
    assert found.critical_difference == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("wins", "ties", "losses"), [(13, 0, 3), (2, 4, 11), (9, 3, 1), (5, 0, 5)])
def test_the_sign_test_agrees_with_scipy(wins, ties, losses):
    theirs = np.repeat([0.6, 0.5, 0.4], [wins, ties, losses])
    p = stats.binomtest(wins + ties // 2, wins + losses + 2 * (ties // 2)).pvalue
    assert duel(np.full(len(theirs), 0.5), theirs) == (wins, ties, losses, pytest.approx(p))


def test_nothing_is_told_apart_without_evidence():
    assert ranking(table_of([[1, 2, 3]])) is None
    found = ranking(table_of(np.ones((5, 3))))
    assert (found.p, found.groups) == (1, (("m0", "m1", "m2"),))
    assert duel(np.ones(1), np.ones(1)) == (0, 1, 0, 1)
    assert duel(np.ones(0), np.ones(0)) == (0, 0, 0, 1)


def test_the_verdict_sets_pruning_against_the_whole_pool_too():
    result = pruning_study(6).result
    whole = np.mean([row.figures.methods["pool"].test_error.mean for row in result.rows])
    assert f"was 10.0%, against {whole:.1%} for the whole pool and " in verdict(result)
    assert verdict(result).endswith("model is better, beyond luck (sign test, p = 0.031).")
