"""Reads in the background, and asks the user only when the file leaves something open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench.engine.data.reading import ReadOptions
from workbench.engine.data.table import Column, Table
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.importing.attempt import Attempt, Source, attempt, title_of
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.widgets.file_dialogs import note_inputs
from workbench.gui.widgets.messages import show_error


class Importer(QObject):
    opened = Signal(Table, object)
    """The table, and its file's path or None for a paste."""

    def __init__(self, jobs: JobRunner, parent: QWidget, *, new_rows: bool = False) -> None:
        super().__init__(parent)
        self._jobs, self._window = jobs, parent
        self._reading = Latest(jobs)
        self.last: tuple[Source, ReadOptions] | None = None
        """Where the last table came from, and how it was read."""
        self.training: Sequence[Column] | None = () if new_rows else None
        """For new rows, which are left as typed: the columns that they are to meet, if known."""
        self.reopening = False
        """Whether the table being read is the open one again, with other options."""

    def open_file(self, path: Path | str) -> None:
        note_inputs(path)
        self._read(Path(path), ReadOptions(), ask=False)

    def paste(self) -> None:
        """Cells copied from a spreadsheet, or a file copied in the file manager."""
        copied = QApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        if files:
            self.open_file(files[0])
        elif copied and copied.text().strip():
            self._read(copied.text(), ReadOptions(), ask=False)
        else:
            show_error(self._window, "There is no table to paste. Copy its cells first.")

    def reopen_with_options(self) -> None:
        if self.last:
            self._read(*self.last, ask=True)

    def stop(self) -> None:
        """A file that is still being read must not replace a table that was opened after it."""
        self._reading.stop()

    def _read(self, source: Source, options: ReadOptions, *, ask: bool) -> None:
        self.reopening = ask
        self._reading.start(
            partial(attempt, source, options, self.training),
            partial(self._arrive, ask=ask),
            lambda error: show_error(self._window, str(error)),
            title=f"Opening {title_of(source)}",
        )

    def _arrive(self, read: Attempt, *, ask: bool) -> None:
        outcome, reading = read.outcome, read.reading
        if isinstance(outcome, Table):
            if not ask and len(reading.sheets) < 2:
                return self._open(read)
        elif not (outcome.fixes or reading.excerpt or reading.sheets):
            show_error(self._window, outcome.cause)  # no option could help
            return None
        dialog = ImportDialog(self._jobs, self._window, read)
        dialog.chosen.connect(self._open)
        return dialog.open()

    def _open(self, read: Attempt) -> None:
        self.last = (read.source, read.reading.options)
        self.opened.emit(read.outcome, read.source if isinstance(read.source, Path) else None)
