"""The views of a stacking study."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.gains import Correlation, GainTable, Regression
from workbench.engine.study.result import StudyResult
from workbench.figures.gain import GainPlot
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.study.page import NOTHING_YET, OPEN_HINT, Analysis, Captioned, Page, by_set
from workbench.gui.widgets.cards import scrolling
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.messages import Notice, label, tooltip
from workbench.gui.widgets.sorted_table import Grid, grid_of
from workbench.report import study_gains

_PLOTS_ACROSS = 4


class GainPage(Page[Grid]):
    def build(self, column: QVBoxLayout) -> None:
        self.view = Captioned("Diversity and gain")
        self.view.table.opened.connect(self.opened)
        self.standardised = QCheckBox("All measures on 0 to 1")
        self.standardised.setToolTip(tooltip("Puts Q, ρ, k and KW on the others' scale."))
        self.standardised.toggled.connect(self.redraw)
        self.view.bar.addWidget(self.standardised)
        column.addWidget(self.view)

    def analysis(self) -> Analysis[Grid]:
        table = partial(study_gains.sets_table, standardised=self.standardised.isChecked())
        return lambda result, _: by_set(table(result, gains.gain_table(result)), result)

    def draw(self, found: Grid) -> None:
        self.view.show_grid(found, OPEN_HINT)


class _Links(NamedTuple):
    table: GainTable
    links: dict[str, Correlation]


class ScatterPage(Page[_Links]):
    def build(self, column: QVBoxLayout) -> None:
        self.plots: dict[str, GainPlot] = {}
        self._drawing: Iterator[bool] = iter(())
        self._turn = QTimer(self, singleShot=True, interval=5)
        self._turn.timeout.connect(self._draw_next)
        self._grid = QGridLayout()
        for place in range(len(MEASURES)):
            self._grid.setRowStretch(place // _PLOTS_ACROSS, 1)
            self._grid.setColumnStretch(place % _PLOTS_ACROSS, 1)
            self._grid.addWidget(QWidget(), *divmod(place, _PLOTS_ACROSS))
        hint = "Point at a dot for its name."
        column.addWidget(label(f"{study_gains.SCATTER_CAPTION} {hint}", "muted", wrap=True))
        column.addLayout(self._grid, 1)

    def analysis(self) -> Analysis[_Links]:
        def analyse(result: StudyResult, _: Progress) -> _Links | str:
            table = gains.gain_table(result)
            return _Links(table, gains.correlations(table)) if table.lines else NOTHING_YET

        return analyse

    def draw(self, found: _Links) -> None:
        self._drawing = self._in_turn(found)
        self._draw_next()

    def _in_turn(self, found: _Links) -> Iterator[bool]:
        for place, (key, measure) in enumerate(MEASURES.items()):
            if key not in self.plots:
                self.plots[key] = GainPlot(measure)
                self._grid.addWidget(self.plots[key], *divmod(place, _PLOTS_ACROSS))
            self.plots[key].show_sets(found.table, found.links[key].r)
            yield True

    def _draw_next(self) -> None:
        """One plot for each turn of the event loop: together they would stall it."""
        if next(self._drawing, False):
            self._turn.start()


class _Fits(NamedTuple):
    grid: Grid
    fits: tuple[Regression, ...]


class EquationsPage(Page[_Fits]):
    options_changed = Signal(object)

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__(jobs)
        self._compiler = compiler

    def build(self, column: QVBoxLayout) -> None:
        self.form = Form(StackOptions())
        self.form.changed.connect(lambda: self.options_changed.emit(self.form.settings))
        self.too_few = Notice()
        self.view = Captioned("How well diversity predicts the gain")
        self.equations = label(wrap=True)
        self.equations.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.equations.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._heading = label("Equations (G is a fraction)", "heading")
        left, right, row = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        left.addWidget(self.form, alignment=Qt.AlignmentFlag.AlignLeft)
        left.addWidget(self.view, 1)
        left.addStretch()
        right.addWidget(self._heading)
        right.addWidget(scrolling(self.equations), 1)
        row.setSpacing(24)
        row.addLayout(left, 10)
        row.addLayout(right, 9)
        column.addWidget(self.too_few)
        column.addLayout(row, 1)

    def analysis(self) -> Analysis[_Fits]:
        def analyse(result: StudyResult, progress: Progress) -> _Fits | str:
            table, options = gains.gain_table(result), result.study.options
            assert isinstance(options, StackOptions)
            if len(table.lines) >= gains.LEAST_SETS:
                self._compiler.wait(progress)
            fits = gains.regressions(table, options.least_gain)
            if all(fit.problem for fit in fits):
                return f"{study_gains.too_few(fits)}\nThe other tabs need no more."
            return _Fits(grid_of(study_gains.regressions_table(table, fits)), fits)

        return analyse

    def draw(self, found: _Fits) -> None:
        options = self.result and self.result.study.options
        if isinstance(options, StackOptions) and options != self.form.settings:
            self.form.set_settings(options)
        self.view.show_grid(found.grid)
        self.too_few.say(study_gains.too_few(found.fits))
        self.equations.setText(
            "\n\n".join(
                "\n".join([f"{study_gains.regression_title(fit)}:", *fit.equations])
                for fit in found.fits
                if fit.equations
            )
        )


class ProtocolsPage(Page[Grid]):
    def build(self, column: QVBoxLayout) -> None:
        self.view = Captioned("The two protocols")
        self.view.table.opened.connect(self.opened)
        column.addWidget(self.view)

    def analysis(self) -> Analysis[Grid]:
        def analyse(result: StudyResult, _: Progress) -> Grid | str:
            if table := study_gains.protocols_table(result):
                return by_set(table, result)
            if not any(row.figures for row in result.rows):
                return NOTHING_YET
            return (
                "This study has figures under one protocol only. To get both, choose "
                "cross-validation and the nested protocol on the Stack tab, under Advanced."
            )

        return analyse

    def draw(self, found: Grid) -> None:
        self.view.show_grid(found)
