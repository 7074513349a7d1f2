"""Which columns matter to the chosen model, and how."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from workbench.engine.evaluation.result import Entrant, Identity
from workbench.engine.explaining.columns import Importance, measure_importance
from workbench.engine.explaining.kept import importance_of, keep_importance
from workbench.engine.explaining.losses import LOSSES
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.stacking.result import StackResult
from workbench.figures.band_importance import BandImportance
from workbench.figures.response import MOST_CLASSES, ResponsePlot
from workbench.gui.background.latest import Latest
from workbench.gui.runs.page import EntrantPage, stretch_columns
from workbench.gui.stack.fewer import FewerDialog
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import yielding
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.reflow import Reflow
from workbench.gui.widgets.tables import ResultTable
from workbench.report.views.explaining import (
    BANDS,
    RESPONSE,
    cluster_table,
    importance_table,
    importance_verdict,
)

_INVITATION = (
    "Which columns does this model rely on? Test rows are given the values of other rows, to see "
    "how much worse their predictions get."
)
_LEAST_HEIGHT = 170


class ExplainPage(EntrantPage[StackResult, Entrant]):
    title, quick = "Explain", True
    measured = Signal()
    fewer_wanted = Signal(object)
    """The number of columns that the next run should keep."""

    def build(self, grid: QGridLayout) -> None:
        self._measuring = Latest(self.jobs, "Measuring the columns")
        self._subject: tuple[StackResult, Identity] | None = None
        """What is being measured. That goes on while another model is looked at."""
        self._found: Importance | None = None
        self.status = label(wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start_button = push_button("Measure the columns", self._start, "primary")
        self.stop_button = push_button("Stop", self._measuring.stop)
        self._waiting = QWidget()
        buttons = side_by_side(None, self.start_button, self.stop_button, None)
        stacked((None, 2), self.status, buttons, (None, 3), on=self._waiting, spacing=12)

        self.verdict, self.hint = label(wrap=True), label(look="muted", wrap=True)
        self.columns, self.members = ResultTable(), ResultTable(sortable=False)
        self.columns.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        self.columns.currentCellChanged.connect(self._show_effect)
        self.response, self.bands = ResponsePlot(), BandImportance()
        self._details = QStackedWidget()
        for view in (self.response, self.bands, self.members):
            self._details.addWidget(view)
        self._listing = False
        self.list_button = push_button("", self._toggle_list, "link")
        self.fewer_button = push_button(
            "Try a model with fewer columns…", self._ask_how_many, "link"
        )
        for words in (self.verdict, self.hint):
            words.setMinimumWidth(1)  # or a long name would widen the window
        self._importance, self._views = Reflow(), QStackedWidget()
        parts = self._importance.grid
        parts.setHorizontalSpacing(16)
        parts.addWidget(self.verdict, 0, 0, 1, 2)
        for column, (part, link) in enumerate(
            ((self.columns, self.fewer_button), (self._details, self.list_button))
        ):
            yielding(part).setMinimumHeight(_LEAST_HEIGHT)
            parts.addLayout(stacked((part, 1), side_by_side(link, None), spacing=4), 1, column)
        parts.addWidget(self.hint, 2, 0, 1, 2)
        parts.setRowStretch(1, 1)
        stretch_columns(parts, 3, 2)
        for face in (self._waiting, self._importance):
            self._views.addWidget(face)
        grid.addWidget(self._views, 0, 0)

    def analyse_entrant(
        self, result: StackResult, entrant: Entrant, progress: Progress
    ) -> Entrant | str:
        return "Guessing uses no column." if entrant.kind == "baseline" else entrant

    def draw(self, found: Entrant) -> None:
        result = self.result
        assert result
        self._found = importance = importance_of(result, found.identity)
        if not importance:
            running = self._is_measuring_this()
            self.status.setText("Measuring…" if running else _INVITATION)
            self.start_button.setVisible(not running)
            self.stop_button.setVisible(running)
            self._views.setCurrentWidget(self._waiting)
            return
        self.verdict.setText(importance_verdict(result, importance))
        self.fewer_button.setVisible(len(importance.wavelengths) > 1)
        with QSignalBlocker(self.columns):
            self.columns.show_table(importance_table(result, found, importance))
            self.columns.setCurrentCell(0, 0)
        self._show_effect()
        self._views.setCurrentWidget(self._importance)

    def _is_measuring_this(self) -> bool:
        result = self.result
        return bool(result) and self._subject == (result, self.entrant.identity)

    def _start(self) -> None:
        if not (result := self.result):
            return
        entrant = self.entrant

        def keep(found: Importance) -> None:
            keep_importance(result, entrant.identity, found)
            self.measured.emit()

        work = partial(measure_importance, result, entrant)
        self._measuring.start(work, keep, on_update=self._follow).ended.connect(self._end)
        self._subject = result, entrant.identity
        self.redraw()

    def _follow(self, update: Update) -> None:
        if self._is_measuring_this():
            done = f"{update.message}: {update.fraction:.0%} done."
            self.status.setText(f"{done} You can use the other tabs meanwhile.")

    def _end(self) -> None:
        if not self._measuring.running:
            self._subject = None
            self.redraw()

    def _toggle_list(self) -> None:
        self._listing = not self._listing
        self._show_effect()

    def _show_effect(self) -> None:
        result, found, row = self.result, self._found, self.columns.currentRow()
        if not (result and found and 0 <= row < len(self.columns.rows)):
            return
        effect, problem = found.effects[self.columns.key_at(row)], result.plan.problem
        count, hint = len(effect.cluster.columns), ""
        self.list_button.setVisible(count > 1)
        self.list_button.setText(
            "Show the plot" if self._listing else f"List its {count:,} columns"
        )
        if self._listing and count > 1:
            self.members.show_table(cluster_table(result, effect.cluster))
            self._details.setCurrentWidget(self.members)
        elif effect.cluster.band:
            self.bands.show_bands(found, LOSSES[result.task], effect)
            self._details.setCurrentWidget(self.bands)
            hint = BANDS
        else:
            self.response.show_effect(effect, problem)
            self._details.setCurrentWidget(self.response)
            hint = RESPONSE
            if len(problem.target.labels) > MOST_CLASSES:
                hint += f" The {MOST_CLASSES} classes that move most are drawn."
        self.hint.setText(f"{self.columns.table.caption} {hint}".strip())

    def _ask_how_many(self) -> None:
        assert self._found and self.result
        dialog = FewerDialog(self, self._found.wavelengths, self.result.settings.steps)
        dialog.accepted.connect(lambda: self.fewer_wanted.emit(dialog.step))
        dialog.open()
