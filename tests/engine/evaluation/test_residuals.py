from dataclasses import replace

import numpy as np
import pytest

from tests.samples import number_samples, table_of
from workbench.engine.data.task import Task
from workbench.engine.evaluation import residuals
from workbench.engine.evaluation.metrics import of_numbers
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan


def planned(rows=30, **changes):
    settings = EvaluationSettings(folds=3, **changes).for_task(Task.REGRESSION)
    return make_plan(table_of(number_samples(rows, gaps=0.2)), settings)


def missing_by(plan, misses):
    """Row r is predicted as r, within an interval of r - 1 to r + 1."""
    predicted = plan.rows.astype(float)
    bounds = np.column_stack((predicted - 1, predicted + 1))
    return of_numbers(predicted + misses, np.ones(len(predicted)), predicted, bounds)


def test_coverage_by_the_size_of_the_prediction():
    plan = planned(repeats=2)
    bands = residuals.interval_bands(plan, missing_by(plan, np.where(plan.rows >= 25, 2.0, 0.0)))
    assert [(band.name, band.rows, band.width) for band in bands] == [
        ("all", 30, 2), ("low", 10, 2), ("middle", 10, 2), ("high", 10, 2),
    ]  # fmt: skip
    assert [band.coverage.mean for band in bands] == pytest.approx([25 / 30, 1, 1, 0.5])
    assert (bands[3].rmse, bands[3].lowest, bands[3].highest) == (np.sqrt(2), 20, 29)


def test_equal_predictions_have_no_thirds():
    plan = planned()
    level = replace(missing_by(plan, 0.0), predicted=np.ones(30))
    assert [band.name for band in residuals.interval_bands(plan, level)] == ["all"]


def test_a_sample_keeps_the_largest_errors_and_has_each_row_once():
    plan = planned(300, repeats=2)
    later = np.arange(600) >= 300
    own = missing_by(plan, np.where(later, 1000 - plan.rows, plan.rows * (-1.0) ** plan.rows))
    assert plan.rows[residuals.largest_errors(plan, own)].tolist() == list(range(299, 279, -1))
    drawn = residuals.drawn_entries(plan, own, 50)
    assert 50 <= len(drawn) == len(set(plan.rows[drawn])) <= 70
    assert set(plan.rows[drawn]) >= set(range(280, 300)) and not later[drawn].any()


def test_residuals_against_a_column_leave_out_its_missing_values():
    plan = planned()
    own, column = missing_by(plan, plan.rows / 10), plan.source.column("x3")
    points = residuals.residual_points(plan.problem.target, own, plan.table_rows, column)
    assert sorted(points.rows) == np.flatnonzero(~column.is_missing).tolist() != list(range(30))
    assert points.y.values == pytest.approx(points.rows / 10)
    assert (points.x.values == column.values[points.rows]).all()
