import copy
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from tests.engine.data.recipe.cell_edits import CELL_EDITS
from tests.small_tables import cells, dates, roles, table
from workbench.engine.data.recipe import Recipe, load_recipe, save_recipe
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS, STEPS
from workbench.engine.data.recipe.columns import PredictNumber, RemoveColumns, RenameColumn
from workbench.engine.data.recipe.file import recipe_from_json
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.learned import (
    BalanceClasses,
    Discretise,
    Impute,
    SelectBest,
    Standardise,
)
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.data.recipe.turn import Turn
from workbench.engine.data.recipe.words import MarkWords
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

FORMAT_1 = Path(__file__).with_name("format-1.json")
RESHAPING = (
    Turn("gene", ("about",)),
    Join(OtherTable("", {"sheet": "samples"}), "sample", "id"),
    Append((OtherTable("../b.csv", {"decimal": "comma"}),), role="group"),
)
FIELD = table(
    plot=[1, 2, 3, 4, 5, 6, 7],
    dose=["1", "1", "2", "n.d.", "3", "3", "4"],
    sown=dates("sown", *["2021-04-03"] * 6, "2021-05-01"),
    soil=["Clay ", "loam", "peat", "sand", "sand", "sand", "sand"],
    Yield=[3.5, 3.5, 4, 5, 999, 6, 7],
)


def test_a_format_1_file_opens_and_means_what_it_meant():
    recipe = load_recipe(FORMAT_1)
    edited = recipe.edit(FIELD)
    assert {name: cells(edited, name) for name in roles(edited)} == {
        "plot": ["1", "6", "7"],
        "dose": ["1", "3", "4"],
        "sown (month)": ["4", "4", "5"],
        "soil": ["clay", "sand", "sand"],
        "収量": ["up to 4.5", "over 4.5", "over 4.5"],
    }
    assert roles(edited)["plot"] == "group"
    assert recipe.learned_steps == (
        Impute(),
        Standardise(),
        Discretise("equal-width", 4),
        SelectBest(2),
        BalanceClasses(),
    )


def test_every_kind_of_step_is_saved_and_loaded(tmp_path):
    recipe = Recipe((*load_recipe(FORMAT_1).steps, GroupRows(together=False)))
    recipe = Recipe((*recipe.steps, *RESHAPING, *CELL_EDITS, PredictNumber("Yield", True)))
    learned = (kind().suited_to(FIELD, FIELD.columns) for kind in LEARNED_STEPS)
    recipe = Recipe((*recipe.steps, *learned, MarkWords("soil", ("clay", "sand"))))
    assert {type(step) for step in recipe.steps} == set(STEPS.values())
    save_recipe(recipe, tmp_path / "saved.json")
    assert load_recipe(tmp_path / "saved.json") == recipe


def test_edits_come_before_learned_steps():
    assert Recipe((Impute(), RemoveColumns(("a",)))).steps == (RemoveColumns(("a",)), Impute())


def test_a_step_that_does_not_fit_is_named_and_the_rest_can_go_on():
    recipe = Recipe((RemoveColumns(("plot",)), RemoveColumns(("ph",)), RenameColumn("dose", "N")))
    with pytest.raises(UserError, match=r"Step 2 .*Remove 'ph'.* no column 'ph'.* dose, sown"):
        recipe.edit(FIELD)
    edited, misfits = recipe.attempt(FIELD, Progress())
    assert list(misfits) == [1]
    assert list(roles(edited)) == ["N", "sown", "soil", "Yield"]


def stored(*steps, version=1):
    return json.dumps({"format": "ensemble-workbench-recipe", "version": version, "steps": steps})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "not a recipe"),
        ("[1]", "not a recipe"),
        pytest.param("[" * 100_000, "not a recipe", id="nested"),
        (stored(version=2), "newer"),
        (stored({"step": "smote"}), "unknown kind, 'smote'"),
        (stored({"step": "remove-columns", "columns": "id"}), "'columns' is missing or wrong"),
        (stored({"step": "select-best", "cuont": 3}), "unknown setting, 'cuont'"),
        (stored({"step": "select-best", "count": 0}), "Columns to keep must be"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(UserError, match=f"'bad.json'.*{message}"):
        load_recipe(tmp_path / "bad.json")


def test_a_missing_file_or_folder_is_a_plain_error(tmp_path):
    with pytest.raises(UserError, match="No such file"):
        load_recipe(tmp_path / "absent.json")
    with pytest.raises(UserError, match=r"absent|recipe\.json"):
        save_recipe(Recipe(), tmp_path / "absent" / "recipe.json")


def test_a_damaged_recipe_gives_a_table_or_our_own_error():
    chance, intact = random.Random(1), json.loads(FORMAT_1.read_bytes())
    junk = [None, 0, 10**400, 1.5, "", "soil", "sown", [], [[]], ["dose"], ["soil"], {}, True]
    tables = 0
    for _ in range(500):
        damaged = copy.deepcopy(intact)
        chance.shuffle(damaged["steps"])
        del damaged["steps"][3:]
        step = chance.choice(damaged["steps"])
        step[chance.choice(list(step))] = chance.choice(junk)
        with suppress(UserError):
            tables += recipe_from_json(damaged).attempt(FIELD, Progress())[0].rows > 0
    assert 0 < tables < 500
