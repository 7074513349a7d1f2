"""The views of a stacking study."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout

from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.gains import Correlation, GainTable, Regression, measures_across_sets
from workbench.engine.study.result import StudyResult
from workbench.figures.gain import GainPlot
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.page import Page, stretch_columns
from workbench.gui.study.results import NOTHING_YET
from workbench.gui.widgets.cards import TableCard, scrolling
from workbench.gui.widgets.flow import Tiles
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label
from workbench.report.document import Table
from workbench.report.views import study_gains

_LEAST_PLOT = QSize(200, 140)
_ALONE = "One learner has no diversity and no gain. Tick two or more members on the Stack tab."


class _Links(NamedTuple):
    table: GainTable
    links: dict[str, Correlation]


class ScatterPage(Page[StudyResult, _Links]):
    title = "Gain and diversity"

    def build(self, grid: QGridLayout) -> None:
        self.plots: dict[str, GainPlot] = {}
        self._drawing: Iterator[bool] = iter(())
        self._turn = QTimer(self, singleShot=True, interval=5)
        self._turn.timeout.connect(self._draw_next)
        self._tiles = {task: Tiles(len(measures_across_sets(task)), _LEAST_PLOT) for task in Task}
        hint = "Point at a dot for its name."
        grid.addWidget(label(f"{study_gains.SCATTER_CAPTION} {hint}", "muted", wrap=True), 0, 0)
        for tiles in self._tiles.values():
            grid.addWidget(tiles, 1, 0)
            tiles.hide()
        grid.setRowStretch(1, 1)

    def analyse(self, result: StudyResult, progress: Progress) -> _Links | str:
        if gains.lone_learner(result):
            return _ALONE
        table = gains.gain_table(result)
        return _Links(table, gains.correlations(table)) if table.lines else NOTHING_YET

    def draw(self, found: _Links) -> None:
        for task, tiles in self._tiles.items():
            tiles.setVisible(task is found.table.task)
        self._drawing = self._in_turn(found)
        self._draw_next()

    def _in_turn(self, found: _Links) -> Iterator[bool]:
        for key, measure in found.table.measures.items():
            if key not in self.plots:
                self.plots[key] = GainPlot(measure)
                self._tiles[found.table.task].add(self.plots[key])
            self.plots[key].show_sets(found.table, found.links[key].r)
            yield True

    def _draw_next(self) -> None:
        """One plot for each turn of the event loop: together they would stall it."""
        if next(self._drawing, False):
            self._turn.start()


class _Fits(NamedTuple):
    table: Table
    fits: tuple[Regression, ...]


class EquationsPage(Page[StudyResult, _Fits]):
    title = "Equations"
    options_changed = Signal(object)

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__(jobs)
        self._compiler = compiler

    def build(self, grid: QGridLayout) -> None:
        self.form = Form(StackOptions())
        self.form.changed.connect(lambda: self.options_changed.emit(self.form.settings))
        self.view = TableCard()
        self.equations = label(wrap=True)
        self.equations.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.equations.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(self.form, 0, 0, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self.view, 1, 0)
        heading = label("Equations (G is a fraction)", "heading")
        grid.addLayout(stacked(heading, scrolling(self.equations)), 0, 1, 2, 1)
        grid.setRowStretch(1, 1)
        stretch_columns(grid, 10, 9)

    def analyse(self, result: StudyResult, progress: Progress) -> _Fits | str:
        if gains.lone_learner(result):
            return _ALONE
        table, options = gains.gain_table(result), result.study.options
        assert isinstance(options, StackOptions)
        if len(table.lines) >= gains.LEAST_SETS:
            self._compiler.wait(progress)
        fits = gains.regressions(table, options.least_gain)
        if all(fit.problem for fit in fits):
            return f"{study_gains.too_few(fits)}\nThe other tabs need no more."
        return _Fits(study_gains.regressions_table(table, fits), fits)

    def draw(self, found: _Fits) -> None:
        options = self.result and self.result.study.options
        if isinstance(options, StackOptions) and options != self.form.settings:
            self.form.set_settings(options)
        self.view.show_table(found.table)
        self.equations.setText(
            "\n\n".join(
                "\n".join([f"{study_gains.regression_title(fit)}:", *fit.equations])
                for fit in found.fits
                if fit.equations
            )
        )
