"""Keeping, saving and applying a model of a continuous target."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from tests.crops import RIDGE, SETTINGS, fields, run_on, trained_on
from tests.small_tables import table
from workbench.cli import run as main
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import PredictNumber, SetRole
from workbench.engine.data.recipe.new_columns import ComputeColumn
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.metrics import METRICS, of_numbers
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.evaluation.verdict import interval_text
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table, typed_case
from workbench.engine.predicting.value_scores import coverage_text, rmse_estimate
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def predict(trained, cells):
    return predict_table(trained, table(cells), Progress())


def predict_text(trained, path, text):
    path.write_text(text)
    rows = read_new_rows(path, trained.schema.sources, ReadOptions(), Progress())
    return predict_table(trained, rows, Progress())


@pytest.fixture(scope="module")
def model():
    return trained_on(table(fields(0)))


def test_a_file_gets_values_and_intervals_and_is_scored(model):
    new = fields(1, 400)
    found = predict(model, new)
    assert [c.name for c in found.table.columns] == [*new, "predicted", "lower", "upper"]
    value, lower, upper = (column.values for column in found.table.columns[3:])
    assert ((lower < value) & (value < upper)).all()
    covered = np.mean((lower <= new["crop"]) & (new["crop"] <= upper))
    assert 0.8 < covered < 0.97
    oracles = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
    assert found.scores == pytest.approx({k: of(new["crop"], value) for k, of in oracles.items()})
    guess = root_mean_squared_error(new["crop"], np.full(400, fields(0)["crop"].mean()))
    assert f"against {guess:.1f} for guessing the training mean" in found.verdict
    assert f"intervals hold {covered:.0%} of the values" in found.verdict
    [note] = found.notes
    assert "those of 2 rows: 'rain' reaches 91 " in note and not model.cut


@pytest.mark.parametrize("part", ["stack", "member", "alone", "log scale"])
def test_every_kind_of_model_is_saved_with_its_intervals(part, tmp_path):
    source, edits = table(fields(0)), [PredictNumber("crop", True)] * (part == "log scale")
    alone = SETTINGS.with_learners((RIDGE,), SETTINGS.metas)
    result = run_on(source, *edits, settings=alone if part == "alone" else SETTINGS)
    member = RIDGE if part == "member" else None
    trained = keep_stack(result, source, Recipe(tuple(edits)), Progress(), member)
    MODEL.save(trained, tmp_path / "crop.ewmodel")
    kept, loaded = (predict(m, fields(1)) for m in (trained, MODEL.load(tmp_path / "crop.ewmodel")))
    np.testing.assert_array_equal(kept.outputs, loaded.outputs)
    assert kept.sentences == loaded.sentences and kept.scores["r2"] > 0.9
    assert f"held {trained.coverage.mean:.0%} of the test values" in trained.summary
    assert MODEL.load(tmp_path / "crop.ewmodel").coverage == trained.coverage
    assert list(trained.scores) == ["rmse", "mae", "r2"]
    assert f"RMSE of {trained.scores['rmse']:.2f}" in trained.summary


@pytest.mark.parametrize("fault", ["no mean", "no intervals"])
def test_a_file_that_lacks_a_part_is_refused(model, fault, tmp_path):
    bare = replace(model.model, intervals=None)
    broken = replace(model, target_mean=None) if fault == "no mean" else replace(model, model=bare)
    MODEL.save(broken, tmp_path / "crop.ewmodel")
    with pytest.raises(UserError, match="damaged"):
        MODEL.load(tmp_path / "crop.ewmodel")


def test_training_rows_are_left_out_of_the_scores(model):
    old, new = fields(0), fields(1, 30)
    mixed = predict(model, {name: np.r_[old[name][:50], new[name]] for name in new})
    assert "The scores leave out 50 rows" in mixed.verdict
    assert mixed.scores == pytest.approx(predict(model, new).scores)
    assert "so this is not a test" in predict(model, old).verdict


def test_replicates_of_training_samples_are_left_out_and_others_count_once():
    def samples(numbers, turns):
        own = {name: cells[np.repeat(numbers, len(turns))] for name, cells in fields(0).items()}
        own["rain"] += np.random.default_rng(turns).normal(0, 0.02, len(own["rain"]))
        return {"sample": [f"S{number:03}_{turn}" for number in numbers for turn in turns]} | own

    model = trained_on(table(samples(range(60), [1, 2])))
    mixed = predict(model, samples(range(40, 90), [3, 4]))
    assert "leave out 40 rows, as the model was trained on the same groups" in mixed.verdict
    assert mixed.scored_rows.tolist() == [*range(40, 100)]
    rmse = rmse_estimate(mixed.scored, np.arange(60) // 2)
    assert f"{rmse.low:.2f} to {rmse.high:.2f}" in mixed.verdict


def test_the_command_writes_intervals_and_gives_their_coverage(model, tmp_path, capsys):
    MODEL.save(model, saved := tmp_path / "crop.ewmodel")
    write_table(table(fields(1)), new := tmp_path / "new.csv")
    main(["predict", str(saved), str(new), f"--output={tmp_path / 'out.csv'}", "--json"])
    told, found = json.loads(capsys.readouterr().out), predict(model, fields(1))
    assert (told["task"], told["rows"]) == ("regression", 120)
    assert told["scores"] == pytest.approx(found.scores | {"coverage": found.scored.covered.mean()})
    names = [column.name for column in read_table(tmp_path / "out.csv").columns]
    assert names[3:] == ["predicted", "lower", "upper"]


def test_the_target_is_read_in_the_training_unit_and_totals_are_no_cases(tmp_path):
    def lines(cells, unit, factor):
        rows = zip(*cells.values(), strict=True)
        return "rain,sun,crop\n" + "".join(f"{a},{b},{c * factor:.5f} {unit}\n" for a, b, c in rows)

    (path := tmp_path / "rows.csv").write_text(lines(fields(0), "g", 1))
    model, new = trained_on(read_table(path)), fields(1, 20)
    found = predict_text(model, path, lines(new, "kg", 0.001) + ",,\n61,8,n/a\n")
    assert found.scores == pytest.approx(predict(model, new).scores)
    assert f"the RMSE is {found.scores['rmse']:.2f} g (95%" in found.verdict
    assert found.is_case.tolist() == [True] * 20 + [False, True]
    assert np.isnan(found.outputs).any(axis=1).tolist() == [False] * 20 + [True, False]
    words = predict_text(model, path, "rain,sun,crop\n60,8,high\n50,7,low\n")
    assert not words.scored and "The target column cannot be used" in words.notes[0]


def test_an_empty_column_widens_the_intervals_until_they_hold_again(model):
    new = fields(1, 400)
    whole, lacking = predict(model, new), predict(model, new | {"sun": np.full(400, np.nan)})
    assert np.diff(lacking.outputs[:, 1:]).mean() > 2.5 * np.diff(whole.outputs[:, 1:]).mean()
    assert 0.82 < lacking.scored.covered.mean() < 0.97
    assert "'sun'. The predictions are averaged" in lacking.notes[0]


@pytest.mark.parametrize("log_scale", [False, True])
def test_a_gap_that_training_never_had_widens_only_its_own_rows_interval(log_scale):
    model, new = trained_on(table(fields(0)), PredictNumber("crop", log_scale)), fields(1, 400)
    gaps = np.arange(400) % 2 == 0
    found = predict(model, new | {"rain": np.where(gaps, np.nan, new["rain"])})
    np.testing.assert_array_equal(found.outputs[~gaps], predict(model, new).outputs[~gaps])
    assert 0.82 < found.scored.covered[gaps].mean() < 0.97
    typed = typed_case(model.schema, {"sun": str(new["sun"][0])})
    np.testing.assert_allclose(predict_table(model, typed, Progress()).outputs[0], found.outputs[0])


def test_values_beyond_the_training_range_are_named_alone_and_in_a_file(model):
    rain = fields(0)["rain"]
    low, high, beyond = rain.min(), rain.max(), round(rain.max() + 0.2 * np.ptp(rain))
    assert not predict(model, {"rain": [high + 1], "sun": [8]}).notes
    [note] = predict(model, {"rain": [beyond], "sun": [8]}).notes
    assert f"not seen values like these: 'rain' is {beyond} (from {low} to {high} in" in note
    assert note.endswith("its interval may not hold.")
    new = fields(1, 30)
    new["rain"][3], new["sun"][[3, 5]] = beyond, (-900, np.nan)
    new["rain"][7] = beyond - 1
    [note] = predict(model, new).notes
    assert "those of 2 rows: 'sun' reaches -900" in note and f"'rain' reaches {beyond}" in note


@pytest.mark.parametrize("role", ["predictor", "left-out"])
def test_a_formula_without_a_result_is_noted_only_if_the_model_uses_it(role):
    edits = ComputeColumn("rain / (sun - 8.005)", "ratio"), SetRole(("ratio",), role)
    model = trained_on(table(fields(0)), PredictNumber("crop"), *edits)
    notes = predict(model, {"rain": [60], "sun": [8.005]}).notes
    assert any("'ratio'" in note for note in notes) == (role == "predictor")


def test_the_coverage_is_told_as_it_was_measured(model):
    short, unsure = Estimate(0.81, 0.74, 0.87), Estimate(0.81, 0.65, 0.91)
    assert "clearly short of 90%" in coverage_text(replace(model, coverage=short))
    assert coverage_text(replace(model, coverage=unsure)).endswith("81% of the true values.")
    assert "not tested" in coverage_text(replace(model, coverage=None))


def test_a_score_and_its_interval_share_one_format():
    assert interval_text(METRICS["rmse"], Estimate(1.9, 0.756, 14.9)).endswith("0.76 to 14.90)")


def test_a_typed_case_is_predicted_as_its_row_is(model):
    case = predict_table(model, typed_case(model.schema, {"rain": "55", "sun": "7,5"}), Progress())
    np.testing.assert_array_equal(
        case.outputs, predict(model, {"rain": [55], "sun": [7.5]}).outputs
    )
    assert case.predicted[0] == pytest.approx(77.5, abs=1)


@pytest.mark.parametrize(("factor", "shift"), [(1e-9, 0), (-1e9, 0), (1e-3, 1e6)])
def test_nothing_depends_on_the_targets_units(model, factor, shift):
    old, new = fields(0), fields(1) | {"sun": np.full(120, np.nan)}
    scaled = trained_on(table(old | {"crop": old["crop"] * factor + shift}), PredictNumber("crop"))
    found = predict(scaled, new | {"crop": new["crop"] * factor + shift})
    assert found.scores["r2"] == pytest.approx(predict(model, new).scores["r2"], abs=0.01)
    widths = np.diff(found.outputs[:, 1:]).mean() / abs(factor)
    assert widths == pytest.approx(np.diff(predict(model, new).outputs[:, 1:]).mean(), rel=0.05)


def test_the_interval_of_the_rmse_holds_the_truth_and_counts_a_group_once():
    random, held = np.random.default_rng(0), 0
    for _ in range(300):
        errors = np.repeat(random.normal(0, 2, 60), 4)
        found = rmse_estimate(of_numbers(errors, np.ones(240), 0 * errors), np.arange(240) // 4)
        held += found.low < 2 < found.high
    assert 0.91 < held / 300 < 0.98
