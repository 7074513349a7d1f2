from dataclasses import replace

import numpy as np
import pytest

from tests.samples import samples_of
from workbench.engine.evaluation.conformal import fit_interval_rule


def rows_of(targets, **changes):
    nothing = samples_of(np.zeros(len(targets)), np.zeros(len(targets), int))
    return replace(nothing, **changes).with_targets(np.array(targets, float))


def half_width(targets, **changes):
    zeros = np.zeros(len(targets))
    rule = fit_interval_rule(rows_of(targets, **changes), zeros, zeros[:, None])
    return rule.outputs(zeros[:1], zeros[:1, None])[0, 2]


def test_with_equal_doubt_it_is_the_textbook_order_statistic():
    errors = np.arange(1.0, 30) * (-1) ** np.arange(29)
    assert half_width(errors) == pytest.approx(27)  # the ceil(0.9 x 30)-th of 29
    assert half_width(errors[:5]) == pytest.approx(5)


def test_copies_of_a_row_add_no_certainty():
    errors = np.arange(1.0, 13) * (-1) ** np.arange(12)
    groups = np.repeat(np.arange(12), 20)
    assert half_width(errors[groups], groups=groups) == pytest.approx(half_width(errors))
    assert half_width(errors[groups]) == pytest.approx(11) and half_width(errors) > 11.9


def test_large_groups_with_large_errors_are_covered_too():
    random = np.random.default_rng(0)
    groups = np.r_[np.arange(300), 300 + np.arange(300) // 15]
    errors = random.normal(0, np.where(groups < 300, 1, 5))
    assert 0.89 < np.mean(np.abs(errors) <= half_width(errors, groups=groups)) < 0.94


@pytest.mark.parametrize(("groups", "size", "shared"), [(40, 3, 0.95), (5, 60, 0.0), (15, 20, 0.3)])
def test_rows_of_new_groups_are_covered_nine_times_in_ten(groups, size, shared):
    random, covered = np.random.default_rng(0), []
    units = np.repeat(np.arange(groups), size)
    for _ in range(150):
        errors = shared**0.5 * random.normal(size=groups)[units]
        errors += (1 - shared) ** 0.5 * random.normal(size=len(units))
        covered.append(np.abs(random.normal(size=200)) <= half_width(errors, groups=units))
    assert 0.88 < np.mean(covered) < 0.925


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_it_is_wider_where_the_members_disagree_and_covers_both_kinds_of_row(unit):
    random = np.random.default_rng(0)
    doubt = unit * np.tile([1.0, 4.0], 2000)
    members, predicted = doubt[:, None] * [-1, 1], np.zeros(4000)
    observed = random.normal(0, doubt)
    rule = fit_interval_rule(rows_of(observed[:2000]), predicted[:2000], members[:2000])
    lower, upper = rule.outputs(predicted, members)[2000:, 1:].T
    covered = (lower <= observed[2000:]) & (observed[2000:] <= upper)
    assert upper[1] / upper[0] == pytest.approx(4, rel=0.2)
    assert [covered[::2].mean(), covered[1::2].mean()] == pytest.approx([0.9, 0.9], abs=0.04)


def test_an_amount_is_never_negative_and_a_log_scale_gives_factors():
    random = np.random.default_rng(0)
    predicted = np.exp(random.normal(size=500))
    observed = predicted * np.exp(random.normal(0, 0.5, 500))
    plain, logs = (
        fit_interval_rule(rows_of(observed, log_scale=log), predicted, predicted[:, None])
        for log in (False, True)
    )
    new = np.array([0.01, 1.0, 5.0])
    assert plain.outputs(new, new[:, None])[0, 1] == 0
    value, lower, upper = plain.outputs(-new, -new[:, None]).T
    assert not value.any() and not lower.any() and upper.all()
    _, lower, upper = logs.outputs(new, new[:, None]).T
    assert upper / new == pytest.approx(new / lower)
    assert upper[1] == pytest.approx(np.exp(1.645 * 0.5), rel=0.1)
    assert np.isfinite(logs.outputs(-new, -new[:, None])).all()
