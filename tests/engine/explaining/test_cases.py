"""Why one case got its prediction."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.explaining import cases
from workbench.engine.explaining.cases import explain_case
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table, typed_case
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

SETTINGS = StackSettings(members=learners_named("nb,c45,rf"), metas=metas_named("mean"), folds=3)
FORMATS = Path(__file__).parents[1] / "storage"


def plots(rows=200, **more):
    """Three columns act together, so that no pair of orders is exact."""
    random = np.random.default_rng(0)
    numbers = dict(zip("abcde", random.normal(size=(5, rows)), strict=True))
    soil = random.choice(["clay", "loam", "sand"], rows)
    ill = (numbers["a"] > -0.5) & (numbers["b"] > -0.5) & (soil != "sand")
    state = np.where(ill, "ill", "well").tolist()
    return table(
        {n: c.tolist() for n, c in numbers.items()}, **more, soil=soil.tolist(), state=state
    )


def model_of(source, settings=SETTINGS, edits=(), **more):
    recipe = Recipe(edits)
    result = run_stack(assign_roles(recipe.edit(source), **more), settings, Progress())
    return keep_stack(result, source, recipe, Progress())


def explained(model, new, row=0):
    predicted = predict_table(model, new, Progress())
    case = explain_case(model, predicted, row, "", Progress())
    np.testing.assert_allclose(case.outputs, predicted.probabilities[row], atol=1e-6)
    return case


@pytest.fixture(scope="module")
def model():
    return model_of(plots())


def by_definition(model, row):
    """The mean change that each column makes, over all 720 orders and every typical case."""
    background, orders = model.background, np.array(list(permutations(range(len(row)))))
    values = np.zeros((len(row), 2))
    for start, weight in zip(background.cases, background.weights, strict=True):
        mixed = np.tile(start, (len(orders), 1))
        before = model.model.outputs(mixed)
        for columns in orders.T:
            mixed[np.arange(len(orders)), columns] = row[columns]
            after = model.model.outputs(mixed)
            np.add.at(values, columns, weight * (after - before) / len(orders))
            before = after
    return values


def test_few_columns_get_exact_shapley_values_and_sampled_ones_come_close(model, monkeypatch):
    truth = by_definition(model, predict_table(model, plots(), Progress()).values[3])
    case = explained(model, plots(), 3)
    assert [one.title for one in case.contributors] == [*"abcde", "soil"]
    np.testing.assert_allclose(case.contributions, truth, atol=1e-6)
    assert not case.errors.any()
    monkeypatch.setattr(cases, "_MOST_WORK", 1)
    sampled = explained(model, plots(), 3)
    assert 0 < sampled.errors.max() < 0.01
    np.testing.assert_allclose(sampled.contributions, truth, atol=3 * sampled.errors.max())


def test_the_average_is_near_that_of_the_training_rows(model):
    mean = predict_table(model, plots(), Progress()).probabilities.mean(axis=0)
    np.testing.assert_allclose(explained(model, plots()).average, mean, atol=0.03)


def test_a_saved_model_holds_no_row_and_explains_alike(model, tmp_path):
    MODEL.save(model, tmp_path / "m.ewmodel")
    saved = MODEL.load(tmp_path / "m.ewmodel")
    rows = predict_table(saved, plots(), Progress()).values
    assert not saved.holds_rows
    alike = (saved.background.cases[:, None, :5] == rows[:, :5]).sum(axis=2)
    assert alike.max() <= 1  # the end of a range
    assert explained(saved, plots()).is_like(explained(model, plots()))


def test_each_typical_case_stands_for_five_subjects(model):
    assert len(model.background.cases) == 20
    ranks = plots().column("a").values.argsort().argsort()
    few = model_of(plots(subject=[f"s{rank // 50}" for rank in ranks]), group="subject")
    assert len(few.background.cases) == 1


def test_a_typed_case_and_a_column_that_was_never_measured_still_add_up(model):
    typed = explained(model, typed_case(model.schema, {"a": "1.50", "soil": "sand"}))
    assert [one[:2] for one in typed.contributors[:2]] == [("a", "1.50"), ("b (missing)", "")]
    assert typed.labels[typed.label] == "ill"
    assert typed.contributions[:, typed.label].argmin() == 5
    columns = [
        replace(c, values=np.full(200, np.nan)) if c.name == "b" else c for c in plots().columns
    ]
    unmeasured = explained(model, replace(plots(), columns=tuple(columns)))
    assert unmeasured.contributors[1].title == "b (not measured)"


def test_contributions_have_the_names_of_the_file():
    model = model_of(plots(), edits=(RenameColumn(column="a", name="dose"),))
    assert explained(model, plots()).contributors[0].title == "a"


def test_a_pruned_pool_is_explained():
    result = run_prune(assign_roles(plots()), PruneSettings(pool_size=8, repeats=2), Progress())
    case = explained(keep_pruned(result, plots(), Recipe()), plots())
    largest = np.abs(case.contributions[:, 0]).argmax()
    assert case.contributors[largest].title in ("a", "b", "soil")


@pytest.mark.parametrize("path", sorted(FORMATS.glob("format-[12]/*.ewmodel")), ids=str)
def test_a_model_of_a_released_format_is_explained_by_its_ranges(path):
    case = explained(MODEL.load(path), read_table(path.with_name("new.csv")))
    assert case.typical_cases == 0


@pytest.mark.slow
def test_a_wide_table_is_explained_in_clusters():
    random = np.random.default_rng(0)
    ill = np.arange(40) % 2
    cells = random.normal(size=(800, 40))
    cells[:10] = 4 * ill + 0.5 * cells[:10]
    genes = {f"g{at}": row.tolist() for at, row in enumerate(cells)}
    source = table(genes, state=["ill" if one else "well" for one in ill])
    case = explained(model_of(source, SETTINGS.changed(members=learners_named("nb"))), source)
    assert len(case.contributors) == 40
    assert sorted(name for one in case.contributors for name in one.columns) == sorted(genes)
    largest = case.contributors[np.abs(case.contributions[:, 0]).argmax()]
    assert set(largest.columns[:10]) == {f"g{at}" for at in range(10)}


def test_stop_is_heard(model):
    predicted, progress = predict_table(model, plots(), Progress()), Progress()
    progress.stop()
    with pytest.raises(Stopped):
        explain_case(model, predicted, 0, "", progress)
