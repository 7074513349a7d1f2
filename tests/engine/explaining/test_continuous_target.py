"""Explanations in the units of a continuous target, where the truth is a known sum."""

from dataclasses import replace

import numpy as np
import pytest

from tests.crops import fields, run_on, trained_on
from tests.small_tables import table
from workbench.engine.data.recipe.columns import PredictNumber
from workbench.engine.explaining.cases import CaseExplanation, Contributor, explain_case
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.predicting.predict import predict_table
from workbench.engine.runtime.progress import Progress
from workbench.report.views.cases import case_caption, case_table, case_verdict
from workbench.report.views.explaining import importance_table, importance_verdict

UNITS = [(1, 0), (1e-9, 0), (-1e9, 0), (1e-3, 1e6)]


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr("workbench.engine.explaining.columns._MOST_WORK", 400_000)


def crops(factor=1, shift=0):
    cells = fields(0)
    wind = np.random.default_rng(5).normal(size=120)
    return table({"wind": wind} | cells | {"crop": cells["crop"] * factor + shift})


@pytest.mark.parametrize(("factor", "shift"), UNITS)
def test_importance_and_responses_are_in_the_targets_units(factor, shift):
    result = run_on(crops(factor, shift), PredictNumber("crop"))
    found = measure_importance(result, result.main, Progress())
    rain, sun = found.standing_out
    assert [rain.cluster.columns[0], sun.cluster.columns[0]] == [1, 2]
    # With another row's values the error is that of guessing that row's crop.
    crop = fields(0)["crop"]
    own = np.abs(result.main.predictions.residuals).mean() / abs(factor)
    rise = np.abs(crop[:, None] - crop).mean() - own
    assert found.whole.mean / abs(factor) == pytest.approx(rise, rel=0.1)
    slopes = [np.polyfit(one.grid, one.responses[:, 0], 1)[0] / factor for one in (rain, sun)]
    assert slopes == pytest.approx([1, 3], rel=0.1)
    shown = importance_table(result, result.main, found)
    assert shown.header[1] == "Rise in absolute error" and shown.rows[0][0].bar == 1
    assert float(str(shown.rows[0][1]).replace(",", "")) == pytest.approx(
        rain.importance.mean, 0.01
    )


def test_every_entrant_but_the_guess_is_measured():
    result = run_on(crops(), PredictNumber("crop", log_scale=True))
    entrants = [entrant for entrant in result.entrants if entrant.kind != "baseline"]
    assert {"stack", "member", "vote"} <= {entrant.kind for entrant in entrants}
    for entrant in entrants:
        found = measure_importance(result, entrant, Progress())
        assert importance_verdict(result, found).endswith("led by 'rain'.")


@pytest.mark.parametrize(("factor", "shift"), UNITS)
def test_a_cases_contributions_are_the_terms_of_the_sum(factor, shift):
    model = trained_on(crops(factor, shift), PredictNumber("crop"))
    predicted = predict_table(model, table(wind=[0.0], rain=[80.0], sun=[5.0]), Progress())
    case, cells = explain_case(model, predicted, 0, "", Progress()), fields(0)
    assert (case.outputs[0] - predicted.predicted[0]) / factor == pytest.approx(0, abs=1e-5)
    assert case.bounds == tuple(predicted.outputs[0, 1:])
    assert (case.average[0] - shift) / factor == pytest.approx(cells["crop"].mean(), abs=0.3)
    terms = [0, 80 - cells["rain"].mean(), 3 * (5 - cells["sun"].mean())]
    assert case.contributions[:, 0] / factor == pytest.approx(terms, abs=1.2)

    average, *parts, own = (float(str(row[2]).replace(",", "")) for row in case_table(case).rows)
    assert (average + sum(parts) - own) / factor == pytest.approx(0, abs=2)
    assert parts[0] / factor == pytest.approx(terms[1], abs=2)
    assert f"{'raised' if factor > 0 else 'lowered'} most by rain = 80" in case_verdict(case)
    assert "which are exact" in case_caption(case) and "cancel" not in case_verdict(case)
    opposed = case.contributions + 1000 * factor * np.array([[0], [1], [-1]])
    assert "mostly cancel" in case_verdict(replace(case, contributions=opposed))


def test_only_columns_with_a_bar_of_their_own_are_named():
    columns = tuple(Contributor(f"x{at}", "1", (f"x{at}",), False) for at in range(12))
    changes = np.array([*range(-20, -12), 4.0, 3, 2, 1])[:, None]
    parts = np.array([200.0]), columns, changes, 0 * changes
    case = CaseExplanation("", "", "crop", (), 0, *parts, 20, False, (70.0, 90.0))
    assert case_verdict(case).endswith("It is lowered most by x0 = 1, x1 = 1 and x2 = 1.")
