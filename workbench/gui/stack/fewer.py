"""A run with fewer columns, whose score stays honest."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.column_sets import OnColumnSet
from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.recipe.stepwise import SelectStepwise
from workbench.engine.data.samples import LearnedStep
from workbench.engine.runtime.arrays import Floats
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label

_WHY = (
    "The columns that stand out were found with the test rows, so a score of just those would be "
    "too good. Instead, the step '{}' is added to the recipe, and the run is made again. Each "
    "fold then chooses its own columns from its training rows. They may differ from those listed "
    "here."
)
_COUNT = "Choose as many as you can afford to measure. Trying many numbers flatters the best one."


class FewerDialog(Dialog):
    def __init__(self, parent: QWidget, wavelengths: Floats, steps: Sequence[LearnedStep]) -> None:
        """`wavelengths` has one for each predictor, which is NaN outside a spectrum."""
        super().__init__(parent, "A model with fewer columns")
        self._kind = SelectBest if np.isnan(wavelengths).all() else SelectStepwise
        self.count = named(QSpinBox(), "Columns to keep")
        self.count.setRange(
            1, min(len(wavelengths) - 1, int(SelectBest.parameters()["count"].high))
        )
        self.count.setValue(SelectBest().count)  # The number that stand out came from test rows.
        buttons = self.button_box(Button.Cancel)
        self.run_button = self.accept_button(buttons, "Add the step and run")
        buttons.accepted.connect(self.accept)
        self.lay_out(
            label(_WHY.format(self._kind.title), wrap=True),
            side_by_side(label("Columns to keep"), self.count, None),
            label(" ".join(_remarks(steps)), "muted", wrap=True),
            None,
            buttons,
        )
        self.resize(480, 260)

    @property
    def step(self) -> SelectBest:
        return self._kind(count=self.count.value())


def _remarks(steps: Sequence[LearnedStep]) -> Iterator[str]:
    yield _COUNT
    if whole := [step for step in steps if isinstance(step, OnColumnSet)]:
        yield f"The model will still need every column that '{whole[0].title}' works from."
    yield "The step can be removed or undone on the Data tab."


def keeping_best(recipe: Recipe, selection: SelectBest) -> Recipe:
    """Return the recipe with this selection as its last step, in place of any earlier one."""
    others = (step for step in recipe.steps if not isinstance(step, SelectBest))
    return Recipe((*others, selection))
