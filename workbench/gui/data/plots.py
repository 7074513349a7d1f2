"""The pages that plot one column, or two."""

from PySide6.QtWidgets import QWidget

from workbench.engine.data.against_target import AgainstTarget, against_target
from workbench.engine.data.summaries import (
    Summary,
    sample_remark,
    scatter_rows,
    summarise,
)
from workbench.engine.data.table import Column, Kind, Role
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress
from workbench.figures.distribution import Distribution
from workbench.figures.scatter import Scatter
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.shown import Shown
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import DropDown, NameChoice
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label


class ColumnPage(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._counting = Latest(jobs)
        self.title = squeezable(label("", "lead"))
        self.choice = DropDown("Plot of the column", 16)
        self.choice.fill(((True, "Against the target"), (False, "Distribution")))
        self.choice.activated.connect(lambda: self.show_column(*self._shown))
        self.plot = Distribution()
        self.against = Scatter("The column against the target")
        self.remark = label(look="muted", wrap=True)
        self._statistics = QWidget()
        heading = side_by_side((self.title, 1), self.choice)
        plots = (self.plot, 1), (self.against, 1)
        self._column = stacked(heading, self._statistics, *plots, self.remark, on=self)
        for part in (self.choice, self.against, self.remark):
            part.hide()

    def show_column(self, column: Column, shown: Shown) -> None:
        self._shown, colouring, target = (column, shown), shown.colouring, shown.target
        offered = bool(colouring.bands) and column is not target
        wanted = offered and self.choice.currentData()

        def work(_: Progress) -> tuple[Summary, AgainstTarget | None]:
            return summarise(column, colouring), against_target(column, target) if wanted else None

        def draw(found: tuple[Summary, AgainstTarget | None]) -> None:
            summary, against = found
            self._describe(summary)
            self.choice.setVisible(offered)
            self.plot.setVisible(not against)
            self.against.setVisible(bool(against))
            self.remark.hide()
            if against:
                self._draw_against(against, shown)
            else:
                self.plot.draw(summary, colouring)

        self._counting.start(work, draw)

    def show_nothing(self, reason: str) -> None:
        self._counting.stop()
        self.title.setText(reason)
        for part in (self.choice, self._statistics, self.plot, self.against, self.remark):
            part.hide()

    def _draw_against(self, found: AgainstTarget, shown: Shown) -> None:
        colouring = shown.colouring
        self.against.draw(found.column, found.target, colouring.codes[found.rows], colouring.bands)
        self.against.add_boxes(found.quartiles)
        boxes = "Each box shows the median and the quartiles." if len(found.quartiles) else ""
        remark = f"{boxes} {_rows_remark(len(found.rows), found.complete, shown.table.rows)}"
        self.remark.setText(remark.strip())
        self.remark.setVisible(bool(remark.strip()))

    def _describe(self, summary: Summary) -> None:
        self.title.setText(summary.column.name)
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
            self.plot.draw(x.take(shown), y.take(shown), colouring.codes[shown], colouring.bands)
            self.remark.setText(remark := _rows_remark(len(shown), complete, rows))
            self.remark.setVisible(bool(remark))

        self._sampling.start(lambda _: scatter_rows(x, y), draw)


def _rows_remark(drawn: int, complete: int, rows: int) -> str:
    left_out = f"Rows with a missing value are left out: {rows - complete:,}."
    return f"{sample_remark(drawn, complete)} {left_out if complete < rows else ''}".strip()
