"""A run with fewer columns, whose score stays honest."""

from PySide6.QtWidgets import QSpinBox, QWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import SelectBest
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label

_WHY = (
    "The columns that stand out were found with the test rows, so a score of just those would be "
    "too good. Instead, the step 'Select the best columns' is added to the recipe, and the run is "
    "made again. Each fold then chooses its own columns from its training rows, by information "
    "gain. They may differ from those listed here."
)
_COUNT = "Choose as many as you can afford to measure. Trying many numbers flatters the best one."


class FewerDialog(Dialog):
    def __init__(self, parent: QWidget, columns: int) -> None:
        super().__init__(parent, "A model with fewer columns")
        self.count = named(QSpinBox(), "Columns to keep")
        self.count.setRange(1, min(columns - 1, int(SelectBest.parameters()["count"].high)))
        self.count.setValue(SelectBest().count)  # The number that stand out came from test rows.
        buttons = self.button_box(Button.Cancel)
        self.run_button = self.accept_button(buttons, "Add the step and run")
        buttons.accepted.connect(self.accept)
        self.lay_out(
            label(_WHY, wrap=True),
            side_by_side(label("Columns to keep"), self.count, None),
            label(_COUNT, "muted", wrap=True),
            None,
            buttons,
        )
        self.resize(480, 260)


def keeping_best(recipe: Recipe, count: int) -> Recipe:
    """Return the recipe with this selection as its last step, in place of any earlier one."""
    others = (step for step in recipe.steps if not isinstance(step, SelectBest))
    return Recipe((*others, SelectBest(count=count)))
