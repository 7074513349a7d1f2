"""What can be done with the finished run or study in view, as buttons beside the tabs."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.result import Identity
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.predict.offers import offers_of, place_of
from workbench.gui.predict.saving import SaveModelDialog
from workbench.gui.reporting.dialog import ReportDialog
from workbench.gui.reporting.saving import save_in_background
from workbench.gui.runs.run_panel import RunPanel
from workbench.gui.shell.panels import Panels
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.file_dialogs import TABLE_FORMATS
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.theme import MARGIN
from workbench.report.held_out import held_out_table


class RunActions(QWidget):
    saved = Signal(Path)

    def __init__(self, panels: Panels, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self._panels, self._jobs, self._compiler = panels, jobs, compiler
        self.predict_button = push_button("Predict with it", self.predict)
        self.save_button = push_button("Save model…", self.save_model)
        self.report_button = push_button("Save report…", self.save_report)
        self.setStyleSheet("QPushButton { padding: 3px 12px; }")
        side_by_side(
            self.predict_button,
            self.save_button,
            self.report_button,
            on=self,
            margins=(0, 4, MARGIN, 4),
        )
        panels.setCornerWidget(self)
        panels.view_changed.connect(self._follow_view)
        panels.stack.entrant_changed.connect(self._pass_choice_on)
        self._follow_view()

    def predict(self) -> None:
        if run := self._panels.current_run:
            self._pass_choice_on()
            self._panels.predict.choose(run.time)
            self._panels.setCurrentWidget(self._panels.predict)

    def save_model(self) -> None:
        panels = self._panels
        if run := panels.current_run:
            offers = offers_of(run)
            first = place_of(self._chosen, offers)
            if panels.predict.isVisible():
                first = panels.predict.view.part.currentIndex()
            dialog = SaveModelDialog(panels, self._jobs, self._compiler, offers, first)
            dialog.saved.connect(self.saved)
            dialog.open()

    def save_report(self) -> None:
        panels = self._panels
        in_view = panels.current_run or panels.current_study
        ReportDialog(panels, self._jobs, panels.reportable, in_view).open()

    def save_predictions(self) -> None:
        if run := self._panels.current_run:
            save_in_background(
                self._panels,
                self._jobs,
                "Save the test rows' predictions",
                f"{run.source.name} held out",
                TABLE_FORMATS,
                lambda path, progress: write_table(held_out_table(run.result), path, progress),
            )

    @property
    def _chosen(self) -> Identity | None:
        """The model that the panel in view shows."""
        panel = self._panels.currentWidget()
        return panel.entrant.identity if isinstance(panel, RunPanel) and panel.entrant else None

    def _pass_choice_on(self) -> None:
        """Only a stack has other models that can be kept."""
        stack = self._panels.stack
        if (run := stack.history.current) and stack.entrant:
            self._panels.predict.start_from(run, stack.entrant.identity)

    def _follow_view(self) -> None:
        panels = self._panels
        run = panels.current_run is not None
        self.save_button.setVisible(run)
        self.predict_button.setVisible(run and panels.currentWidget() is not panels.predict)
        self.setVisible(run or panels.current_study is not None)
