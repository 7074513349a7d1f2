"""Which columns matter to the stack and how; and the trees and rules that a person can read."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QStackedWidget, QWidget

from workbench.engine.explaining.columns import ColumnEffect, column_effects
from workbench.engine.explaining.members import READABLE, readable_text
from workbench.engine.stacking.result import StackResult
from workbench.figures.response import MOST_CLASSES, ResponsePlot
from workbench.gui.runs.page import Analysis, Page
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.fields import text_view
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.views.explaining import MEASURED, RESPONSE, importance

_INVITATION = "Each column is shuffled in turn, to see how much worse the stack gets on test rows."
_READING = (
    "Fitted on all training rows. Follow the lines that hold for a row; of rules, the first that "
    "holds decides. An arrow gives the class, and its share of the training rows that ended there."
)


class ExplainPage(Page[StackResult, list[str]]):
    """What it draws is the text of the chosen learner, or no text for the columns."""

    title = "Explain"
    doing = "Explaining"
    measured = Signal()

    def build(self, grid: QGridLayout) -> None:
        self.topic = DropDown("What to explain", 18)
        self.topic.fill(
            [("", "Which columns matter"), *((one.name, one.title) for one in READABLE)]
        )
        self.topic.currentIndexChanged.connect(self.redraw)
        self.hint = label(look="muted", wrap=True)

        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start_button = push_button("Measure the columns", self._start, "primary")
        self.stop_button = push_button("Stop", self.work.stop)
        self._waiting = QWidget()
        buttons = side_by_side(None, self.start_button, self.stop_button, None)
        stacked((None, 2), self.status, buttons, (None, 3), on=self._waiting, spacing=12)

        self.columns, self.response = ResultTable(), ResponsePlot()
        self.columns.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        self.columns.currentCellChanged.connect(self._show_response)
        self._importance = QWidget()
        row = side_by_side(on=self._importance, spacing=24)
        for part, share in ((self.columns, 5), (self.response, 4)):
            row.addWidget(yielding(part), share)
        self.text = text_view("The learner in words", wrap=False)
        self.text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._views = QStackedWidget()
        for view in (self._waiting, self._importance, self.text):
            self._views.addWidget(view)
        grid.addWidget(self.topic, 0, 0, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self._views, 1, 0)
        grid.addWidget(self.hint, 2, 0)
        grid.setRowStretch(1, 1)

    def analysis(self) -> Analysis[StackResult, list[str]]:
        assert self.result
        if not (name := self.topic.currentData()):
            return lambda *_: []
        members = self.result.settings.members
        learner = next(one for one in (*members, *READABLE) if one.name == name)
        self.hint.setText(
            _READING if learner in members else f"{_READING} It is not in this stack."
        )
        self.text.clear()
        self._views.setCurrentWidget(self.text)
        self.show_content()
        return lambda result, progress: [readable_text(result, learner, progress)]

    def draw(self, found: list[str]) -> None:
        if found:
            self.text.setPlainText(found[0])
        else:
            self._show_columns()

    def _start(self) -> None:
        if result := self.result:
            keep = partial(self._keep, result)
            self.work.start(partial(column_effects, result), keep).ended.connect(self._show_columns)
            self._wait(running=True)

    def _keep(self, result: StackResult, effects: list[ColumnEffect]) -> None:
        MEASURED[result] = effects
        self.measured.emit()

    def _wait(self, running: bool) -> None:
        self._views.setCurrentWidget(self._waiting)
        self.hint.clear()
        self.status.setText(
            "Measuring… You can use the other tabs meanwhile." if running else _INVITATION
        )
        self.start_button.setVisible(not running)
        self.stop_button.setVisible(running)

    def _show_columns(self) -> None:
        if not (self.result and (table := importance(self.result))):
            self._wait(running=False)
            return
        with QSignalBlocker(self.columns):
            self.columns.show_table(table)
        self.columns.setCurrentCell(0, 0)
        self._show_response(0)
        hint = f"{table.caption} {RESPONSE}"
        if len(self.result.plan.problem.target.labels) > MOST_CLASSES:
            hint += f" The {MOST_CLASSES} classes that move most are drawn."
        self.hint.setText(hint)
        self._views.setCurrentWidget(self._importance)

    def _show_response(self, row: int) -> None:
        if self.result and self.result in MEASURED and 0 <= row < len(self.columns.rows):
            effect = MEASURED[self.result][self.columns.key_at(row)]
            self.response.show_effect(effect, self.result.plan.problem)
