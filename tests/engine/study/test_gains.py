import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.stacking.presets import PAPER
from workbench.engine.study.definition import StackOptions, Study, StudyFile
from workbench.engine.study.gains import correlations, gain_table, optimism, regress, regressions
from workbench.engine.study.result import DONE, FAILED, Stacked, StackFigures, StudyResult, StudyRow
from workbench.engine.study.verdict import verdict


def result_of(gains, **measures):
    """The paper's protocol adds 1% to each gain. Measures that are not given are random."""
    random, file = np.random.default_rng(0), StudyFile("")
    columns = {key: random.uniform(size=len(gains)) for key in MEASURES} | measures
    rows = [StudyRow(file, "bad", FAILED)]
    for n, gain in enumerate(gains):
        stacked = {"nested": Stacked("NB", 0.5, gain), "paper": Stacked("RF", 0.6, gain + 0.01)}
        figures = StackFigures({key: columns[key][n] for key in MEASURES}, "SMO", 0.5, stacked)
        rows.append(StudyRow(file, f"set {n}", DONE, figures=figures))
    return StudyResult(Study((file,) * len(rows), PAPER, StackOptions()), tuple(rows))


def test_table_2_worked_by_hand():
    result = result_of(
        [math.nan, -0.02, 0.04], dis=[0.1, 0.2, 0.6], q=[math.nan, 0.5, 0.7], e=[0.1] * 3
    )
    table = gain_table(result)
    assert [line.row.name for line in table.lines] == ["set 2", "set 1", "set 0"]
    assert [table.mean[key] for key in ("gain", "dis", "q")] == pytest.approx([0.01, 0.3, 0.6])
    assert [line.better & {"dis", "q", "e"} for line in table.lines] == [{"dis"}, {"q"}, set()]
    assert (table.lines[0].meta, gain_table(result, "paper").lines[0].meta) == ("NB", "RF")
    assert optimism(result) == pytest.approx((2, 0.01, 0.02, 2))
    assert verdict(result) == (
        "The stack beat its best member on 1 of 3 sets, and lost on 1. That could be luck (sign "
        "test, p = 1). The best member is picked in hindsight, which is hard on the stack. The "
        "mean gain is +1.00%. The protocol of Lanes et al. would show +2.00%. 1 of 4 sets could "
        "not be run."
    )


def test_a_set_that_is_not_comparable_changes_no_figure_of_the_study():
    whole = result_of([*np.linspace(-0.03, 0.03, 12), -1.0])
    *rows, last = whole.rows
    plain = replace(whole, rows=tuple(rows))
    marked = replace(whole, rows=(*rows, replace(last, comparable=False)))
    table, expected = gain_table(marked), gain_table(plain)
    assert table.lines[-1].row.name == last.name and table.mean == expected.mean
    assert correlations(table) == correlations(expected) and optimism(marked) == optimism(plain)
    assert regress(table, "linear", "df", None) == regress(expected, "linear", "df", None)
    assert "on 6 of 12 sets" in verdict(marked) and "leave out 'set 12'" in verdict(marked)


def test_correlations_agree_with_scipy_and_skip_undefined_values():
    gains, q = np.random.default_rng(1).normal(size=(2, 15))
    q[0] = np.nan
    found = correlations(gain_table(result_of(gains, q=q, e=np.ones(15))))
    assert found["q"] == pytest.approx((*stats.pearsonr(gains[1:], q[1:]), 14))
    assert math.isnan(found["e"].r)


def test_a_known_law_is_found_only_with_the_right_column():
    both, kw = np.random.default_rng(2).uniform(size=(2, 40))
    result = result_of(0.1 * both + 0.375 * kw - 0.25, both_correct=both, kw=kw, dis=2.4 * kw)
    found = regress(gain_table(result), "linear", "both_correct", None)
    assert found.equations == ("G = 0.1 both + 0.375 KW - 0.25",)
    assert (found.correlation, found.rrse) == pytest.approx((1, 0), abs=1e-9)
    assert regress(gain_table(result), "linear", "df", None).rrse > 0.2
    assert "follows the gain best (r = 0.9" in verdict(result)


def test_no_law_is_found_in_noise():
    result = result_of(np.random.default_rng(3).normal(0, 0.03, 50))
    assert min(found.rrse for found in regressions(gain_table(result), 1)) > 0.95
    assert "No measure of diversity clearly follows" in verdict(result)


def test_too_few_sets_are_said_to_be():
    gains = [0.01, -0.005] * 4 + [0.02, -0.03, 0.05]
    found = regressions(gain_table(result_of(gains, q=[0.5] * 10 + [math.nan])), 1)
    assert [(one.sets, bool(one.equations)) for one in found] == [(10, True)] * 4 + [(2, False)] * 4
    assert found[-1].problem == (
        "Too few sets with a gain or loss above 1%: a regression needs 10, and has 2. "
        "A measure of diversity is undefined on 1 more."
    )


def test_a_study_with_no_finished_set_has_empty_tables():
    result = result_of([])
    table = gain_table(result)
    assert (table.lines, optimism(result), correlations(table)["q"].sets) == ((), None, 0)
    assert all(found.problem for found in regressions(table, 1))


def test_m5_finds_equation_10_in_the_papers_own_table_2():
    printed = {
        "both_correct": "78 62 55 49 83 38 72 9 52 49 77 79 62 46 72 18 33",
        "dis": "13 27 30 32 12 29 19 28 30 32 14 11 15 26 13 36 19",
        "q": "87 58 64 56 83 71 74 47 70 61 85 92 91 77 94 47 89",
        "rho": "50 28 32 29 41 42 39 21 37 33 50 57 64 47 64 25 61",
        "k": "48 26 28 29 38 42 38 21 33 30 48 57 64 47 63 23 60",
        "kw": "6 11 13 13 5 12 8 12 12 13 6 5 6 11 5 15 8",
        "e": "17 35 37 41 13 36 23 36 37 40 17 14 18 32 16 46 25",
        "gain": "5.1 4.1 2.5 2.4 2.2 2 1.5 1.2 -1.1 -1.2 -1.2 -1.4 -1.7 -4.4 -4.8 -5.6 -9.4",
    }
    columns = {key: np.array(text.split(), float) / 100 for key, text in printed.items()}
    found = regress(gain_table(result_of(columns.pop("gain"), **columns)), "m5", "both_correct", 1)
    # The paper has 0.1278, 0.2189 and 0.0168, from values that were not yet rounded.
    assert found.equations == ("G = 0.1283 both - 0.2206 ρ + 0.01721",)
