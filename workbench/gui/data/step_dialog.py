"""One dialog for every kind of step. It tries the step as you type, and says what would happen."""

from dataclasses import fields
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QVBoxLayout, QWidget

from workbench.engine.data.recipe.columns import BinColumn
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.learned import Discretise
from workbench.engine.data.recipe.rows import FilterByLabel
from workbench.engine.data.recipe.step import Edit, Step
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted
from workbench.engine.runtime.errors import UserError
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.editors import Cuts, Editor, Renames, Ticks
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Level, Notice, label
from workbench.gui.widgets.tab_order import move_focus


class StepDialog(Dialog):
    chosen = Signal(object)
    """The finished step, which is known to fit."""

    def __init__(self, parent: QWidget, step: Step, table: Table, jobs: JobRunner) -> None:
        """`table` is the one that the step will meet."""
        super().__init__(parent, step.title)
        self._table, self._jobs, self._trial = table, jobs, Latest(jobs)
        self._fields = {field.name for field in fields(step)}
        self.form = Form(step, explained=True)
        self.form.changed.connect(self._try)
        self.editor: Editor | None = None
        self.outcome = Notice()
        self.buttons = self.button_box(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)

        column = self.lay_out()
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        column.addWidget(label(step.title, "lead"))
        if name := getattr(step, "column", None):
            self.column_choice = NameChoice("Column")
            self.column_choice.offer(list({c.name: 0 for c in table.columns} | {name: 0}), name)
            self.column_choice.textActivated.connect(self._choose_column)
            column.addLayout(side_by_side(label("Column"), (self.column_choice, 1)))
        self._editor_place = stacked()
        fill(column, (self._editor_place, 1), self.form, self.outcome, self.buttons)
        self._build_editor()
        self.setMinimumWidth(460)
        self.resize(460, self.heightForWidth(460))
        if typed := self.form.findChild(QLineEdit):
            typed.setFocus()
            typed.selectAll()
        self._try()

    def accept(self) -> None:
        self.form.commit()
        self._try(finishing=True)

    def done(self, result: int) -> None:
        self._trial.stop()
        self._drop_editor()
        super().done(result)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def _choose_column(self, name: str) -> None:
        step = self.form.settings
        # Cuts and labels make no sense in another column, unless this one is absent or renamed.
        if getattr(step, "column", "") in {c.name for c in self._table.columns} - {name}:
            step = step.changed(**dict.fromkeys(self._fields & {"labels", "renames", "cuts"}, ()))
        self.form.settings = step.changed(column=name)
        self._build_editor()
        self._try()

    def _drop_editor(self) -> None:
        if isinstance(self.editor, Cuts):
            self.editor.suggesting.stop()
        if self.editor:
            self.editor.hide()
            self.editor.deleteLater()
        self.editor = None

    def _build_editor(self) -> None:
        self._drop_editor()
        step, columns = self.form.settings, {c.name: c for c in self._table.columns}
        column = columns.get(getattr(step, "column", ""))
        labels = column.labels if column else ()
        if isinstance(step, BinColumn):
            field, self.editor = "cuts", Cuts(column, step.cuts, self._jobs)
        elif isinstance(step, RenameLabels):
            field, self.editor = "renames", Renames(labels, step.renames)
        elif isinstance(step, FilterByLabel):
            field, self.editor = "labels", Ticks("Match", labels, step.labels)
        elif named := self._fields & {"columns", "ignoring"}:
            field = named.pop()
            self.editor = Ticks(field.capitalize(), list(columns), getattr(step, field))
        else:
            return
        self.editor.edited.connect(partial(self._set, field))
        self._editor_place.addWidget(self.editor)

    def _set(self, field: str, value: object) -> None:
        self.form.settings = self.form.settings.changed(**{field: value})
        self._try()

    def _say(self, text: str, level: Level) -> None:
        self.outcome.say(text, level)
        self.setMinimumHeight(self.heightForWidth(self.width()))

    def _try(self, *, finishing: bool = False) -> None:
        step, table = self.form.settings, self._table
        if isinstance(step, Discretise):
            by_hand = step.method != "fayyad-irani"
            allow(self.form.editors["bins"], by_hand, "This method finds the number by itself.")

        def fits(outcome: str) -> None:
            self._say(outcome, "info")
            if finishing:
                self.chosen.emit(step)
                self.done(QDialog.DialogCode.Accepted)

        # Until OK is pressed, an unfinished step is no error.
        self._trial.start(
            lambda _: _outcome(step, table),
            fits,
            lambda error: self._say(str(error), "error" if finishing else "info"),
        )


def _outcome(step: Step, table: Table) -> str:
    if not isinstance(step, Edit):
        return "Runs fit this step on the training rows of each fold, so it cannot leak."
    for field, request in (
        ("columns", "Tick at least one column."),
        ("labels", "Tick at least one label."),
        ("renames", "Give at least one label a new name."),
        ("value", "Type a value to compare with."),
    ):
        if not getattr(step, field, True):
            raise UserError(request)
    edited = step.apply(table)
    if isinstance(step, BinColumn):
        binned = edited.column(step.column)
        sizes = zip(binned.labels, label_counts(binned), strict=True)
        return "\n".join(f"{name}: {counted(int(size), 'row')}" for name, size in sizes)
    if isinstance(step, RenameLabels):
        return f"That leaves {counted(len(edited.column(step.column).labels), 'label')}."
    if step.drops_rows:
        return f"That leaves {edited.rows:,} of {counted(table.rows, 'row')}."
    return f"{step.describe()}."
