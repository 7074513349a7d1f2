"""One dialog for every kind of step. It tries the step as you type, and says what would happen."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from workbench.engine.data.recipe.step import Step
from workbench.engine.data.table import Table
from workbench.engine.runtime.errors import UserError
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.editors import Editor
from workbench.gui.data.step_forms import Scene, Trial, form_of, try_step
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label

_PREVIEW_HEIGHT = 130


class StepDialog(Dialog):
    chosen = Signal(object)
    """The finished step, which is known to fit."""

    def __init__(self, parent: QWidget, step: Step, table: Table, jobs: JobRunner) -> None:
        """`table` is the one that the step will meet."""
        super().__init__(parent, step.title)
        self._table, self._jobs, self._trial = table, jobs, Latest(jobs)
        self._parts = form_of(step)
        self.form = Form(step, explained=True)
        self.form.changed.connect(self._try)
        self.editor: Editor | None = None
        self.outcome = Notice()
        self.preview = Grid(jobs) if self._parts.previews else None
        self.buttons = self.button_box(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)

        column = self.lay_out(label(step.title, "lead"), stacked(self.outcome, self.buttons))
        if (name := getattr(step, "column", None)) and not self._parts.fixed_column:
            self.column_choice = NameChoice("Column")
            self.column_choice.offer(list({c.name: 0 for c in table.columns} | {name: 0}), name)
            self.column_choice.textActivated.connect(self._choose_column)
            column.addLayout(side_by_side(label("Column"), (self.column_choice, 1)))
        self._editor_place = stacked()
        fill(column, (self._editor_place, 1), self.form)
        if self.preview:
            self.preview.view.setAccessibleName("Preview")
            self.preview.view.setFixedHeight(_PREVIEW_HEIGHT)
            column.addWidget(self.preview.view)
        self._build_editor()
        self.form.show_only(step.uses)
        self.open_at_width(560 if self.preview else 460)
        if self.editor and self.editor.focusProxy():
            self.editor.setFocus()
        elif typed := self.form.findChild(QLineEdit):
            typed.setFocus()
            typed.selectAll()
        self._try()

    def accept(self) -> None:
        self.form.commit()
        self._try(finishing=True)

    def done(self, result: int) -> None:
        self.form.blockSignals(True)  # A field that loses the keyboard would start another trial.
        self._trial.stop()
        self._show_preview(None)
        self._drop_editor()
        super().done(result)

    def _choose_column(self, name: str) -> None:
        step = self.form.settings
        # Cuts and labels make no sense in another column, unless this one is absent or renamed.
        others = {column.name for column in self._table.columns} - {name}
        if self.editor and getattr(step, "column", "") in others:
            step = step.changed(**{self._parts.field: ()})
        self.form.settings = step.changed(column=name)
        self._build_editor()
        self._try()

    def _drop_editor(self) -> None:
        if self.editor:
            self.editor.stop()
            self.editor.hide()
            self.editor.deleteLater()
        self.editor = None

    def _build_editor(self) -> None:
        self._drop_editor()
        step, make = self.form.settings, self._parts.editor
        if make:
            name = getattr(step, "column", None)
            column = next((c for c in self._table.columns if c.name == name), None)
            self.editor = make(step, Scene(self._table, column, self._jobs))
            self.editor.edited.connect(partial(self._set, self._parts.field))
            self._editor_place.addWidget(self.editor)
            self.editor.offer_first_value()

    def _set(self, field: str, value: object) -> None:
        self.form.settings = self.form.settings.changed(**{field: value})
        self._try()

    def _show_preview(self, table: Table | None) -> None:
        if self.preview:
            self.preview.show_table(table)

    def _try(self, *, finishing: bool = False) -> None:
        step, table = self.form.settings, self._table
        self.form.show_only(step.uses)

        def fits(trial: Trial) -> None:
            self._show_preview(trial.preview)
            self.outcome.say(trial.outcome, "info")
            if finishing:
                self.chosen.emit(trial.step)
                self.done(QDialog.DialogCode.Accepted)

        def fails(error: UserError) -> None:
            self._show_preview(None)
            # Until OK is pressed, an unfinished step is no error.
            self.outcome.say(str(error), "error" if finishing else "info")

        self._trial.start(lambda _: try_step(step, table), fits, fails)
