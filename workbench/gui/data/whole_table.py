"""The pages that show many columns at once, as one table or one plot."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from workbench.engine.data.component_map import ComponentMap, map_components
from workbench.engine.data.missing_map import MissingMap, map_missing
from workbench.engine.data.spectrum_lines import SpectrumLines, spectrum_lines
from workbench.engine.data.summaries import sample_remark
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import counted
from workbench.engine.runtime.progress import Progress
from workbench.figures.missing import MissingPlot
from workbench.figures.scatter import Scatter
from workbench.figures.spectra import Spectra
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.shown import Shown
from workbench.gui.widgets.cards import yielding
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Table
from workbench.report.views.cohort import cohort_table
from workbench.report.views.ranking import ranking_table

Found = TypeVar("Found")
_WIDEST_QUARTILES = 400
"""Pixels, enough for three dates."""


class WorkedPage(QWidget, Generic[Found]):
    """A table or a plot that is worked out in a job, with a remark below it."""

    def __init__(self, jobs: JobRunner, content: QWidget) -> None:
        super().__init__()
        self._working, self._content = Latest(jobs), yielding(content)
        self.remark = label(look="muted", wrap=True)
        self.remark.setMinimumWidth(1)
        self.body = stacked((content, 1), self.remark, (None, 0), on=self)

    def show_table(self, shown: Shown) -> None:
        def take(found: Found) -> None:
            self.remark.setText(" ".join(filter(None, self.draw(found, shown))))
            self._content.show()

        self._content.hide()  # What it shows is no longer true.
        self.remark.setText("Working it out…")
        self._working.start(
            self.work_on(shown), take, lambda error: self.remark.setText(str(error))
        )

    def work_on(self, shown: Shown) -> Callable[[Progress], Found]:
        """Returns the work for the job."""
        raise NotImplementedError

    def draw(self, found: Found, shown: Shown) -> list[str]:
        """Returns the sentences of the remark."""
        raise NotImplementedError


class CohortPage(WorkedPage[Table]):
    def __init__(self, jobs: JobRunner) -> None:
        # Unsorted, since labels must stay under their column's name.
        table = ResultTable(sortable=False, widest=_WIDEST_QUARTILES)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        super().__init__(jobs, table)
        self.table = table

    def work_on(self, shown: Shown) -> Callable[[Progress], Table]:
        return lambda progress: cohort_table(shown.table, shown.colouring, progress)

    def draw(self, found: Table, shown: Shown) -> list[str]:
        self.table.show_table(found)
        return [f"{found.title}.", found.caption]


class RankingPage(WorkedPage[Table]):
    column_picked = Signal(object)

    def __init__(self, jobs: JobRunner) -> None:
        table = ResultTable()
        super().__init__(jobs, table)
        self.table = table
        table.cellClicked.connect(self._pick)
        table.opened.connect(self.column_picked)

    def work_on(self, shown: Shown) -> Callable[[Progress], Table]:
        return lambda progress: ranking_table(shown.table, progress)

    def draw(self, found: Table, shown: Shown) -> list[str]:
        self.table.show_table(found)
        return ["Click a column to see it.", found.caption]

    def _pick(self, row: int) -> None:
        if not QApplication.keyboardModifiers():  # Ctrl and Shift select rows to copy.
            self.column_picked.emit(self.table.key_at(row))


class SpectraPage(WorkedPage[SpectrumLines]):
    def __init__(self, jobs: JobRunner) -> None:
        plot = Spectra()
        super().__init__(jobs, plot)
        self.plot = plot

    def work_on(self, shown: Shown) -> Callable[[Progress], SpectrumLines]:
        spectrum = shown.spectrum
        assert spectrum
        return lambda _: spectrum_lines(shown.table, spectrum)

    def draw(self, found: SpectrumLines, shown: Shown) -> list[str]:
        assert shown.spectrum
        self.plot.draw(found, shown.colouring)
        remarks = ["Each line is a row.", sample_remark(len(found.rows), shown.table.rows)]
        if (drawn := len(found.wavelengths)) < (whole := len(shown.spectrum.columns)):
            remarks.append(f"The lines join {drawn:,} of the {whole:,} columns.")
        return remarks


class MissingPage(WorkedPage[MissingMap]):
    def __init__(self, jobs: JobRunner) -> None:
        plot = MissingPlot()
        super().__init__(jobs, plot)
        self.plot = plot

    def work_on(self, shown: Shown) -> Callable[[Progress], MissingMap]:
        return lambda progress: map_missing(shown.table, shown.colouring, progress)

    def draw(self, found: MissingMap, shown: Shown) -> list[str]:
        self.plot.draw(found)
        remarks = [
            f"Colour marks the {counted(int(found.missing.sum()), 'missing value')}, in "
            f"{len(found.names):,} of {counted(len(shown.table.columns), 'column')}."
        ]
        if found.shares.size < len(found.names) * found.rows:
            remarks.append(
                "Each mark covers several cells, and is stronger if more of them are missing."
            )
        return remarks


class ComponentsPage(WorkedPage[ComponentMap]):
    def __init__(self, jobs: JobRunner) -> None:
        plot = Scatter("Principal components")
        super().__init__(jobs, plot)
        self.plot = plot
        self.standardise = QCheckBox("Standardise the columns")
        self.standardise.setToolTip(
            "Gives every column the same spread, so that those with large numbers do not decide "
            "the map. Spectra are usually left as they are."
        )
        self.standardise.clicked.connect(lambda: self.show_table(self._shown))
        self._one_unit: bool | None = None
        self.body.insertWidget(0, self.standardise)

    def work_on(self, shown: Shown) -> Callable[[Progress], ComponentMap]:
        if shown.one_unit != self._one_unit:  # Otherwise the user's choice stands.
            self.standardise.setChecked(not shown.one_unit)
        self._shown, self._one_unit = shown, shown.one_unit
        standardise = self.standardise.isChecked()
        return lambda progress: map_components(shown.table, standardise, progress)

    def draw(self, found: ComponentMap, shown: Shown) -> list[str]:
        x, y = (
            Column(f"Component {number} ({share:.1%} of the variance)", Kind.NUMERIC, places)
            for number, share, places in zip((1, 2), found.shares, found.places.T, strict=True)
        )
        self.plot.draw(x, y, shown.colouring.codes[found.rows], shown.colouring.bands)
        remarks = [
            f"The {found.columns:,} numeric predictors vary most along these two axes.",
            sample_remark(len(found.rows), shown.table.rows),
        ]
        if found.filled:
            remarks.append(
                f"A missing value counts as its column's mean ({found.filled:,} in all)."
            )
        return remarks
