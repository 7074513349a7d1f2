"""Why the case in view got its prediction."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.engine.data.wording import counted
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.cases import CaseExplanation, explain_case
from workbench.engine.explaining.kept import explanations_of, keep_cases
from workbench.engine.predicting.predict import Predicted
from workbench.engine.predicting.trained import TrainedModel
from workbench.figures.waterfall import Waterfall, waterfall_height
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.buttons import menu_button, push_button
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import announce, label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.report.views.cases import case_caption, case_steps, case_table, case_verdict

_ADD, _REMOVE = "Add to the report", "Remove from the report"
_NO_RUN = "A saved model has no report. Use More to copy or save the explanation."


class WhyView(QWidget):
    explained = Signal()
    report_changed = Signal()
    """A case was added to the report of `result`, or removed."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.explanation: CaseExplanation | None = None
        self.result: RunResult | None = None
        """The run that the model came from, unless it came from a file."""
        self._explaining = Latest(jobs, "Explaining the case")
        self.words, self.caption = label(wrap=True), label(look="muted", wrap=True)
        self.label = NameChoice("Class to explain")
        self.label.setMinimumContentsLength(6)
        self.label.activated.connect(self._choose_label)
        self.plot, self.table = squeezable(Waterfall()), ResultTable(whole=True, sortable=False)
        self.report_button = push_button(_ADD, self._toggle_in_report, "link")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more_button = menu_button("More", self.menu)
        self.more_button.setToolTip(tooltip("See every column in a table, copy, or save."))
        self.table.hide()
        self._found, self._classes = QWidget(), QWidget()
        side_by_side(label("Explain the class"), (self.label, 1), on=self._classes)
        stacked(
            side_by_side(self.report_button, None, self.more_button),
            self.plot,
            squeezable(self.table),
            self._classes,
            self.caption,
            on=self._found,
            spacing=6,
        )
        for words in (self.words, self.caption):
            words.setMinimumWidth(1)  # or a long name would widen the window
        stacked(self.words, self._found, None, on=self, spacing=6)
        self.clear()

    def explain(self, model: TrainedModel, predicted: Predicted, row: int, origin: str) -> None:
        """`origin` completes "The case is …" in a report."""
        job = self._explaining.start(
            partial(explain_case, model, predicted, row, origin),
            self._show,
            lambda error: self.clear(str(error)),
        )
        job.ended.connect(self._end)
        self.explanation = None
        self.words.setText("Working out why…")
        allow(self._found, False, "The case is being explained.")

    def clear(self, words: str = "") -> None:
        self._explaining.stop()
        self.explanation = None
        self.words.setText(words)
        self._found.hide()

    def showEvent(self, event: object) -> None:
        self._show_whether_in_report()  # The other view may have emptied the report.

    def _end(self) -> None:
        if not (self.explanation or self._explaining.running or self._found.isHidden()):
            self.clear("The explanation was stopped.")

    def _show(self, case: CaseExplanation) -> None:
        self.explanation = case
        self.words.setText(case_verdict(case))
        self.caption.setText(case_caption(case))
        self._classes.setVisible(bool(case.labels))
        if case.labels:
            self.label.offer(list(case.labels), case.labels[case.label])
        steps = case_steps(case)
        self.plot.setFixedHeight(waterfall_height(len(steps.changes)))
        self.plot.show_steps(steps)
        self.table.show_table(case_table(case))
        allow(self._found, True, "")
        self._show_whether_in_report()
        self._found.show()
        self.explained.emit()

    def _choose_label(self, position: int) -> None:
        if self.explanation:
            self._show(replace(self.explanation, label=position))

    def _in_report(self) -> tuple[CaseExplanation, ...]:
        return explanations_of(self.result).cases if self.result else ()

    def _show_whether_in_report(self) -> None:
        if case := self.explanation:
            self.report_button.setText(
                _REMOVE if any(map(case.is_like, self._in_report())) else _ADD
            )
            allow(self.report_button, self.result, _NO_RUN)

    def _toggle_in_report(self) -> None:
        if case := self.explanation:
            others = [kept for kept in self._in_report() if not case.is_like(kept)]
            self._keep(others if len(others) < len(self._in_report()) else [*others, case])

    def _keep(self, cases: list[CaseExplanation]) -> None:
        assert self.result
        keep_cases(self.result, cases)
        self._show_whether_in_report()
        announce(self, f"This run's report now explains {counted(len(cases), 'case')}.")
        self.report_changed.emit()

    def _fill_menu(self) -> None:
        self.menu.clear()
        other = "Show the plot" if self.plot.isHidden() else "Show every column in a table"
        self.menu.addAction(other, self._exchange_views)
        for view in (self.table, self.plot):  # Their own Copy and Save.
            self.menu.addSeparator()
            self.menu.addActions(view.actions())
        if count := len(self._in_report()):
            self.menu.addSeparator()
            self.menu.addAction(
                f"Remove all cases from the report ({count})", lambda: self._keep([])
            )

    def _exchange_views(self) -> None:
        as_table = self.table.isHidden()
        self.plot.setHidden(as_table)
        self.table.setVisible(as_table)
