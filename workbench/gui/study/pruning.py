"""The pages of a pruning study."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.data.task import Task
from workbench.engine.pruning.methods import SELECTORS
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import comparison
from workbench.engine.study.comparison import NoiseTable, Ranking
from workbench.engine.study.definition import PruneOptions
from workbench.engine.study.result import StudyResult
from workbench.figures.critical_difference import CriticalDifferenceDiagram
from workbench.figures.noise import NoisePlot
from workbench.gui.runs.page import Analysis, Page, stretch_columns
from workbench.gui.study.results import NOTHING_YET, with_unfinished_sets
from workbench.gui.widgets.cards import TableCard, scrolling, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label
from workbench.report.document import Table
from workbench.report.views import study_comparison

_Tests = tuple[Table, Ranking | None, Task]
_Stages = tuple[Table, dict[str, Table]]
_Noise = tuple[NoiseTable, Floats, Table]


def _not_asked_for(option: str) -> str:
    words = PruneOptions.parameters()[option]
    return f"Tick '{words.label}' on the left, and run the study again.\n{words.help}"


class TestsPage(Page[StudyResult, _Tests]):
    title = "Wins and ranks"

    def build(self, grid: QGridLayout) -> None:
        self.view = TableCard()
        self.view.setFixedWidth(390)
        self.friedman, self.diagram = label(wrap=True), CriticalDifferenceDiagram()
        heading = label("Mean rank over the sets", "heading")
        stacked(heading, self.friedman, self.diagram, None, on=(ranks := QWidget()))
        grid.addWidget(self.view, 0, 0)
        grid.addWidget(scrolling(ranks), 0, 1)

    def analyse(self, result: StudyResult, progress: Progress) -> _Tests | str:
        if duels := study_comparison.wins(result):
            return duels, comparison.ranking(comparison.method_table(result)), result.task
        return NOTHING_YET

    def draw(self, found: _Tests) -> None:
        duels, ranking, task = found
        self.view.show_table(duels)
        self.diagram.setVisible(ranking is not None)
        if ranking:
            self.friedman.setText(study_comparison.friedman_text(ranking))
            self.diagram.show_ranking(ranking, task)
        else:
            self.friedman.setText("Ranking the methods needs at least two sets.")


class AblationPage(Page[StudyResult, _Stages]):
    title = "Stages"
    task = Task.CLASSIFICATION

    def build(self, grid: QGridLayout) -> None:
        self.means, self.view = TableCard(whole=True), TableCard()
        yielding(self.view.table).opened.connect(self.opened)
        self.selector = DropDown("Dynamic selector", 16)
        self.selector.currentIndexChanged.connect(self.redraw)
        self.view.header.addWidget(self.selector)
        self._selectors: list[str] = []
        grid.addWidget(self.means, 0, 0)
        grid.addWidget(self.view, 1, 0)
        grid.setRowStretch(1, 1)

    def analyse(self, result: StudyResult, progress: Progress) -> _Stages | str:
        if not (stages := comparison.ablation(result)):
            return _not_asked_for("ablation")
        if not all(table.rows for table in stages.values()):
            return NOTHING_YET
        return study_comparison.ablation_table(stages), {
            name: with_unfinished_sets(study_comparison.stages_table(name, table), result)
            for name, table in stages.items()
        }

    def draw(self, found: _Stages) -> None:
        means, by_selector = found
        if self._selectors != list(by_selector):
            self._selectors = list(by_selector)
            choices = ((name, SELECTORS[name]) for name in by_selector)
            self.selector.fill(choices, self.selector.currentData())
        self.means.show_table(means)
        self.view.show_table(by_selector[self.selector.currentData()])


class NoisePage(Page[StudyResult, _Noise]):
    title = "Noise"

    def build(self, grid: QGridLayout) -> None:
        self.view, self.plot, self.set = TableCard(), NoisePlot(), DropDown("Data set", 12)
        self.set.currentIndexChanged.connect(self.redraw)
        self.view.header.addWidget(self.set)
        self.view.table.itemSelectionChanged.connect(self._plot)
        self._names: list[str] = []
        grid.addWidget(self.view, 0, 0)
        grid.addWidget(yielding(self.plot), 0, 1)
        stretch_columns(grid, 1, 1)

    def analysis(self) -> Analysis[StudyResult, _Noise]:
        wanted = self.set.currentData()

        def analyse(result: StudyResult, _: Progress) -> _Noise | str:
            if not getattr(result.study.options, "noise", False):
                return _not_asked_for("noise")
            if not (noise := comparison.noise_table(result)):
                unfit = result.finished and any(row.figures for row in result.rows)
                return "No set to compare has a numeric column for noise." if unfit else NOTHING_YET
            name = wanted if any(row.name == wanted for row in noise.rows) else ""
            errors = study_comparison.mean_errors(noise, name)
            return noise, errors, study_comparison.noise_table(noise, name)

        return analyse

    def draw(self, found: _Noise) -> None:
        self._noise, self._errors, table = found
        if self._names != (names := [row.name for row in self._noise.rows]):
            self._names = names
            choices = [("", "All sets"), *zip(names, names, strict=True)]
            self.set.fill(choices, self.set.currentData())
        with QSignalBlocker(self.view.table):
            self.view.show_table(table, "Select several rows to plot only those.")
        self._plot()

    def _plot(self) -> None:
        chosen = self.view.table.selected_keys()
        self.plot.show_errors(self._noise, self._errors, chosen if chosen[1:] else ())
