"""The Data tab: its parts, and how they answer each other."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from workbench.engine.data.problem import texts_read_by
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.step import Learned, Step
from workbench.engine.data.roles import role_word
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Scale
from workbench.engine.data.wording import counted
from workbench.engine.data.writing import write_table
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data import menus
from workbench.gui.data.cell_actions import CellActions
from workbench.gui.data.columns import ColumnList
from workbench.gui.data.health import HealthCard
from workbench.gui.data.obstacle import Obstacle
from workbench.gui.data.panes import Panes
from workbench.gui.data.recipe import RecipeCard
from workbench.gui.data.reshaping import add_reshaping, dialog_for
from workbench.gui.data.views import COLUMN, Views
from workbench.gui.data.workspace import PREPARING, Workspace
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import ask_where_to_save
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import GAP, MARGIN, styled

_FORMATS = {
    ".arff": "ARFF, which keeps types and weights",
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
}

_WAYS = {None: "As classes", Scale.LINEAR: "As a number", Scale.LOG: "On a log scale"}


class DataPanel(QWidget):
    import_options_requested = Signal()

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._workspace, self._jobs, self._replaying = workspace, jobs, Latest(jobs)
        self._source: Table | None = None
        self.columns = ColumnList()
        self.views = Views(jobs)
        self.health = HealthCard(workspace)
        self.recipe = RecipeCard(workspace, jobs)
        self.obstacle = Obstacle(workspace)
        self.class_heading = label("Class to predict", "heading")
        self.class_choice = NameChoice("Column to predict")
        self.task_button = self._menu_button(
            "As a number", "How the target's numbers are predicted.", menus.fill_task_menu
        )
        self.task_button.hide()
        self.size_label = squeezable(label("", "muted"))
        self.import_options_button = QPushButton("Import options…")
        self.save_button = QPushButton("Save data as…")
        self.next_button = styled(QPushButton("Next: Stack"), "primary")
        self.next_button.setToolTip("When the table looks right, find out how well it predicts.")
        self.next_button.setStyleSheet("QPushButton { padding: 5px 14px; }")
        self.column_button = self._menu_button(
            "Edit columns", "Change the selected columns.", self._fill_column_menu
        )
        self.row_button = self._menu_button(
            "Edit rows", "Drop rows; or turn, join or append tables.", self._fill_row_menu
        )
        self.learned_button = self._menu_button(
            "Learned steps",
            "Steps that learn from the rows, and so are refitted inside every training fold.",
            menus.fill_learned_menu,
        )
        self.cell_actions = CellActions(self.views.grid, workspace, jobs, self._propose)
        self.cell_actions.join(self.row_button.menu())
        self._lay_out()
        self._connect()

    def save_as(self) -> None:
        def save(path: Path) -> None:
            source, recipe = self._workspace.source, self._workspace.recipe
            if source:
                report = partial(self._report_saving, path)
                self._jobs.save(path, lambda p: write_table(recipe.edit(source), path, p), report)

        if table := self._workspace.source:
            stem = f"{Path(table.name).stem} (edited)"
            ask_where_to_save(self, "Save the edited table", stem, _FORMATS, save)

    def _report_saving(self, path: Path, losses: list[str]) -> None:
        if self._workspace.recipe.learned_steps:
            losses.append("Learned steps are not in the file, since they would leak there.")
        self.views.notice.say(" ".join([f"Saved as {path.name}.", *losses]))

    def _lay_out(self) -> None:
        bar = side_by_side(self.class_heading, spacing=8)
        self.class_choice.setMinimumWidth(180)
        bar.addWidget(self.class_choice)
        bar.addWidget(self.task_button)
        bar.addSpacing(8)
        bar.addWidget(self.size_label, 1)
        for button in (self.import_options_button, self.save_button, self.next_button):
            bar.addWidget(button)
        actions = side_by_side(spacing=6)
        for button, share in (
            (self.column_button, 5),
            (self.row_button, 4),
            (self.learned_button, 5),
        ):
            actions.addWidget(button, share)
        self.columns.body.addLayout(actions)

        parts = Panes(self.columns, self.views, (self.health, self.recipe))
        stacked(
            bar, self.obstacle, (parts, 1), on=self, margins=(MARGIN, GAP, MARGIN, 0), spacing=GAP
        )

    def _connect(self) -> None:
        workspace = self._workspace
        workspace.changed.connect(self._show_table)
        workspace.recipe_changed.connect(self._outdate)
        self.import_options_button.clicked.connect(self.import_options_requested)
        self.save_button.clicked.connect(self.save_as)
        self.class_choice.textActivated.connect(self._choose_class)
        self.columns.selection_changed.connect(self._show_column)
        self.columns.view.doubleClicked.connect(lambda: self.views.tabs.setCurrentIndex(COLUMN))
        self.columns.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.columns.view.customContextMenuRequested.connect(self._offer_column_menu)
        self.views.column_picked.connect(self._select_column)
        self.recipe.preview.toggled.connect(self._show_views)
        self.recipe.change_requested.connect(self._change_step)
        self.obstacle.change_requested.connect(self._change_step)
        self.obstacle.removal_requested.connect(self.recipe.remove_step)
        self.obstacle.proposed.connect(self._propose)
        self.obstacle.other_class_requested.connect(self.class_choice.showPopup)

    def _menu_button(
        self,
        words: str,
        meaning: str,
        fill: Callable[[QMenu, Table, Sequence[Column], menus.Propose], None],
    ) -> QPushButton:
        button = QPushButton(words)
        button.setToolTip(meaning)
        menu = QMenu(button, toolTipsVisible=True)
        button.setMenu(menu)

        def refill() -> None:
            menu.clear()
            if table := self._workspace.table:
                fill(menu, table, self.columns.selected(), self._propose)

        menu.aboutToShow.connect(refill)
        return button

    def _fill_column_menu(
        self, menu: QMenu, table: Table, chosen: Sequence[Column], propose: menus.Propose
    ) -> None:
        menus.fill_column_menu(menu, table, chosen, propose, self._workspace.classed)

    def _fill_row_menu(
        self, menu: QMenu, table: Table, chosen: Sequence[Column], propose: menus.Propose
    ) -> None:
        menus.fill_row_menu(menu, table, chosen, propose)
        add_reshaping(menu, self._workspace.reshaped or table, propose)

    def _offer_column_menu(self, at: QPoint) -> None:
        menu, view = QMenu(self, toolTipsVisible=True), self.columns.view
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if table := self._workspace.table:
            self._fill_column_menu(menu, table, self.columns.selected(), self._propose)
        menu.addSeparator()
        menu.addActions(view.actions())
        menu.popup(view.viewport().mapToGlobal(at))

    def _outdate(self) -> None:
        self._replaying.stop()
        allow(self.class_choice, self._workspace.table, PREPARING)

    def _show_table(self) -> None:
        table = self._workspace.table
        assert table
        if self._workspace.source is not self._source:
            self._source = self._workspace.source
            self.columns.reset()
        weighted = "" if table.weights is None else ", with row weights"
        self.size_label.setText(
            f"{counted(table.rows, 'row')} × {counted(len(table.columns), 'column')}{weighted}"
        )
        names = [column.name for column in table.columns]
        allow(self.class_choice, True, PREPARING)
        target = table.with_role(Role.CLASS)[0]
        self.class_choice.offer(names, target.name)
        self.class_heading.setText(f"{role_word(Role.CLASS, target.task).capitalize()} to predict")
        self.task_button.setText(_WAYS[target.scale])
        self.task_button.setVisible(target.kind is Kind.NUMERIC or bool(self._workspace.classed))
        self.columns.model.texts = texts_read_by(self._workspace.recipe.learned_steps)
        self.columns.show_columns(table.columns)
        self._show_views()

    def _show_views(self) -> None:
        if table := self._workspace.table:
            steps = self._workspace.recipe.learned_steps
            self.views.show_table(table, steps if self.recipe.preview.isChecked() else ())

    def _show_column(self) -> None:
        selected = self.columns.selected()
        self.views.show_column(selected[0].name if selected else "")

    def _select_column(self, name: str) -> None:
        self.columns.search.clear()
        self.columns.select({name})

    def _choose_class(self, name: str) -> None:
        self._workspace.add(SetRole((name,), "class"))

    def _propose(self, step: Step, ask: bool) -> None:
        if isinstance(step, Learned):
            self.recipe.preview.setChecked(True)
        if ask:
            steps = self._workspace.recipe_before(step).steps
            earlier = (one for one in steps if one.stage <= step.stage)
            self._ask(step, Recipe(tuple(earlier)), self._workspace.add)
        else:
            self._workspace.add(step)

    def _change_step(self, position: int) -> None:
        recipe = self._workspace.recipe

        def change(step: Step) -> None:
            self._workspace.change(recipe.spliced(position, step), f"Change step {position + 1}")

        self._ask(recipe.steps[position], Recipe(recipe.steps[:position]), change)

    def _ask(self, step: Step, earlier: Recipe, then: Callable[[Step], None]) -> None:
        """Open the step's dialog on the table as the earlier steps leave it."""

        def open_dialog(attempt: tuple[Table, dict[int, str]]) -> None:
            around = self._workspace.recipe.around(len(earlier.steps))
            dialog = dialog_for(self, step, attempt[0], around, self._jobs)
            dialog.chosen.connect(then)
            dialog.open()

        if source := self._workspace.source:
            self._replaying.start(partial(earlier.attempt, source), open_dialog)
