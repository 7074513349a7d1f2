"""The views of a pruning study."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from workbench.engine.pruning.methods import SELECTORS
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import comparison
from workbench.engine.study.comparison import NoiseTable, Ranking
from workbench.engine.study.definition import PruneOptions
from workbench.engine.study.result import StudyResult
from workbench.figures.critical_difference import CriticalDifferenceDiagram
from workbench.figures.noise import NoisePlot
from workbench.gui.study.page import NOTHING_YET, OPEN_HINT, Analysis, Captioned, Page, by_set
from workbench.gui.widgets.cards import scrolling
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.sorted_table import Grid, grid_of
from workbench.report import study_comparison

_FIGURES = {
    "Test error": study_comparison.errors_table,
    "Members kept": study_comparison.sizes_table,
    "Members consulted": study_comparison.consulted_table,
}


def _not_asked_for(option: str) -> str:
    words = PruneOptions.parameters()[option]
    return f"Tick '{words.label}' on the left, and run the study again.\n{words.help}"


class ErrorsPage(Page[Grid]):
    def build(self, column: QVBoxLayout) -> None:
        self.view = Captioned("Methods by data set")
        self.view.table.opened.connect(self.opened)
        self.figure = DropDown("Figure shown", 16)
        self.figure.addItems(list(_FIGURES))
        self.figure.currentIndexChanged.connect(self.redraw)
        self.view.bar.addWidget(self.figure)
        column.addWidget(self.view)

    def analysis(self) -> Analysis[Grid]:
        table = _FIGURES[self.figure.currentText()]
        return lambda result, _: by_set(table(comparison.method_table(result)), result)

    def draw(self, found: Grid) -> None:
        self.view.show_grid(found, OPEN_HINT)


class _Tests(NamedTuple):
    duels: Grid
    ranking: Ranking | None


class TestsPage(Page[_Tests]):
    def build(self, column: QVBoxLayout) -> None:
        self.view = Captioned("Wins, ties and losses")
        self.view.setFixedWidth(390)
        self.friedman = label(wrap=True)
        self.diagram = CriticalDifferenceDiagram()
        ranks = QWidget()
        right = QVBoxLayout(ranks)
        right.setContentsMargins(0, 0, 0, 0)
        right.addWidget(label("Mean rank over the sets", "heading"))
        right.addWidget(self.friedman)
        right.addWidget(self.diagram)
        right.addStretch()
        row = QHBoxLayout()
        row.setSpacing(24)
        row.addWidget(self.view)
        row.addWidget(scrolling(ranks), 1)
        column.addLayout(row)

    def analysis(self) -> Analysis[_Tests]:
        def analyse(result: StudyResult, _: Progress) -> _Tests | str:
            table = comparison.method_table(result)
            if not table.rows:
                return NOTHING_YET
            return _Tests(grid_of(study_comparison.duels_table(table)), comparison.ranking(table))

        return analyse

    def draw(self, found: _Tests) -> None:
        self.view.show_grid(found.duels)
        self.diagram.setVisible(found.ranking is not None)
        if found.ranking:
            self.friedman.setText(study_comparison.friedman_text(found.ranking))
            self.diagram.show_ranking(found.ranking)
        else:
            self.friedman.setText("Ranking the methods needs at least two sets.")


class _Stages(NamedTuple):
    means: Grid
    sets: Grid


class AblationPage(Page[_Stages]):
    def build(self, column: QVBoxLayout) -> None:
        self.means = Captioned("What each stage adds")
        self.view = Captioned("A selector by stage and data set")
        self.view.table.opened.connect(self.opened)
        self.selector = DropDown("Dynamic selector", 16)
        self.selector.fill(SELECTORS.items())
        self.selector.currentIndexChanged.connect(self.redraw)
        self.view.bar.addWidget(self.selector)
        column.addWidget(self.means)
        column.addWidget(self.view, 1)

    def analysis(self) -> Analysis[_Stages]:
        wanted = self.selector.currentData()

        def analyse(result: StudyResult, _: Progress) -> _Stages | str:
            if not (stages := comparison.ablation(result)):
                return _not_asked_for("ablation")
            selector = wanted if wanted in stages else next(iter(stages))
            if not stages[selector].rows:
                return NOTHING_YET
            sets = study_comparison.stages_table(selector, stages[selector])
            return _Stages(grid_of(study_comparison.ablation_table(stages)), by_set(sets, result))

        return analyse

    def draw(self, found: _Stages) -> None:
        self.means.show_grid(found.means)
        self.means.table.setFixedHeight(self.means.table.sizeHint().height())
        self.view.show_grid(found.sets)
        titles = [line.cells[0] for line in found.means.lines]
        tested = [(key, title) for key, title in SELECTORS.items() if title in titles]
        if len(tested) != self.selector.count() or self.selector.currentText() not in titles:
            self.selector.fill(tested, self.selector.currentData())


class _Noise(NamedTuple):
    table: NoiseTable
    errors: Floats
    grid: Grid


class NoisePage(Page[_Noise]):
    def build(self, column: QVBoxLayout) -> None:
        self.view = Captioned("Test error with noise")
        self.set = DropDown("Data set", 12)
        self.set.currentIndexChanged.connect(self.redraw)
        self.view.bar.addWidget(self.set)
        self.plot = NoisePlot()
        self.view.table.itemSelectionChanged.connect(self._plot)
        self._names: list[str] = []
        row = QHBoxLayout()
        row.setSpacing(24)
        row.addWidget(self.view, 1)
        row.addWidget(self.plot, 1)
        column.addLayout(row)

    def analysis(self) -> Analysis[_Noise]:
        wanted = self.set.currentData()

        def analyse(result: StudyResult, _: Progress) -> _Noise | str:
            options = result.study.options
            if not (isinstance(options, PruneOptions) and options.noise):
                return _not_asked_for("noise")
            if not (noise := comparison.noise_table(result)):
                unfit = result.finished and any(row.figures for row in result.rows)
                return "No set has a numeric column to add noise to." if unfit else NOTHING_YET
            name = wanted if any(row.name == wanted for row in noise.rows) else ""
            grid = grid_of(study_comparison.noise_table(noise, name))
            return _Noise(noise, study_comparison.mean_errors(noise, name), grid)

        return analyse

    def draw(self, found: _Noise) -> None:
        names = [row.name for row in found.table.rows]
        if names != self._names:
            self._names = names
            self.set.fill(
                [("", "All sets"), *zip(names, names, strict=True)], self.set.currentData()
            )
        self._found = found
        with QSignalBlocker(self.view.table):
            self.view.show_grid(found.grid, "Select several rows to plot only those.")
        self._plot()

    def _plot(self) -> None:
        chosen = self.view.table.selected_names()
        self.plot.show_errors(self._found.table, self._found.errors, chosen if chosen[1:] else ())
