"""The recipe as a list, to switch off, change, reorder, save and load."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyleOptionViewItem,
    QToolButton,
)

from workbench.engine.data.recipe import Recipe, load_recipe, save_recipe
from workbench.engine.data.recipe.step import Learned
from workbench.figures.style import CONTRAST, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.data.panes import SideCard
from workbench.gui.data.workspace import Workspace
from workbench.gui.widgets.buttons import menu_button, push_button
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import text_list
from workbench.gui.widgets.file_dialogs import ask_where_to_save, ask_which_to_open
from workbench.gui.widgets.items import Index, WrappedItems
from workbench.gui.widgets.layouts import fill, side_by_side
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.theme import icon_button

_WHOLE = Qt.ItemDataRole.UserRole
_MOST_LINES = 2


class _ShortItems(WrappedItems):
    """A long step ends in an ellipsis, unless it is marked to be shown whole."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size, metrics = super().sizeHint(option, index), option.fontMetrics
        most = _MOST_LINES * metrics.lineSpacing() + metrics.height() // 4
        return size if index.data(_WHOLE) else size.boundedTo(QSize(size.width(), most))


class RecipeCard(SideCard):
    change_requested = Signal(int)

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__("Recipe")
        self._workspace, self._jobs = workspace, jobs
        self.file_menu = QMenu(self, toolTipsVisible=True)
        self._save = self.file_menu.addAction("Save this recipe…", self._ask_to_save)
        self.file_menu.addAction("Apply a saved recipe…", self._ask_to_load)
        self._reuse = self.file_menu.addAction(
            "Apply the previous table's recipe", lambda: self._adopt(workspace.earlier_recipe)
        )
        files = menu_button("Save or load", self.file_menu)
        self.header.addWidget(files)

        self._hint = label(
            "Each change you make is listed here. The file itself is never touched, and the "
            "recipe can be applied to other files.",
            "muted",
            wrap=True,
        )
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.steps = text_list("Recipe", 1, wrap=True)
        self.steps.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.steps.setMinimumHeight(_MOST_LINES * self.fontMetrics().lineSpacing())
        self.steps.itemChanged.connect(self._switch)
        self.steps.currentRowChanged.connect(self._enable)
        self.steps.doubleClicked.connect(self._request_change)
        self.preview = QCheckBox("Preview the learned steps")
        self.change = push_button("Change…", self._request_change, "link")
        self.remove = push_button(
            "Remove", lambda: self.remove_step(self.steps.currentRow()), "link"
        )
        self.up = self._arrow("up", "Move the step up", partial(self._move, -1))
        self.down = self._arrow("down", "Move the step down", partial(self._move, 1))
        buttons = side_by_side(self.change, self.remove, None, self.up, self.down, spacing=12)
        fill(self.body, (self._hint, 1), (self.steps, 1), buttons, self.preview)
        self.steps.setItemDelegate(_ShortItems(self.steps))
        self._listed = Recipe()
        workspace.recipe_changed.connect(self._list)
        workspace.changed.connect(self._list)
        self._list()

    def needed_height(self) -> int:
        self.body.activate()
        if not (count := self.steps.count()):
            return self.minimumSizeHint().height()
        first, last = (self.steps.visualItemRect(self.steps.item(at)) for at in (0, count - 1))
        around = self.height() - self.steps.viewport().height()
        return around + first.united(last).height() + 4 * self.steps.spacing()

    def remove_step(self, position: int) -> None:
        self._workspace.change(
            self._workspace.recipe.spliced(position), f"Remove step {position + 1}"
        )

    def _arrow(self, name: str, meaning: str, act: Callable[[], None]) -> QToolButton:
        arrow = icon_button(name, meaning)
        arrow.clicked.connect(lambda: act())
        return arrow

    def _list(self) -> None:
        recipe, misfits = self._workspace.recipe, self._workspace.misfits
        self.steps.blockSignals(True)
        # Items are reused, since one of them may be in the middle of being ticked.
        while self.steps.count() > len(recipe.steps):
            self.steps.takeItem(self.steps.count() - 1)
        for position, step in enumerate(recipe.steps):
            item = self.steps.item(position) or QListWidgetItem(self.steps)
            learned = " (refitted in each fold)" if isinstance(step, Learned) else ""
            misfit = " (does not fit)" if position in misfits else ""
            item.setText(f"{position + 1}. {step.describe()}{learned}{misfit}")
            whole = f"{item.text()}\nUntick it to switch it off."
            item.setToolTip(tooltip(misfits.get(position, whole)))
            item.setData(_WHOLE, position in misfits)
            item.setCheckState(Qt.CheckState.Checked if step.enabled else Qt.CheckState.Unchecked)
            colour = QColor(CONTRAST) if misfit else None if step.enabled else QColor(MUTED)
            item.setData(Qt.ItemDataRole.ForegroundRole, colour)
            if step not in self._listed.steps:
                self.steps.setCurrentRow(position)
        self.steps.blockSignals(False)
        self._listed = recipe
        for widget in (self.steps, self.change, self.remove, self.up, self.down):
            widget.setVisible(bool(recipe.steps))
        self._hint.setVisible(not recipe.steps)
        self.preview.setVisible(bool(recipe.learned_steps))
        allow(self._save, recipe.steps, "The recipe has no steps yet.")
        self._reuse.setVisible(bool(self._workspace.earlier_recipe.steps))
        self._enable()
        self.needs_changed.emit()

    def _enable(self) -> None:
        for button in (self.change, self.remove):
            allow(button, self.steps.currentRow() >= 0, "Click a step first.")
        stuck = (
            "No step is selected that can move {}. The order is always reshaping, other edits, "
            "words of a text, steps for spectra and compositions, and then the other learned steps."
        )
        allow(self.up, self._can_move(-1), stuck.format("up"))
        allow(self.down, self._can_move(1), stuck.format("down"))

    def _can_move(self, by: int) -> bool:
        stages = [step.stage for step in self._listed.steps]
        low, high = sorted((self.steps.currentRow(), self.steps.currentRow() + by))
        return low >= 0 and high < len(stages) and stages[low] == stages[high]

    def _move(self, by: int) -> None:
        steps, position = list(self._listed.steps), self.steps.currentRow()
        steps.insert(position + by, steps.pop(position))
        self._workspace.change(Recipe(tuple(steps)), f"Move step {position + 1}")
        self.steps.setCurrentRow(position + by)

    def _switch(self, item: QListWidgetItem) -> None:
        position, on = self.steps.row(item), item.checkState() is Qt.CheckState.Checked
        recipe = self._listed.spliced(position, self._listed.steps[position].changed(enabled=on))
        self._workspace.change(recipe, f"Switch step {position + 1} {'on' if on else 'off'}")

    def _request_change(self) -> None:
        self.change_requested.emit(self.steps.currentRow())

    def _adopt(self, recipe: Recipe) -> None:
        source = self._workspace.source

        def take(held: Recipe) -> None:
            if source is self._workspace.source:
                self._workspace.change(held, "Apply a recipe")

        if source:
            self._jobs.start(partial(recipe.holding_tables, source), title="", on_result=take)

    def _ask_to_save(self) -> None:
        def save(path: Path) -> None:
            recipe = self._workspace.recipe
            self._jobs.save(path, lambda _: save_recipe(recipe, path), lambda _: None)

        ask_where_to_save(self, "Save the recipe", "recipe", {".json": "Recipes"}, save)

    def _ask_to_load(self) -> None:
        def load(path: Path) -> None:
            self._jobs.start(lambda _: load_recipe(path), title="", on_result=self._adopt)

        ask_which_to_open(self, "Apply a saved recipe", "Recipes (*.json)", load)
