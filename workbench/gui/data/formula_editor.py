"""A formula, with the columns and functions to click into it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QListWidgetItem

from workbench.engine.data.recipe.arithmetic import FUNCTIONS
from workbench.engine.data.recipe.formula import MOST_CHARACTERS, in_a_formula
from workbench.gui.data.editors import Editor
from workbench.gui.widgets.fields import named, search_field, text_list
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label, tooltip

_HINT = (
    "Click a column or a function to add it. Type + - * / ^ to calculate, and = <> < > to "
    'compare, as in soil = "clay". One date minus another gives days.'
)


class FormulaEditor(Editor):
    def __init__(self, formula: str, names: Sequence[str]) -> None:
        super().__init__()
        self._names = names
        self.line = named(QLineEdit(formula, maxLength=MOST_CHARACTERS), "Formula")
        self.line.textChanged.connect(lambda text: self.edited.emit(text))
        self.setFocusProxy(self.line)
        self.columns, self.functions = text_list("Columns", 0), text_list("Functions", 0)
        self.columns.setUniformItemSizes(True)
        self.columns.addItems(names)
        self.columns.setMinimumHeight(70)
        self.functions.setMinimumHeight(70)
        for name, function in FUNCTIONS.items():
            QListWidgetItem(name, self.functions).setToolTip(tooltip(function.meaning))
        self.columns.itemClicked.connect(self._add_column)
        self.functions.itemClicked.connect(self._add_function)
        self.search = search_field("Find a column", "Find a column", self._narrow)
        stacked(
            side_by_side(label("Formula"), (self.line, 1)),
            label(_HINT, "muted", wrap=True),
            (side_by_side((stacked(self.search, self.columns), 3), (self.functions, 1)), 1),
            on=self,
        )

    def _narrow(self, sought: str) -> None:
        self.columns.clear()
        self.columns.addItems([n for n in self._names if sought.casefold() in n.casefold()])

    def _add_column(self, item: QListWidgetItem) -> None:
        self.line.insert(in_a_formula(item.text()))
        self.line.setFocus()

    def _add_function(self, item: QListWidgetItem) -> None:
        """The cursor is left between the brackets."""
        self.line.insert(f"{item.text()}({self.line.selectedText()})")
        self.line.cursorBackward(False)
        self.line.setFocus()
