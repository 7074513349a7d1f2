"""What the checks and the tests of a run do to its result, its model and its predictions."""

import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.logistic import Logistic
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

STACK = StackSettings(members=(Logistic(), Boosting(depth=2, rate=0.1)), metas=(Blend(),), folds=5)
PRUNE = PruneSettings(pool_size=15, repeats=5)
both = pytest.mark.parametrize("settings", [STACK, PRUNE], ids=["stack", "prune"])


def run(source, settings):
    stack = isinstance(settings, StackSettings)
    result = (run_stack if stack else run_prune)(assign_roles(source), settings, Progress())
    if stack:
        return result, keep_stack(result, source, Recipe(), Progress())
    return result, keep_pruned(result, source, Recipe())


def of_kind(result, kind):
    return [finding for finding in result.findings if finding.kind == kind]


def noise(rows, seed):
    random = np.random.default_rng(seed)
    return random, {f"m{n}": random.normal(size=rows) for n in range(4)}


def named(classes):
    return [("well", "ill", "dead")[int(k)] for k in classes]


@both
@pytest.mark.parametrize(("rows", "count", "blur"), [(90, 2, 0), (300, 3, 0), (300, 2, 0.1)])
def test_the_verdict_names_a_column_that_does_as_well_alone(settings, rows, count, blur):
    random, columns = noise(rows, rows)
    classes = random.integers(0, count, rows)
    copy = np.where(np.arange(rows) % 33 == 0, (classes + 1) % count, classes)
    result, _ = run(
        table(columns, c=copy + blur * random.normal(size=rows), y=named(classes)), settings
    )
    [finding] = of_kind(result, "one-column")
    assert finding.columns == ("c",)
    assert finding.text in result.sentences


@both
@pytest.mark.parametrize("signal", [0, 1])
def test_it_is_silent_if_columns_add_up_or_nothing_is_learned(settings, signal):
    random, columns = noise(300, 1)
    score = sum(columns.values()) if signal else random.normal(size=300)
    assert not of_kind(run(table(columns, y=named(score > 0)), settings)[0], "one-column")


@both
def test_columns_that_the_test_file_lacks_are_left_out_of_run_and_model(settings):
    (_, own), (_, new) = noise(120, 1), noise(60, 2)
    classes = [f"{name.upper()}." for name in named(new["m0"] > 0)]
    test = table(m0=new["m0"], m1=new["m1"], m2=[None] * 60, y=["NA", *classes[1:]])
    source = table(own, y=named(own["m0"] > 0))
    result, model = run(source, settings.changed(test="file", test_table=test))
    assert [finding.columns for finding in of_kind(result, "lacking")] == [("m2", "m3")]
    assert [column.name for column in model.schema.predictors] == ["m0", "m1"]
    assert len(result.plan.rows) == 59
    assert [column.name for column in result.used_table.predictors] == ["m0", "m1"]
    predicted = predict_table(model, test, Progress())
    assert len(predicted.labels) == 2
    assert predicted.scored.hits.mean() > 0.9
    with pytest.raises(UserError, match="no values for any predictor: 'm0'"):
        run(source, settings.changed(test="file", test_table=table(y=classes)))


@both
def test_a_saved_model_reads_present_or_missing_columns_as_in_training(settings, tmp_path):
    ticks = np.random.default_rng(0).random((3, 150)) < 0.5
    columns = {f"item {n}": ["t" if on else None for on in row] for n, row in enumerate(ticks)}
    MODEL.save(run(table(columns, y=named(ticks.sum(axis=0) > 1)), settings)[1], tmp_path / "m")
    new = table({"item 0": ["t", "t", None], "item 1": ["t", None, None], "item 2": [None] * 3})
    predicted = predict_table(MODEL.load(tmp_path / "m"), new, Progress(), every_row=True)
    assert [predicted.labels[code] for code in predicted.classes] == ["ill", "well", "well"]
    assert not predicted.notes


def test_a_column_that_was_never_measured_is_not_taken_for_a_sign():
    random, columns = noise(600, 3)
    ill = random.random(600) < 0.15
    columns["m1"][random.random(600) < np.where(ill, 0.6, 0.01)] = np.nan
    _, model = run(table(columns, y=named(ill)), STACK)
    predicted = predict_table(model, table(noise(50, 4)[1] | {"m1": [None] * 50}), Progress())
    assert "no usable values in 1 column that the model uses: 'm1'" in predicted.notes[0]
    assert predicted.probabilities[:, predicted.labels.index("ill")].mean() < 0.2


def test_a_balanced_stack_is_compared_with_a_member_by_balanced_accuracy():
    random, columns = noise(300, 0)
    source = table(columns, y=named(random.normal(columns["m0"]) > 1.8))
    result = run(source, STACK.changed(balance=True))[0]
    member = result.rivals["member"].predictions
    recalls = [member.hits[member.classes == label].mean() for label in (0, 1)]
    assert result.comparisons["member"].scores[1] == pytest.approx(np.mean(recalls))


@pytest.mark.parametrize("test", ["folds", "split"])
def test_a_clear_lead_over_guessing_has_an_interval_above_it(test):
    leads = 0
    for seed in range(30):
        random, columns = noise(150, seed)
        source = table(columns, y=named(random.normal(columns["m0"]) > 1.5))
        settings = STACK.changed(members=(Logistic(),), balance=True, test=test)
        result = run_stack(assign_roles(source), settings, Progress())
        leads += result.beats_guessing
        assert result.score.low > 0.5 or not result.beats_guessing, seed
    assert 3 < leads < 30
