"""The tabs, and the one open table that they share."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QTabWidget, QWidget

from workbench.engine.data.examples import Example
from workbench.engine.data.table import Table
from workbench.gui.compiler import Compiler
from workbench.gui.data.panel import DataPanel
from workbench.gui.importing.importer import Importer
from workbench.gui.jobs import Job, JobRunner
from workbench.gui.prune.panel import PrunePanel
from workbench.gui.stack.panel import StackPanel
from workbench.gui.workspace import Workspace


class Panels(QTabWidget):
    built = Signal()
    opened = Signal(str, object, bool)
    """The table's name, its file or None, and whether it has import options."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self._jobs = jobs
        self._example_job: Job | None = None
        self.workspace = Workspace(jobs)
        self.importer = Importer(jobs, self)
        self.importer.opened.connect(self._open)
        self._building = self._build(compiler)
        self._build_next()

    def open_example(self, example: Example) -> None:
        self._drop_example()
        self.importer.stop()
        self._example_job = self._jobs.start(
            lambda _: example.load(),
            title=f"Opening {example.name}",
            on_result=lambda table: self._open(table, None, imported=False),
        )

    def paste(self) -> None:
        """Ctrl+V is easily pressed by mistake, and must not cost a long run."""
        if not any(panel.result or panel.job for panel in (self.stack, self.prune)):
            self.importer.paste()
            return
        box = QMessageBox(self, icon=QMessageBox.Icon.Question)
        box.setWindowTitle("Paste as a new table")
        box.setText("The pasted table will replace the open one. Finished runs stay in History.")
        box.addButton("Paste", QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            self.importer.paste
        )
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.finished.connect(box.deleteLater)
        box.open()

    def run(self) -> None:
        """From the Data tab, the next step is to stack."""
        panel = self.prune if self.currentWidget() is self.prune else self.stack
        self.setCurrentWidget(panel)
        panel.run()

    def _build(self, compiler: Compiler) -> Iterator[tuple[QWidget, str]]:
        self.data = DataPanel(self.workspace, self._jobs)
        self.data.import_options_requested.connect(self.importer.reopen_with_options)
        yield self.data, "Data"
        self.stack = StackPanel(self.workspace, self._jobs, compiler)
        yield self.stack, "Stack"
        self.prune = PrunePanel(self.workspace, self._jobs, compiler)
        yield self.prune, "Prune"

    def _build_next(self) -> None:
        """One panel for each turn of the event loop: together they would stall it."""
        if tab := next(self._building, None):
            self.addTab(*tab)
            QTimer.singleShot(1, self, self._build_next)
        else:
            self.built.emit()

    def _open(self, table: Table, path: Path | None, imported: bool = True) -> None:
        if imported:
            self._drop_example()
        self.workspace.open(table)
        self.data.import_options_button.setVisible(imported)
        self.setCurrentWidget(self.data)
        self.opened.emit(table.name, path, imported)

    def _drop_example(self) -> None:
        if self._example_job:
            self._example_job.stop()
