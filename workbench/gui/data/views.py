"""The tabs that show a table. Each is filled only when it comes to the front."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.engine.data.recipe.preview import preview
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.summaries import Colouring, colour_by_class
from workbench.engine.data.table import Table
from workbench.engine.data.wording import shortened
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.figures.style import class_colour, literal, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.overview import Overview
from workbench.gui.data.plots import ColumnPage, ScatterPage
from workbench.gui.widgets.cards import TabsCard
from workbench.gui.widgets.fields import text_list
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.layouts import fill, stacked
from workbench.gui.widgets.messages import Notice, label

ROWS, COLUMN, ALL_COLUMNS, SCATTER, NOTES = range(5)


class Views(TabsCard):
    column_picked = Signal(str)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(tabs := QTabWidget())
        self.grid = Grid(jobs)
        self.column_page = ColumnPage(jobs)
        self.overview = Overview(jobs)
        self.scatter_page = ScatterPage(jobs)
        self.notes = text_list("Notes", 4, wrap=True)
        self.tabs = tabs
        for page, title in (
            (self.grid.view, "Rows"),
            (self.column_page, "Column"),
            (self.overview, "All columns"),
            (self.scatter_page, "Scatter"),
            (self.notes, "Notes"),
        ):
            stacked(page, on=(padded := QWidget()), margins=(0, 8, 0, 0))
            self.tabs.addTab(padded, title)
        self.tabs.currentChanged.connect(self._fill)
        self.overview.clicked.connect(lambda index: self._pick(index.data()))
        self.notice = Notice()
        self.legend = label(wrap=True)
        self.legend.setMinimumWidth(1)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        fill(self.body, self.legend, self.notice)
        self._preparing = Latest(jobs)
        self._shown: tuple[Table, Colouring] | None = None
        self._filled: set[int] = set()
        self._column_name = ""

    def show_table(self, table: Table, previewed: Sequence[Learned]) -> None:
        def work(progress: Progress) -> tuple[Table, Colouring]:
            shown = preview(table, previewed, progress) if previewed else table
            return shown, colour_by_class(shown)

        def take(shown: tuple[Table, Colouring]) -> None:
            self._take(shown)
            if previewed:
                self.notice.say(
                    "A preview, fitted on all rows. Runs refit the learned steps inside each "
                    "training fold, so that test rows cannot leak into them."
                )

        def refuse(error: UserError) -> None:
            self.show_table(table, ())
            self.notice.say(f"The learned steps cannot be previewed yet. {error}", "warning")

        self.notice.say("Working out the preview…" if previewed else "")
        self._preparing.start(work, take, refuse if previewed else None)

    def show_column(self, name: str) -> None:
        self._column_name = name
        self._filled.discard(COLUMN)
        self.grid.reveal(name)
        self._fill()

    def _pick(self, name: str) -> None:
        self.column_picked.emit(name)
        self.tabs.setCurrentIndex(COLUMN)

    def _take(self, shown: tuple[Table, Colouring]) -> None:
        self._shown, self._filled = shown, set()
        table, colouring = shown
        self.tabs.setTabText(NOTES, f"Notes ({len(table.notes)})" if table.notes else "Notes")
        self.legend.setText(_key(colouring, on_screen))
        for page in (self.column_page, self.scatter_page):
            page.plot.setProperty("key", _key(colouring, QColor))  # A saved plot takes it along.
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and getattr(self, "_shown", None):
            assert self._shown
            self.legend.setText(_key(self._shown[1], on_screen))
        super().changeEvent(event)

    def _fill(self) -> None:
        tab = self.tabs.currentIndex()
        self.legend.setVisible(
            tab not in (ROWS, NOTES) and bool(self._shown and any(self._shown[1].names))
        )
        if self._shown is None or tab in self._filled:
            return
        self._filled.add(tab)
        table, colouring = self._shown
        if tab == ROWS:
            self.grid.show_table(table)
        elif tab == ALL_COLUMNS:
            self.overview.show_table(table, colouring)
        elif tab == SCATTER:
            self.scatter_page.show_table(table, colouring)
        elif tab == NOTES:
            self.notes.clear()
            self.notes.addItems(table.notes or ["Nothing had to be guessed or repaired."])
        elif column := next((c for c in table.columns if c.name == self._column_name), None):
            self.column_page.show_column(column, colouring)
        else:
            self.column_page.show_nothing(
                "The preview does not keep this column."
                if self._column_name and self.notice.isVisibleTo(self)
                else "Choose a column on the left."
            )


def _key(colouring: Colouring, shade: Callable[[QColor], QColor]) -> str:
    return " &nbsp; ".join(
        f'<span style="color: {shade(class_colour(position)).name()}">■</span>&nbsp;'
        + literal(shortened(name, 24)).replace("pre-wrap", "nowrap")
        for position, name in enumerate(colouring.names)
        if name
    )
