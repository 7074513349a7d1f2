"""One model, fitted in the background if need be, and what is known of it."""

from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.data.task import Scale
from workbench.engine.data.wording import counted, listed, shortened
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.predict.offers import Offer
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import moment_text
from workbench.report.views.scores import metrics_table

_MOST_NAMED = 40


class ModelView(QWidget):
    changed = Signal()
    """`model` is another, or None while one is being fitted."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self.model: TrainedModel | None = None
        self.offers: list[Offer] = []
        self._compiler, self._fitting = compiler, Latest(jobs, "Fitting the model")
        self.part = NameChoice("Which model of the run")
        self.part.activated.connect(self._fit)
        self.retry_button = push_button("Fit it again", self._fit, "link")
        self.title = label(look="lead", wrap=True)
        self.origin, self.summary = label(wrap=True), label(look="muted", wrap=True)
        self.scores = ResultTable(row_height=21, whole=True)
        self._needs, self.columns = label(look="heading"), label(look="muted", wrap=True)
        self.columns.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._status, self._problem = label("Fitting on all rows…", "muted"), Notice()

        self._about = QWidget()
        about = stacked(on=self._about, margins=(0, 6, 0, 0))
        for part in (self.title, self.origin, self.summary, self.scores, self._needs, self.columns):
            part.setMinimumWidth(1)  # or a long name would push the others out of view
            about.addWidget(part)
        stacked(
            self.part, self._status, self._problem, self.retry_button, self._about, None, on=self
        )
        jobs.changed.connect(self._show_progress)
        self.show_model(None)

    def offer(self, offers: list[Offer], first: int = 0) -> None:
        if offers != self.offers:
            self.offers = offers
            self.part.offer([offer.title for offer in offers], offers[first].title)
            self._fit()

    def show_model(self, model: TrainedModel | None) -> None:
        """Shows a model that needs no fitting."""
        self.offers = []
        self.stop()
        self._take(model)

    def stop(self) -> None:
        self._fitting.stop()

    def _fit(self) -> None:
        offer = self.offers[self.part.currentIndex()]

        def work(progress: Progress) -> TrainedModel:
            self._compiler.wait(progress, offer.run.result.settings)
            return offer.fit(progress)

        self._fitting.start(work, self._take, lambda error: self._problem.say(str(error), "error"))
        self._take(None)

    def _show_progress(self) -> None:
        fitting = self._fitting.running
        self._status.setVisible(fitting)
        self.retry_button.setVisible(bool(self.offers) and not fitting and not self.model)

    def _take(self, model: TrainedModel | None) -> None:
        self.model = model
        self._problem.clear()
        self.part.setVisible(len(self.offers) > 1)
        self._about.setVisible(model is not None)
        self._show_progress()
        if model:
            self._describe(model)
        self.changed.emit()

    def _describe(self, model: TrainedModel) -> None:
        schema, made = model.schema, moment_text(datetime.fromisoformat(model.made).timestamp())
        needed = [column.name for column in schema.needed]
        self.title.setText(model.title)
        scale = ", which it models on a log scale" if schema.target.scale is Scale.LOG else ""
        self.origin.setText(
            f"Predicts '{shortened(schema.target.name)}'{scale}. Trained on "
            f"'{shortened(model.table_name)}'.\nMade on {made}."
        )
        self.summary.setText(" ".join([model.summary, *(one.text for one in model.findings)]))
        self.scores.show_table(metrics_table("On test rows", model.scores))
        self.scores.setVisible(len(model.scores) > 1)  # The summary gives a lone one.
        self._needs.setText(f"Needs {counted(len(needed), 'column')}")
        self.columns.setText(listed(needed, _MOST_NAMED))
