"""Reports tell what the recipe came to, and not each click on the way."""

import numpy as np
import pytest

from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RemoveColumns, RenameColumn, SetRole
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.learned import Impute, Standardise
from workbench.engine.data.recipe.new_columns import ComputeColumn
from workbench.engine.data.recipe.rows import FilterByValue, GroupRows
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.report.net_recipe import net_recipe
from workbench.report.runs import report_on

SIZE, DEPTH = "leaf size", "-depth"
DOUBLE = ComputeColumn("[leaf size] * 2", "double")


def role(name, *columns):
    return SetRole(columns, name)


def over(limit, column=SIZE):
    return FilterByValue(column, value=str(limit))


@pytest.mark.parametrize(
    ("clicked", "net"),
    [
        ([role("left-out", SIZE), role("predictor", SIZE)], []),
        ([role("left-out", SIZE, DEPTH), role("predictor", SIZE)], [role("left-out", DEPTH)]),
        ([role("class", "plot"), role("left-out", DEPTH), role("class", "kind")], [1]),
        ([role("predictor", "id")], [0]),  # It overrules a guess.
        ([GroupRows(together=False), GroupRows()], []),
        ([RenameColumn(SIZE, "a"), RenameColumn("a", "b")], [RenameColumn(SIZE, "b")]),
        ([RenameColumn(SIZE, "a"), over(1, "a"), RenameColumn("a", SIZE)], [over(1)]),
        ([RenameColumn(SIZE, "a"), RemoveColumns(("a",))], [RemoveColumns((SIZE,))]),
        ([DOUBLE, RemoveColumns(("double", DEPTH))], [RemoveColumns((DEPTH,))]),
        ([DOUBLE, role("left-out", "double"), RemoveColumns(("double",))], []),
        ([DOUBLE, RenameColumn("double", "b")], [DOUBLE.changed(name="b")]),
        ([DOUBLE, over(2, "double"), RemoveColumns(("double",))], [0, 1, 2]),
        ([over(2), over(1, DEPTH), over(1)], [1, 2]),
        ([over(1), over(2)], [0]),
        ([RenameLabels("kind", (("oak", "x"),)), RenameLabels("kind", (("x", "oak"),))], []),
        ([over(1).changed(enabled=False), Impute(enabled=False), Standardise()], [2]),
    ],
)
def test_cases_worked_by_hand(plants, clicked, net):
    expected = [clicked[step] if isinstance(step, int) else step for step in net]
    assert list(net_recipe(Recipe(tuple(clicked)), plants(), Progress()).steps) == expected


def test_a_filter_that_drops_nothing_here_may_have_acted_on_a_test_file(plants):
    recipe = Recipe((over(99),))
    assert net_recipe(recipe, plants(), Progress()).steps == ()
    assert net_recipe(recipe, plants(), Progress(), shared=True) == recipe


@pytest.mark.parametrize("seed", range(20))
def test_any_clicks_come_to_the_same_table(plants, seed):
    random, source, steps = np.random.default_rng(seed), plants(), ()
    for _ in range(25):
        one, other = map(str, random.choice([SIZE, DEPTH, "a", "b"], 2))
        choices = [
            RenameColumn(one, other),
            RemoveColumns((one,)),
            ComputeColumn(f"[{one}] + 1", other),
            over(random.integers(1, 4), one),
            role(str(random.choice(["left-out", "predictor"])), one, other),
        ]
        more = (*steps, choices[random.integers(len(choices))])
        try:
            Recipe(more).edit(source)
        except UserError:
            continue
        steps = more
    net = net_recipe(Recipe(steps), source, Progress())
    tables = [assign_roles(recipe.edit(source)) for recipe in (net, Recipe(steps))]
    np.testing.assert_equal(*([(c.name, c.role, c.values) for c in t.columns] for t in tables))
    assert len(net.steps) <= len(steps)


def test_only_the_recipe_for_a_rerun_has_every_click(plants, stacked):
    steps = RenameColumn(SIZE, "mistake"), RenameColumn("mistake", "area")
    *told, rerun = report_on([stacked(plants(), Recipe(steps))], Progress()).parts
    assert "mistake'" not in str(told) and "rename 'leaf size' to 'area'" in str(told)
    assert '"mistake"' in str(rerun)
