"""The steps that start from the current cell of the grid."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from workbench.engine.data.recipe.cells import CorrectCell, MarkMissing, correction_at
from workbench.engine.data.recipe.placing import changed_columns
from workbench.engine.data.recipe.step import Step
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.menus import Propose
from workbench.gui.data.workspace import Workspace
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.grid import Grid

_NO_CELL = "Click a cell under Rows first, with no preview of learned steps."


class CellActions(QObject):
    def __init__(self, grid: Grid, workspace: Workspace, jobs: JobRunner, propose: Propose) -> None:
        super().__init__(grid.view)
        self._grid, self._workspace, self._propose = grid, workspace, propose
        self._finding = Latest(jobs)
        self.correct = grid.view.addAction("Correct this cell…")
        self.correct.triggered.connect(lambda: self._offer(lambda cell: cell))
        self.mark = grid.view.addAction("This value means missing…")
        self.mark.triggered.connect(
            lambda: self._offer(lambda cell: MarkMissing(cell.column, cell.old))
        )
        grid.view.doubleClicked.connect(self.correct.trigger)
        grid.view.selectionModel().currentChanged.connect(self._enable)
        grid.model.modelReset.connect(self._enable)
        workspace.recipe_changed.connect(self._finding.stop)
        workspace.recipe_changed.connect(self._enable)
        self._enable()

    def join(self, menu: QMenu) -> None:
        """Adds the correction to a menu that is filled anew each time it is shown."""

        def add() -> None:
            # An item of its own, since clearing the menu would destroy the grid's action.
            item = menu.addAction(self.correct.text(), self.correct.trigger)
            allow(item, self.correct.isEnabled(), _NO_CELL)

        menu.aboutToShow.connect(add)

    def _enable(self) -> None:
        table, model = self._workspace.table, self._grid.model
        # A preview of learned steps shows other rows and values than the table has.
        is_table = table and self._workspace.up_to_date and model.columns is table.columns
        for action in (self.correct, self.mark):
            allow(action, is_table and self._grid.view.currentIndex().isValid(), _NO_CELL)

    def _offer(self, step_for: Callable[[CorrectCell], Step]) -> None:
        source, recipe = self._workspace.source, self._workspace.recipe
        index, model = self._grid.view.currentIndex(), self._grid.model
        if not (source and index.isValid() and self.correct.isEnabled()):
            return
        name, row = model.columns[index.column()].name, int(model.table_rows()[index.row()])

        def find(progress: Progress) -> Step:
            # The grid's table has been through the checks, which may respell its labels.
            table = recipe.attempt(source, progress)[0]
            return step_for(correction_at(table, name, row, changed_columns(recipe)))

        self._finding.start(find, lambda step: self._propose(step, True))
