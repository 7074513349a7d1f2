"""The pages that plot one column, or two."""

from PySide6.QtWidgets import QWidget

from workbench.engine.data.summaries import (
    Colouring,
    Summary,
    sample_remark,
    scatter_rows,
    summarise,
)
from workbench.engine.data.table import Column, Kind, Role
from workbench.engine.runtime.arrays import Ints
from workbench.figures.distribution import Distribution
from workbench.figures.scatter import Scatter
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.shown import Shown
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label


class ColumnPage(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._counting = Latest(jobs)
        self.title = squeezable(label("", "lead"))
        self.plot = Distribution()
        self._statistics = QWidget()
        self._column = stacked(self.title, self._statistics, (self.plot, 1), on=self)

    def show_column(self, column: Column, colouring: Colouring) -> None:
        self._counting.start(
            lambda _: summarise(column, colouring), lambda summary: self._draw(summary, colouring)
        )

    def show_nothing(self, reason: str) -> None:
        self._counting.stop()
        self.title.setText(reason)
        self._statistics.hide()
        self.plot.hide()

    def _draw(self, summary: Summary, colouring: Colouring) -> None:
        self.title.setText(summary.column.name)
        self.plot.draw(summary, colouring)
        self.plot.show()
        self._statistics.hide()
        self._statistics.deleteLater()
        self._statistics = Flow(
            *(
                stacked(label(name, "muted"), label(value), spacing=1)
                for name, value in summary.statistics.items()
            ),
            spacing=14,
        )
        self._statistics.setMinimumWidth(1)  # or a long label would widen the window
        self._column.insertWidget(1, self._statistics)


class ScatterPage(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._sampling = Latest(jobs)
        self.across, self.up = NameChoice("Across"), NameChoice("Up")
        self.plot = Scatter()
        self.remark = label(look="muted", wrap=True)
        choices = side_by_side(label("Across"), (self.across, 1), label("Up"), (self.up, 1))
        for choice in (self.across, self.up):
            choice.activated.connect(self._sample)
        stacked(choices, (self.plot, 1), self.remark, on=self)

    def show_table(self, shown: Shown) -> None:
        table = self._table = shown.table
        self._colouring = shown.colouring
        names = [column.name for column in table.columns]
        numeric = [c.name for c in table.with_role(Role.PREDICTOR) if c.kind is Kind.NUMERIC]
        defaults = list(dict.fromkeys(numeric[:2] + names[:2])) * 2
        for choice, default in zip((self.across, self.up), defaults, strict=False):
            choice.offer(names, choice.currentText() if choice.currentText() in names else default)
        self._sample()

    def _sample(self) -> None:
        x, y = (self._table.columns[choice.currentIndex()] for choice in (self.across, self.up))
        colouring, rows = self._colouring, self._table.rows

        def draw(sample: tuple[Ints, int]) -> None:
            shown, complete = sample
            self.plot.draw(x.take(shown), y.take(shown), colouring.codes[shown])
            remarks = [sample_remark(len(shown), complete)]
            if complete < rows:
                remarks.append(f"Rows with a missing value are left out: {rows - complete:,}.")
            self.remark.setText(" ".join(remarks).strip())
            self.remark.setVisible(any(remarks))

        self._sampling.start(lambda _: scatter_rows(x, y), draw)
