"""The tabs that show a table. Each is filled only when it comes to the front."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from workbench.engine.data.component_map import mapped_columns
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.table import Table
from workbench.engine.data.wording import shortened
from workbench.engine.runtime.errors import UserError
from workbench.figures.plot import Plot
from workbench.figures.row_colours import row_colour
from workbench.figures.style import literal, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.choice import Offer, ViewChoice
from workbench.gui.data.overview import Overview
from workbench.gui.data.plots import ColumnPage, ScatterPage
from workbench.gui.data.shown import Shown, prepare
from workbench.gui.data.whole_table import (
    CohortPage,
    ComponentsPage,
    MissingPage,
    RankingPage,
    SpectraPage,
)
from workbench.gui.widgets.cards import TabsCard
from workbench.gui.widgets.fields import text_list
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.layouts import fill, stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.tabs import Tabs

ROWS, COLUMN, ALL_COLUMNS, SCATTER, NOTES = range(5)


class Views(TabsCard):
    column_picked = Signal(str)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(tabs := Tabs())
        self.grid = Grid(jobs)
        self.column_page = ColumnPage(jobs)
        self._jobs = jobs
        self.choices = {
            ALL_COLUMNS: ViewChoice(
                "View of all columns",
                Offer("Spectra", lambda: self.spectra_page, lambda shown: shown.spectrum),
                Offer("A small plot of each", lambda: self.overview),
                Offer("Cohort table", lambda: self.cohort_page, coloured=False),
                Offer("Ranking", lambda: self.ranking_page, _has_target, coloured=False),
                Offer(
                    "Map of missing values",
                    lambda: self.missing_page,
                    lambda shown: shown.has_missing,
                ),
            ),
            SCATTER: ViewChoice(
                "Kind of scatter plot",
                Offer("Two columns", lambda: self.scatter_page),
                Offer("Principal components", lambda: self.components_page, _has_components),
            ),
        }
        self.notes = text_list("Notes", 4, wrap=True)
        self.tabs = tabs
        for page, title in (
            (self.grid.view, "Rows"),
            (self.column_page, "Column"),
            (self.choices[ALL_COLUMNS], "All columns"),
            (self.choices[SCATTER], "Scatter"),
            (self.notes, "Notes"),
        ):
            stacked(page, on=(padded := QWidget()), margins=(0, 8, 0, 0))
            self.tabs.addTab(padded, title)
        self.tabs.currentChanged.connect(self._fill)
        for choice in self.choices.values():
            choice.changed.connect(self._show_legend)
        self.notice = Notice()
        self.legend = label(wrap=True)
        self.legend.setMinimumWidth(1)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        fill(self.body, self.legend, self.notice)
        self._preparing = Latest(jobs)
        self._shown: Shown | None = None
        self._filled: set[int] = set()
        self._column_name = ""
        self._opened: object = None

    @cached_property
    def overview(self) -> Overview:
        page = Overview(self._jobs)
        page.clicked.connect(lambda index: self._pick(index.data()))
        return page

    @cached_property
    def ranking_page(self) -> RankingPage:
        page = RankingPage(self._jobs)
        page.column_picked.connect(self._pick)
        return page

    @cached_property
    def scatter_page(self) -> ScatterPage:
        return ScatterPage(self._jobs)

    @cached_property
    def spectra_page(self) -> SpectraPage:
        return SpectraPage(self._jobs)

    @cached_property
    def cohort_page(self) -> CohortPage:
        return CohortPage(self._jobs)

    @cached_property
    def missing_page(self) -> MissingPage:
        return MissingPage(self._jobs)

    @cached_property
    def components_page(self) -> ComponentsPage:
        return ComponentsPage(self._jobs)

    def show_table(self, table: Table, previewed: Sequence[Learned]) -> None:
        if (opened := (table.name, table.origin)) != self._opened:  # No edit changes these.
            self._opened = opened
            for choice in self.choices.values():
                choice.forget_choice()

        def take(shown: Shown) -> None:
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
        self._preparing.start(
            partial(prepare, table, previewed), take, refuse if previewed else None
        )

    def show_column(self, name: str) -> None:
        self._column_name = name
        self._filled.discard(COLUMN)
        self.grid.reveal(name)
        self._fill()

    def _pick(self, name: str) -> None:
        self.column_picked.emit(name)
        self.tabs.setCurrentIndex(COLUMN)

    def _take(self, shown: Shown) -> None:
        self._shown, self._filled = shown, set()
        table = shown.table
        self.tabs.setTabText(NOTES, f"Notes ({len(table.notes)})" if table.notes else "Notes")
        self.legend.setText(_key(shown, on_screen))
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and getattr(self, "_shown", None):
            assert self._shown
            self.legend.setText(_key(self._shown, on_screen))
        super().changeEvent(event)

    def _show_legend(self) -> None:
        tab = self.tabs.currentIndex()
        coloured = self.choices[tab].current.coloured if tab in self.choices else tab == COLUMN
        self.legend.setVisible(coloured and bool(self._shown and _has_target(self._shown)))
        if self._shown:
            key = _key(self._shown, QColor)
            for plot in self.findChildren(Plot):
                plot.setProperty("key", key)  # A saved plot takes it along.

    def _fill(self) -> None:
        tab = self.tabs.currentIndex()
        self._show_legend()
        if self._shown is None or tab in self._filled:
            return
        self._filled.add(tab)
        table = self._shown.table
        if tab == ROWS:
            self.grid.show_table(table)
        elif tab in self.choices:
            self.choices[tab].show_table(self._shown)
        elif tab == NOTES:
            self.notes.clear()
            self.notes.addItems(table.notes or ["Nothing had to be guessed or repaired."])
        elif column := next((c for c in table.columns if c.name == self._column_name), None):
            self.column_page.show_column(column, self._shown)
        else:
            self.column_page.show_nothing(
                "The preview does not keep this column."
                if self._column_name and self.notice.isVisibleTo(self)
                else "Choose a column on the left."
            )


def _has_target(shown: Shown) -> bool:
    return any(shown.colouring.names)


def _has_components(shown: Shown) -> bool:
    """With only two columns, the map would be their own plot, turned."""
    return len(mapped_columns(shown.table)) > 2


def _key(shown: Shown, shade: Callable[[QColor], QColor]) -> str:
    colouring = shown.colouring
    heading = f"{literal(shortened(shown.target.name, 24))}: &nbsp;" if colouring.bands else ""
    return heading + " &nbsp; ".join(
        f'<span style="color: {shade(row_colour(position, colouring.bands)).name()}">■</span>&nbsp;'
        + literal(shortened(name, 24)).replace("pre-wrap", "nowrap")
        for position, name in enumerate(colouring.names)
        if name
    )
