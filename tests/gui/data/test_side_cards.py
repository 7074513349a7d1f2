"""The health check and the recipe share their height by need."""

import numpy as np
from PySide6.QtWidgets import QApplication, QScrollArea

from tests.small_tables import table
from workbench.engine.data.recipe.new_columns import ComputeColumn


def test_long_steps_are_elided_and_take_the_room_that_is_spare(user, qtbot):
    user.panel.resize(1280, 560)
    user.open(table(mass=np.random.default_rng(0).normal(size=60), fate=["a", "b"] * 30))
    steps = user.panel.recipe.steps
    for number in range(5):
        formula = " + ".join([f"mass * {number + 2}"] * 12)
        user.workspace.add(ComputeColumn(formula=formula, name=f"sum {number}"))
        user.settle()
    health, recipe = user.panel.health, user.panel.recipe
    qtbot.waitUntil(lambda: recipe.height() >= health.height())
    assert steps.visualItemRect(steps.item(4)).height() < 3 * steps.fontMetrics().lineSpacing()
    assert formula in steps.item(4).toolTip()


def test_findings_take_the_room_that_an_empty_recipe_leaves(user, qtbot):
    health, recipe = user.panel.health, user.panel.recipe
    qtbot.waitUntil(lambda: health.needed_height() > recipe.needed_height())
    spare = health.height() + recipe.height() - health.needed_height() - recipe.needed_height()
    user.panel.resize(1366, user.panel.height() - spare + 10)
    bar = health.findChild(QScrollArea).verticalScrollBar()
    qtbot.waitUntil(lambda: recipe.height() <= recipe.needed_height() + 10 and not bar.maximum())


def test_the_height_that_a_recipe_asks_for_shows_every_step(user):
    user.open(table(mass=np.random.default_rng(0).normal(size=60), fate=["a", "b"] * 30))
    for number in range(9):
        user.workspace.add(
            ComputeColumn(formula=f"mass * {number + 2}", name="x " * 15 + str(number))
        )
    user.settle()
    recipe = user.panel.recipe
    recipe.setFixedHeight(recipe.needed_height())
    QApplication.processEvents()
    recipe.steps.doItemsLayout()
    assert recipe.steps.verticalScrollBar().maximum() == 0
