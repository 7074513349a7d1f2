"""What Predict says of a file that differs from the training table, and what a model asks for."""

from dataclasses import replace

import numpy as np
import pytest

from tests.models import NEW_VALUES, every_model
from tests.small_tables import cells as cells_of
from tests.small_tables import table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.duplicates import row_hashes
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.recipe.learned import Impute, SelectBest
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.explaining.cases import explain_case
from workbench.engine.predicting.distribution import distribution_of
from workbench.engine.predicting.drift import drift, far_values
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def bodies(seed, rows=200):
    random = np.random.default_rng(seed)
    height, weight = random.normal(170, 9, rows).round(1), random.normal(75, 12, rows).round(1)
    return {
        "height": height,
        "weight": weight,
        "change": random.normal(0, 300, rows).round(2),
        "heavy": np.where(weight / (height / 100) ** 2 > 26, "yes", "no").tolist(),
    }


def trained_on(source, learner="logistic", steps=()):
    members = (LEARNERS[learner],)
    settings = StackSettings(members=members, metas=(METAS["mean"],), folds=3, steps=steps)
    result = run_stack(assign_roles(source), settings, Progress())
    return keep_stack(result, source, Recipe(steps), Progress())


@pytest.fixture(scope="module")
def model():
    return trained_on(table(bodies(0)))


def predict(trained, cells):
    return predict_table(trained, table(cells), Progress())


@pytest.mark.parametrize("rows", [1, 3, 12, 200, 5000])
def test_clean_files_of_any_shape_get_no_note(rows):
    def draw(random, rows):
        return np.column_stack(
            (
                random.normal(50, 5, (rows, 10)),
                random.lognormal(0, 1, (rows, 3)),
                random.random(rows),
                random.poisson([0.1, 3, 200], (rows, 3)),
                np.where(random.random(rows) < 0.4, np.nan, random.normal(size=rows)),
            )
        )

    noted = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        old, new = draw(random, 150), draw(random, rows)
        columns = table({f"m{place}": cells for place, cells in enumerate(old.T)}).columns
        found = drift(new, columns, distribution_of(old, np.ones(len(columns), bool)))
        ranges = np.array([np.nanmin(old, axis=0), np.nanmax(old, axis=0)])
        noted += bool(found.notes or far_values(new, columns, ranges, found.named))
    assert noted <= 1


def test_thousands_of_logarithms_near_zero_are_no_typing_errors():
    random, means = np.random.default_rng(0), np.linspace(-2, 3, 2000)
    old, new = (means + 0.3 * random.standard_t(15, (rows, 2000)) for rows in (60, 20))
    columns = table({f"g{place}": [0.0] for place in range(2000)}).columns
    ranges, none = np.array([old.min(axis=0), old.max(axis=0)]), np.empty(0, int)
    assert far_values(new, columns, ranges, none) == []
    new[3, -1] = -9
    assert "'g1999' is -9," in far_values(new, columns, ranges, none)[0]


def test_a_few_samples_in_triplicate_get_no_note(model):
    for seed in range(1, 60):
        samples, random = bodies(seed, 2 + seed % 4), np.random.default_rng(seed)
        del samples["heavy"]
        new = {name: random.normal(np.repeat(cells, 3), 0.2) for name, cells in samples.items()}
        assert predict(model, new).notes == (), seed


def test_a_file_of_one_class_gets_no_note(model):
    new = table(bodies(1))
    heavy = new.take(new.column("heavy").values == new.column("heavy").labels.index("yes"))
    assert predict_table(model, heavy, Progress()).notes == ()


@pytest.mark.parametrize(("width", "rows"), [(2, 40), (10, 10), (10, 100), (3000, 30)])
def test_markers_that_rise_and_fall_in_one_class_are_not_swapped(width, rows):
    columns = table({f"g{place}": [0.0] for place in range(width)}).columns
    for seed in range(20):
        random = np.random.default_rng(seed)
        # Half of the genes are high in the rarer class, and half are low.
        ill, effects = np.arange(80)[:, None] < 20, np.resize([3.0, -3.0], width)
        old = random.normal((ill - 0.5) * effects, 1)
        new = random.normal(effects / 2, 1, (rows, width))
        notes = drift(new, columns, distribution_of(old, np.ones(width, bool))).notes
        assert "swapped" not in " ".join(notes), seed


def test_a_swap_is_found_among_thousands_of_columns():
    random, means = np.random.default_rng(0), np.arange(3000.0) % 10
    old, new = random.normal(means, 1, (60, 3000)), random.normal(means, 1, (20, 3000))
    new[:, [2, 7]] = new[:, [7, 2]]
    columns = table({f"g{place}": [0.0] for place in range(3000)}).columns
    [note] = drift(new, columns, distribution_of(old, np.ones(3000, bool))).notes
    assert note.startswith("'g2' and 'g7' are likely swapped")


@pytest.mark.parametrize("rows", [1, 40])
@pytest.mark.parametrize("cell", ["trace", "<0.05", "n.q."])
def test_a_value_below_a_limit_is_no_typing_error(model, cell, rows):
    new = bodies(1, rows)
    assert predict(model, new | {"height": [cell] * rows}).notes == ()
    assert predict(model, new | {"height": ["0"] * rows}).notes


def test_empty_rows_and_totals_are_no_cases_when_the_recipe_adds_the_file(model):
    recipe = Recipe((Append((OtherTable("more.csv"),)),))
    appended = replace(model, schema=replace(model.schema, recipe=recipe))
    new = table(height=[170, None, 180, 350], weight=[70, None, 80, 150], change=[1, None, 2, 3])
    found = predict_table(appended, replace(new, weights=np.array([1.0, 1, 1, 0])), Progress())
    assert cells_of(found.table, "predicted")[1::2] == ["(empty row)", "(not a case)"]
    assert found.notes == () and "for 2 rows" in found.verdict
    with pytest.raises(UserError, match="no prediction"):
        explain_case(appended, found, 3, "a total", Progress())


def test_swapped_columns_are_named_first_and_once(model):
    new = bodies(1)
    [note] = predict(model, new | {"height": new["weight"], "weight": new["height"]}).notes
    assert note.startswith("'height' and 'weight' are likely swapped")


@pytest.mark.parametrize(("name", "factor"), [("height", 0.01), ("weight", 2.2), ("change", 1e-3)])
def test_another_scale_is_named(model, name, factor):
    new = bodies(1)
    [note] = predict(model, new | {name: new[name] * factor}).notes
    assert note.startswith(f"The scale of '{name}' is not that of training.")


@pytest.mark.parametrize("height", [1.75, 1750, -500])
def test_one_wild_value_is_quoted(model, height):
    [note] = predict(model, {"height": [height], "weight": [70], "change": [0]}).notes
    assert f"'height' is {height}, and was from " in note


def test_a_mostly_empty_column_is_named(model):
    new = bodies(1)
    new["weight"][20:] = np.nan
    [note] = predict(model, new).notes
    assert "Far more values are missing than in training in 'weight'" in note


@pytest.mark.parametrize("name", ["weight", "height", "change"])
def test_the_stated_cost_of_an_empty_column_is_what_it_really_changes(model, name):
    new = bodies(1, 2000)
    whole, lacking = predict(model, new), predict(model, new | {name: [np.nan] * 2000})
    [note] = lacking.notes
    stated = float(note.split("about ")[1].split("%")[0])
    assert f"no usable values in 1 column that the model uses: '{name}'" in note
    assert stated == pytest.approx(100 * np.mean(whole.classes != lacking.classes), abs=4)


def test_training_rows_are_noticed_and_only_new_rows_are_scored(model):
    old, new = bodies(0), bodies(1, 30)
    mixed = predict(model, {name: [*old[name][:50], *new[name]] for name in old})
    assert "trained on 50 rows of this file" in mixed.notes[0]
    assert mixed.scored.hits.tolist() == predict(model, new).scored.hits.tolist()
    assert "trained on these very rows" in predict(model, old).verdict


def test_rows_of_a_few_labels_are_not_taken_for_training_rows():
    def ticks(seed):
        return dict(zip("abcy", np.random.default_rng(seed).integers(2, size=(4, 99)), strict=True))

    assert predict(trained_on(table(ticks(0))), ticks(1)).notes == ()


def test_the_hashes_in_saved_models_never_change():
    assert row_hashes(np.array([[1.5, np.nan], [-0.0, 2]])).tolist() == [
        5445578968406055963,
        18290866348020427428,
    ]


def test_a_model_on_selected_columns_needs_only_those():
    random = np.random.default_rng(0)
    classes = np.arange(60) % 2
    genes = {f"g{n}": random.normal(3 * classes * (n in (7, 40))) for n in range(50)}
    trained = trained_on(table(genes, y=classes), steps=(Impute(), SelectBest(count=2)))
    assert [column.name for column in trained.schema.needed] == ["g7", "g40"]
    few = predict(trained, {name: genes[name] for name in ("g40", "g7")})
    assert (few.probabilities == predict(trained, genes).probabilities).all()


def test_a_tree_needs_only_the_columns_that_it_tests():
    cells = bodies(0)
    trained = trained_on(table(cells | {"heavy": cells["weight"] > 80}), "c45")
    assert [column.name for column in trained.schema.needed] == ["weight"]


@pytest.mark.slow
def test_no_model_looks_at_a_column_that_it_does_not_ask_for():
    fewer = 0
    for name, trained in every_model().items():
        unused = np.isnan(trained.schema.ranges[0])
        whole, part = (
            trained.predict(values, Progress())[1]
            for values in (NEW_VALUES, np.where(unused, np.nan, NEW_VALUES))
        )
        assert (whole == part).all(), name
        fewer += unused.any()
    assert fewer >= 3
