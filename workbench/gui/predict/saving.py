"""Saving a model: choose which, see what its file will hold, and say where."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QPushButton, QWidget

from workbench.engine.projects.files import MODEL
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.predict.model_view import ModelView
from workbench.gui.predict.offers import Offer
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import ask_where_to_keep
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.theme import styled

_HOLDS_ROWS = (
    "This file will hold rows of your data, because the model needs them for new cases. "
    "Share it only with people who may see those rows."
)
_HOLDS_NO_ROWS = (
    "This file will hold no rows of your data: only what was learned from them, with the columns' "
    "names, labels and ranges."
)


class SaveModelDialog(Dialog):
    saved = Signal(Path)

    def __init__(
        self, parent: QWidget, jobs: JobRunner, compiler: Compiler, offers: list[Offer], first: int
    ) -> None:
        super().__init__(parent, "Save model")
        self._jobs = jobs
        self.view, self.notice = ModelView(jobs, compiler), Notice()
        buttons = self.button_box(Button.Cancel)
        self.save_button = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._ask_where)
        card = Card("", scrolling(self.view))
        self.lay_out(
            label(f"Save a model of {offers[0].run.name}", "lead", wrap=True),
            (card, 1),
            self.notice,
            buttons,
        )
        for button in self.findChildren(QPushButton):  # Save starts disabled, and would lose Enter.
            button.setAutoDefault(False)
        styled(self.save_button, "primary").setDefault(True)
        self.resize(540, 600 if len(offers) > 2 else 420)
        self.view.changed.connect(self._show_model)
        self.finished.connect(self.view.stop)
        self.view.offer(offers, first)

    def _show_model(self) -> None:
        model = self.view.model
        self._allow_saving()
        if not self.view.part.hasFocus():
            self.save_button.setFocus()
        if model and model.holds_rows:
            self.notice.say(_HOLDS_ROWS, "warning")
        else:
            self.notice.say(_HOLDS_NO_ROWS if model else "")

    def _ask_where(self) -> None:
        if model := self.view.model:
            ask_where_to_keep(self, MODEL.noun, model.table_name, MODEL.suffix, self._save)

    def _save(self, path: Path) -> None:
        """The dialog stays until the file is whole, so that another place can be tried."""
        assert self.view.model
        allow(self.save_button, False, "It is being saved.")
        job = self._jobs.start(
            partial(MODEL.save, self.view.model, path),
            title=f"Saving {path.name}",
            saving=True,
            on_result=lambda _: self._finish(path),
            on_error=lambda error: self.notice.say(str(error), "error"),
        )
        job.ended.connect(self._allow_saving)
        self.rejected.connect(job.stop)

    def _allow_saving(self) -> None:
        allow(self.save_button, self.view.model, "The model is not fitted yet.")

    def _finish(self, path: Path) -> None:
        self.saved.emit(path)
        self.accept()
