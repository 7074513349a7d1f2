"""Which columns matter to the stack and how; and the trees and rules that a person can read."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.engine.data.wording import shortened
from workbench.engine.explaining.columns import ColumnEffect, column_effects
from workbench.engine.explaining.members import READABLE, readable_text
from workbench.engine.stacking.result import StackResult
from workbench.figures.response import MOST_CLASSES, ResponsePlot
from workbench.figures.style import ACCENT
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.page import Page
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable
from workbench.gui.widgets.theme import styled
from workbench.report.stack_tables import change_text

_INVITATION = "Each column is shuffled in turn, to see how much worse the stack gets on test rows."
_COLUMNS = (
    "Columns that carry the same information can both look unimportant. The curve shows what the "
    "stack predicts when every row is given that value; it does not show a cause."
)
_READING = (
    "Fitted on all training rows. Follow the lines that hold for a row; of rules, the first that "
    "holds decides. An arrow gives the class, and its share of the training rows that ended there."
)

Effects = WeakKeyDictionary[StackResult, list[ColumnEffect]]


class ExplainPage(Page):
    def __init__(self, jobs: JobRunner, effects: Effects) -> None:
        super().__init__(jobs, "Explaining")
        self._effects = effects
        self.topic = DropDown("What to explain", 18)
        self.topic.fill(
            [("", "Which columns matter"), *((one.name, one.title) for one in READABLE)]
        )
        self.topic.currentIndexChanged.connect(lambda: self.show_result(self.result))
        self.hint = label(look="muted", wrap=True)

        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start_button = styled(QPushButton("Measure the columns"), "primary")
        self.start_button.clicked.connect(self._start)
        self.stop_button = QPushButton("Stop")
        self.stop_button.clicked.connect(self.work.stop)
        self._waiting = QWidget()
        column = QVBoxLayout(self._waiting)
        column.setSpacing(12)
        column.addStretch(2)
        column.addWidget(self.status)
        for button in (self.start_button, self.stop_button):
            column.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(3)

        self.columns = ResultTable(("", "", ""), wide=1)
        self.columns.setAccessibleName("Importance of the columns")
        self.columns.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        self.columns.currentCellChanged.connect(self._show_response)
        self.response = ResponsePlot()
        self._importance = QWidget()
        row = QHBoxLayout(self._importance)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(28)
        for part in (self.columns, self.response):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            row.addWidget(part, 1)

        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._views = QStackedWidget()
        for view in (self._waiting, self._importance, self.text):
            self._views.addWidget(view)
        self.grid.addWidget(self.topic, 0, 0, Qt.AlignmentFlag.AlignLeft)
        self.grid.addWidget(self._views, 1, 0)
        self.grid.addWidget(self.hint, 2, 0)
        self.grid.setRowStretch(1, 1)

    def draw(self, result: StackResult) -> None:
        if name := self.topic.currentData():
            learner = next(one for one in (*result.settings.members, *READABLE) if one.name == name)
            apart = "" if learner in result.settings.members else " It is not in this stack."
            self.hint.setText(_READING + apart)
            self.text.clear()
            self._views.setCurrentWidget(self.text)
            self.work.start(partial(readable_text, result, learner), self.text.setPlainText)
        elif result in self._effects:
            self._show_columns(result, self._effects[result])
        else:
            self._wait(running=False)

    def _start(self) -> None:
        if result := self.result:
            job = self.work.start(
                partial(column_effects, result), partial(self._show_columns, result)
            )
            job.ended.connect(
                lambda: None if result in self._effects else self._wait(running=False)
            )
            self._wait(running=True)

    def _wait(self, running: bool) -> None:
        self._views.setCurrentWidget(self._waiting)
        self.hint.clear()
        self.status.setText(
            "Measuring… You can use the other tabs meanwhile." if running else _INVITATION
        )
        self.start_button.setVisible(not running)
        self.stop_button.setVisible(running)

    def _show_columns(self, result: StackResult, effects: list[ColumnEffect]) -> None:
        self._effects[result] = effects
        metric, problem = result.metric, result.plan.problem
        most, rows = max(effects[0].importance.mean, 1e-9), []
        for effect in effects:
            name, loss = problem.predictors[effect.column].name, effect.importance
            low, high, mean = (
                change_text(metric, -metric.sign * one) for one in (loss.low, loss.high, loss.mean)
            )
            bar = Cell(bar=loss.mean / most if loss.mean > 0 else 0, colour=ACCENT)
            rows.append([Cell(shortened(name, 28), name), bar, Cell(mean, f"From {low} to {high}")])
        unit = ", in points" * metric.percent
        self.columns.set_headers(
            ("Column", "", f"Change when shuffled{' (points)' * metric.percent}"),
            ("", "", f"{metric.title}: its change{unit}."),
        )
        self.columns.show_rows(rows)
        self.columns.setCurrentCell(0, 0)
        self._show_response(0)
        hint = _COLUMNS
        if len(problem.target.labels) > MOST_CLASSES:
            hint += f" The {MOST_CLASSES} classes that move most are drawn."
        if len(effects) < len(problem.predictors):
            hint += f" Only the {len(effects)} columns that tell most in training were measured."
        self.hint.setText(hint)
        self._views.setCurrentWidget(self._importance)

    def _show_response(self, row: int) -> None:
        if self.result and self.result in self._effects and row >= 0:
            self.response.show_effect(self._effects[self.result][row], self.result.plan.problem)
