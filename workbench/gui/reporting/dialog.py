"""Choosing the runs and the format of a report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QRadioButton, QWidget

from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import PastStudy
from workbench.gui.background.jobs import JobRunner
from workbench.gui.reporting.saving import save_in_background
from workbench.gui.reporting.turns import GuiTurns
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import text_list
from workbench.gui.widgets.messages import label, main_window, tooltip
from workbench.gui.widgets.theme import GAP
from workbench.report.runs import report_on
from workbench.report.studies import study_title
from workbench.report.views.runs import Run, run_title
from workbench.report.writing import FORMATS, write_report

Work = Run | PastStudy
_ABOUT = (
    "A report gives the verdict, the data, the tables and figures, the methods for a "
    "paper, and a command that repeats the run."
)


class ReportDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: JobRunner, runs: Sequence[Work], in_view: Work | None
    ) -> None:
        """The one in view starts ticked, or else the newest."""
        super().__init__(parent, "Save a report")
        current = in_view if in_view and in_view in runs else max(runs, key=lambda run: run.time)
        self._window, self._jobs, self._runs = main_window(parent), jobs, runs
        self.runs = text_list("Runs to report on", 2)
        for run in runs:
            if isinstance(run, PastStudy):
                item = QListWidgetItem(study_title(run), self.runs)
            else:
                item = QListWidgetItem(run_title(run), self.runs)
                item.setToolTip(tooltip(run.result.verdict))
            item.setCheckState(Qt.CheckState.Checked if run is current else Qt.CheckState.Unchecked)
        self.runs.setCurrentRow(runs.index(current), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.formats = {suffix: QRadioButton(words) for suffix, words in FORMATS.items()}
        self.formats[".html"].setChecked(True)
        buttons = self.button_box(Button.Cancel)
        self.save_button = self.accept_button(buttons, "Save…")
        buttons.accepted.connect(self._save)
        self.runs.itemChanged.connect(
            lambda: allow(self.save_button, self._chosen(), "Tick at least one run.")
        )

        column = self.lay_out(label(_ABOUT, "muted", wrap=True), buttons)
        for title, widgets in (("Runs", [self.runs]), ("Format", self.formats.values())):
            column.addSpacing(GAP // 2)
            for widget in (label(title, "heading"), *widgets):
                column.addWidget(widget)
        self.resize(460, 380)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # Only now does the list have its height.
        self.runs.scrollToItem(self.runs.currentItem(), self.runs.ScrollHint.PositionAtCenter)

    def _chosen(self) -> list[Work]:
        ticks = (self.runs.item(place).checkState() for place in range(len(self._runs)))
        return [r for r, t in zip(self._runs, ticks, strict=True) if t == Qt.CheckState.Checked]

    def _save(self) -> None:
        chosen, turns = self._chosen(), GuiTurns()
        studies = [work for work in chosen if isinstance(work, PastStudy)]
        runs = [work for work in chosen if not isinstance(work, PastStudy)]
        ticked = {key: FORMATS[key] for key, button in self.formats.items() if button.isChecked()}
        formats = ticked | FORMATS  # The first one is offered.

        def write(path: Path, progress: Progress) -> None:
            report = report_on(runs, progress, studies)
            write_report(report, path, progress, partial(turns.call, progress))

        self.accept()
        stem = f"{studies[0].name if studies else runs[0].source.name} report"
        save_in_background(self._window, self._jobs, "Save the report", stem, formats, write)
