"""The test rows behind a count or a point."""

from PySide6.QtWidgets import QWidget

from workbench.engine.data.table import Table
from workbench.gui.background.jobs import JobRunner
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.messages import label


class RowsDialog(Dialog):
    def __init__(self, parent: QWidget, jobs: JobRunner, rows: Table, remark: str) -> None:
        super().__init__(parent, "Rows")
        self.title = label(rows.name, "lead", wrap=True)
        self.rows = Grid(jobs)
        self.rows.show_table(rows)
        self.rows.view.verticalHeader().hide()
        self.finished.connect(lambda: self.rows.show_table(None))  # Ends a sort that is under way.
        buttons = self.button_box(Button.Close)
        self.lay_out(
            self.title,
            label(remark, "muted", wrap=True),
            self.rows.view,
            buttons,
        )
        self.resize(900, min(520, 230 + 24 * rows.rows))
