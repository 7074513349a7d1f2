"""Gives every table and plot of the window its Copy and Save, on a right click and on Ctrl+C."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from workbench.engine.data.wording import counted
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.progress import Progress
from workbench.figures.confusion import ConfusionMatrix
from workbench.figures.drawing import Drawing
from workbench.figures.plot import Plot
from workbench.gui.background.jobs import JobRunner
from workbench.gui.reporting.cells import Tabular, table_reader, table_shape
from workbench.gui.reporting.saving import save_in_background
from workbench.gui.widgets.file_dialogs import TABLE_FORMATS
from workbench.gui.widgets.items import selected_rows
from workbench.gui.widgets.messages import announce, main_window
from workbench.report.spreadsheets import clipboard_texts

MOST_COPIED = 200_000
_PICTURES = {".svg": "Vector drawing, SVG", ".pdf": "Vector drawing, PDF", ".png": "PNG at 300 dpi"}


class Exports(QObject):
    def __init__(self, panels: QWidget, jobs: JobRunner) -> None:
        super().__init__(panels)
        self._panels, self._jobs = panels, jobs
        # Whatever is made later, in a dialog or a panel, is met when the keyboard moves.
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        self._equip(panels)

    def _equip(self, root: QWidget) -> None:
        for view in root.findChildren(QTableView):
            self._offer(view, "table", self._copy_table, "as CSV…", self._save_table)
        for matrix in root.findChildren(ConfusionMatrix):
            self._offer(matrix, "table", self._copy_table, "as CSV…", self._save_table)
        for plot in root.findChildren(Plot):
            self._offer(plot, "plot", self._copy_plot, "as SVG, PDF or PNG…", self._save_plot)

    def _follow_focus(self, _before: QWidget | None, now: QWidget | None) -> None:
        if now and main_window(now) is self._panels.window():
            self._equip(now.window())

    def _offer(
        self,
        widget: QWidget,
        noun: str,
        copy: Callable[..., None],
        how: str,
        save: Callable[..., None],
    ) -> None:
        offered = widget.property("exports") or []
        if noun in offered:
            return
        widget.setProperty("exports", [*offered, noun])
        copying = widget.addAction(f"Copy {noun}")
        if not offered:
            copying.setShortcut(QKeySequence.StandardKey.Copy)
        copying.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copying.setShortcutVisibleInContextMenu(True)
        copying.triggered.connect(lambda: copy(widget))
        widget.addAction(f"Save {noun} {how}").triggered.connect(lambda: save(widget))
        # A widget with a menu of its own adds its actions to that.
        if widget.contextMenuPolicy() == Qt.ContextMenuPolicy.DefaultContextMenu:
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _copy_table(self, view: Tabular) -> None:
        rows = selected_rows(view) if isinstance(view, QTableView) else []
        if len(rows) == 1:  # That is only where the cursor stands.
            rows = []
        height, width = table_shape(view)
        count = len(rows) or height
        if count * width > MOST_COPIED:
            self._jobs.failed.emit(
                f"At most {MOST_COPIED:,} cells can be copied. Right-click the table, and save it "
                "as CSV instead."
            )
            return

        def offer(texts: tuple[str, str]) -> None:
            copied = QMimeData()
            copied.setText(texts[0])
            copied.setHtml(texts[1])
            QApplication.clipboard().setMimeData(copied)
            announce(self._panels, f"Copied {counted(count, 'row')} with the headers.")

        read = table_reader(view, rows)
        self._jobs.start(
            lambda progress: clipboard_texts(read(progress), progress),
            title="Copying",
            on_result=offer,
        )

    def _save_table(self, view: Tabular) -> None:
        read = table_reader(view, [])

        def write(path: Path, progress: Progress) -> None:
            write_table(read(progress), path, progress)

        stem = view.accessibleName() or "Table"
        save_in_background(view, self._jobs, "Save the table", stem, TABLE_FORMATS, write)

    def _copy_plot(self, plot: Plot) -> None:
        def offer(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            announce(self._panels, "Copied the plot as a picture.")

        drawing = Drawing(plot.for_saving())
        self._jobs.start(lambda _: drawing.image(), title="Copying", on_result=offer)

    def _save_plot(self, plot: Plot) -> None:
        drawing, stem = Drawing(plot.for_saving()), plot.accessibleName() or "Plot"
        save_in_background(plot, self._jobs, "Save the plot", stem, _PICTURES, drawing.save)
