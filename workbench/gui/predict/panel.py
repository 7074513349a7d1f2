"""The Predict tab: a model on the left; a file or one typed case on the right."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from workbench.engine.evaluation.result import Identity
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.predict.case import CaseView
from workbench.gui.predict.file_view import FileView
from workbench.gui.predict.model_view import ModelView
from workbench.gui.predict.offers import offers_of, place_of
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.file_dialogs import ask_which_to_open
from workbench.gui.widgets.layouts import fill, side_by_side
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import GAP, MARGIN, SETTINGS_WIDTH
from workbench.report.views.runs import Run, run_title

_FILTER = f"Models (*{MODEL.suffix})"
_NO_MODEL = (
    "There is no model yet. Finish a run on the Stack or Prune tab, or open a model that was "
    "saved earlier."
)


class PredictPanel(QWidget):
    model_opened = Signal(Path)
    report_changed = Signal()
    """An explained case was added to a run's report, or removed."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self._compiler = compiler
        self._opening = Latest(jobs, "Opening the model")
        self._runs: list[Run] = []
        self._files: dict[Path, TrainedModel] = {}
        self._chosen: float | Path | None = None
        """A saved model's file, or a run's time, which outlasts its renaming and its what-ifs."""
        self._starts: dict[float, Identity] = {}
        """By a run's time, the model that was last looked at in its panel."""

        self.source = NameChoice("Run or saved model")
        self.source.activated.connect(self._follow_choice)
        self.open_button = QPushButton("Open a saved model…")
        self.open_button.clicked.connect(
            lambda: ask_which_to_open(self, "Open a model", _FILTER, self.open_model)
        )
        self.hint = label(_NO_MODEL, "muted", wrap=True)
        self.view = ModelView(jobs, compiler)
        self.view.changed.connect(self._pass_model_on)
        self.file, self.case = FileView(jobs), CaseView(jobs)
        for view in (self.file, self.case):
            view.why.report_changed.connect(self.report_changed)
        self.tabs = QTabWidget()
        self.tabs.setStyleSheet(f"QTabWidget::pane {{ border: none; padding-top: {GAP}px; }}")
        self.tabs.addTab(self.file, "A file")
        self.tabs.addTab(self.case, "One case")
        self.tabs.currentChanged.connect(self._pass_model_on)

        card = Card("Model")
        card.setFixedWidth(SETTINGS_WIDTH)
        fill(card.body, self.source, self.hint, (scrolling(self.view), 1), self.open_button)
        side_by_side(
            card, (self.tabs, 1), on=self, margins=(MARGIN, MARGIN, MARGIN, 0), spacing=GAP
        )

    @property
    def current_run(self) -> Run | None:
        return self.view.offers[0].run if self.view.offers else None

    def set_runs(self, runs: list[Run]) -> None:
        self._runs = sorted(runs, key=lambda run: -run.time)
        self._refresh()

    def choose(self, chosen: float | Path | None) -> None:
        """Chooses the run that ended at that time. With None, it is always the newest run."""
        self._chosen = chosen
        self._refresh()

    def start_from(self, run: Run, identity: Identity) -> None:
        """Makes that entrant the first to be offered of this run, if it can be kept."""
        self._starts = {run.time: identity}
        place = place_of(identity, self.view.offers)
        if run is self.current_run and place != self.view.part.currentIndex():
            self.view.show_model(None)  # It is offered anew when this panel is next shown.

    def open_model(self, path: Path) -> None:
        def load(progress: Progress) -> TrainedModel:
            self._compiler.wait(progress)  # Loading tries the model out.
            return MODEL.load(path, progress)

        def take(model: TrainedModel) -> None:
            self._files[path] = model
            self.choose(path)
            self.model_opened.emit(path)

        self._opening.start(load, take)

    def open_file(self, path: Path) -> None:
        self.tabs.setCurrentWidget(self.file)
        self.file.importer.open_file(path)

    def paste(self) -> None:
        self.tabs.setCurrentWidget(self.file)
        self.file.importer.paste()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _keys(self) -> list[float | Path]:
        return [*(run.time for run in self._runs), *self._files]

    def _follow_choice(self, index: int) -> None:
        self.choose(self._keys()[index])

    def _refresh(self) -> None:
        """Does nothing while the panel is hidden, because a stack's model takes a fit."""
        if not self.isVisible():
            return
        keys = self._keys()
        self.source.setVisible(bool(keys))
        self.hint.setVisible(not keys)
        if not keys:
            self.view.show_model(None)
            return
        at = keys.index(self._chosen) if self._chosen in keys else 0
        titles = [*map(run_title, self._runs), *(path.name for path in self._files)]
        self.source.offer(titles, titles[at])
        self.source.setCurrentIndex(at)  # Titles can repeat.
        if isinstance(key := keys[at], Path):
            self.view.show_model(self._files[key])
        else:
            offers = offers_of(self._runs[at])
            self.view.offer(offers, place_of(self._starts.get(key), offers))

    def _pass_model_on(self) -> None:
        run = self.current_run
        self.file.why.result = self.case.why.result = run.result if run else None
        (self.case if self.tabs.currentIndex() else self.file).set_model(self.view.model)
