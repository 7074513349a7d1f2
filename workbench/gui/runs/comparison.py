"""Two finished runs: a paired test of their models, and their figures side by side."""

from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.engine.evaluation.pairs import why_unpaired
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.runs.pairs import PairChoice
from workbench.gui.widgets.cards import Card, TableCard, TabsCard, scrolling
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.enabling import show_tab
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Cell, Table
from workbench.report.views.pairs import Side, pair_table
from workbench.report.views.runs import Run, differing_settings, distinct_names, figures_by_target

_PAGE_MARGINS = (0, 10, 0, 0)


class Comparison(Dialog):
    def __init__(
        self, parent: QWidget, jobs: JobRunner, runs: list[Run], figures: list[dict[str, Cell]]
    ) -> None:
        super().__init__(parent, "Compare two runs")
        self._runs, self._names, self._work = runs, distinct_names(runs), Latest(jobs)
        self.notice, self.tabs = Notice(), named(QTabWidget(), "Views of the two runs")
        self.pair, self.test, self._paired = PairChoice(), TableCard(), QWidget()
        self.test.title.hide()
        stacked(self.pair, (self.test, 1), on=self._paired, margins=_PAGE_MARGINS)
        self.tabs.addTab(self._paired, "Paired test")
        self.tabs.addTab(scrolling(self._side_by_side(figures)), "Verdicts and settings")
        self.lay_out(self.notice, (TabsCard(self.tabs), 1), self.button_box(Button.Close))
        self.resize(860, 560)
        self.pair.changed.connect(self._test)
        self.finished.connect(lambda: self._work.stop())
        self._work.start(lambda _: why_unpaired(*runs), self._begin)

    def _side_by_side(self, figures: list[dict[str, Cell]]) -> QWidget:
        settings, rows = differing_settings(self._runs), figures_by_target(self._runs, figures)
        heading = "Settings that differ" if settings.rows else "Their settings are the same"
        header, every = ("Result", *self._names), [*rows, (heading,), *settings.rows]
        self.table = ResultTable(whole=True)
        self.table.show_table(Table("Two runs", header, every, strong=len(rows)))
        verdicts, page = side_by_side(spacing=24), QWidget()
        for run, name in zip(self._runs, self._names, strict=True):
            words = label(name, "heading", wrap=True), label(run.result.verdict, "muted", wrap=True)
            verdicts.addWidget(Card("", *words, None, flat=True), 1)
        stacked(verdicts, self.table, None, on=page, margins=_PAGE_MARGINS)
        return page

    def _begin(self, obstacle: str) -> None:
        self.notice.say(obstacle, "warning")
        show_tab(self.tabs, self._paired, not obstacle)
        if not obstacle:
            results = [run.result for run in self._runs]
            self.pair.offer(results, [result.main for result in results], self._names)
            self._test()

    def _test(self) -> None:
        results = (run.result for run in self._runs)
        first, second = map(Side, results, self.pair.chosen, self._names)
        self._work.start(partial(pair_table, first, second), self.test.show_table)
