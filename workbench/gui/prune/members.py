"""The pool as a sortable table, and one member opened up."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from workbench.engine.pruning.final import FinalPool
from workbench.engine.runtime.progress import Progress
from workbench.gui.runs.model_view import ModelView
from workbench.gui.runs.page import Page, stretch_columns
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Table
from workbench.report.fitted import pool_member_parts
from workbench.report.views.subset import Subset, members_table


class MembersPage(Page[Subset, Table]):
    """It emits `opened` with a member that the user wants to read."""

    title, quick = "Members", True
    toggled = Signal(int)

    def build(self, grid: QGridLayout) -> None:
        self._listed: Subset | None = None
        self.table = table = ResultTable(wide=1)
        table.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        table.toggled.connect(self.toggled.emit)
        table.opened.connect(self.opened)
        self.open_button = QPushButton("Open member")
        self.open_button.clicked.connect(
            lambda: self.opened.emit(table.key_at(max(table.currentRow(), 0)))
        )
        hint = "Click a heading to sort, or point at it for its meaning."
        grid.addWidget(table, 0, 0, 1, 2)
        grid.addWidget(label(hint, "muted", wrap=True), 1, 0)
        grid.addWidget(self.open_button, 1, 1)
        stretch_columns(grid, 1, 0)

    def analyse(self, subset: Subset, progress: Progress) -> Table:
        return members_table(subset)

    def draw(self, found: Table) -> None:
        before, now = self._listed, self.result
        self._listed = now
        # One tick must not move its row from under the pointer.
        one_tick = (
            before
            and now
            and before.search.final is now.search.final
            and len({*before.members} ^ {*now.members}) <= 1
        )
        self.table.show_table(found, keep_order=bool(one_tick))


class MemberDialog(Dialog):
    def __init__(self, parent: QWidget, pool: FinalPool, member: int) -> None:
        super().__init__(parent, f"Member {member + 1}: {pool.validated.kinds[member]}")
        self.view = ModelView()
        self.view.show_parts(pool_member_parts(pool, member))
        self.lay_out(
            label(self.windowTitle(), "lead"), (self.view, 1), self.button_box(Button.Close)
        )
        self.resize(900, 560)
