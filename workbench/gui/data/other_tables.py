"""The dialogs of the steps that take another sheet or file: Join and Append."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.data.recipe.append import Append, suggested_role
from workbench.engine.data.recipe.join import Join, suggested_join
from workbench.engine.data.recipe.keys import with_keys
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Edit, Reshape
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import DropDown, NameChoice
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import Mode, ask_for_paths, ask_which_to_open
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.layouts import Part, side_by_side
from workbench.gui.widgets.messages import Notice, label

_WIDTH = 520
_MOST_NOTES = 4
_OF_ONE_FILE = ("sheet", "last_row")


class _OtherTableDialog(Dialog):
    """It tries the step after each change, and says what would happen."""

    chosen = Signal(object)
    """The finished step, which is known to fit."""

    def __init__(
        self, parent: QWidget, title: str, table: Table, around: Sequence[Edit], jobs: JobRunner
    ) -> None:
        """`table` is as the earlier steps leave it."""
        super().__init__(parent, title)
        self._table, self._around = table, around
        self._reading, self._trial = Latest(jobs, "Opening the other table"), Latest(jobs)
        self.outcome = Notice()
        self.buttons = self.button_box(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)

    def accept(self) -> None:
        if not self._reading.running:
            self._try(finishing=True)

    def done(self, result: int) -> None:
        super().done(result)  # First, since a field that loses the keyboard starts another trial.
        self._reading.stop()
        self._trial.stop()

    def _step(self) -> Reshape | None:
        """None until a table has been chosen."""
        raise NotImplementedError

    def _arrange(self, purpose: str, *parts: Part) -> None:
        heading = label(self.windowTitle(), "lead"), label(purpose, "muted", wrap=True)
        self.lay_out(*heading, *parts, self.outcome, None, self.buttons)
        self.buttons.button(Button.Ok).setDefault(True)
        self.open_at_width(_WIDTH)

    def _refuse(self, error: UserError) -> None:
        self.outcome.say(getattr(error, "cause", str(error)), "error")

    def _try(self, *, finishing: bool = False) -> None:
        if (step := self._step()) is None:
            self.outcome.say("Choose a file first.", "error" if finishing else "info")
            return
        table, around = self._table, self._around

        def fits(reshaped: Table) -> None:
            *details, summary = reshaped.notes[len(table.notes) :]
            if (more := len(details) - _MOST_NOTES) > 0:
                details[_MOST_NOTES:] = [f"The Notes tab will have {counted(more, 'more note')}."]
            self.outcome.say("\n".join([summary, *details]))
            if finishing:
                self.chosen.emit(step)
                self.done(QDialog.DialogCode.Accepted)

        self._trial.start(lambda _: step.apply_after(table, around), fits, self._refuse)


class JoinDialog(_OtherTableDialog):
    def __init__(
        self, parent: QWidget, step: Join, table: Table, around: Sequence[Edit], jobs: JobRunner
    ) -> None:
        super().__init__(parent, step.title, table, around, jobs)
        self._join: Join | None = None
        self._enabled = step.enabled
        sheets = table.origin.other_sheets if table.origin else ()
        self._offered = [OtherTable("", {"sheet": sheet}) for sheet in sheets]
        self.source = DropDown("Other table", 20)
        self.column = NameChoice("Key in this table")
        self.other_column = NameChoice("Key in the other table")
        self.source.activated.connect(lambda place: self._open(self._offered[place]))
        rows, choose = QFormLayout(), push_button("Choose a file…", self._choose_file)
        rows.addRow(label("Other table"), side_by_side((self.source, 1), choose))
        for choice in (self.column, self.other_column):
            rows.addRow(label(choice.accessibleName()), choice)
            choice.activated.connect(lambda: self._try())
        self._arrange(
            "Each row gets the columns of the other table's row that has the same key, such as "
            "the name of a sample.",
            rows,
        )
        self._show(None, table)
        if step.other != OtherTable():
            self._open(step.other, step)
        elif self._offered:
            self._open(self._offered[0])

    def _step(self) -> Join | None:
        keys = {"column": self.column, "other_column": self.other_column}
        names = {field: choice.currentText() for field, choice in keys.items()}
        return self._join and self._join.changed(enabled=self._enabled, **names)

    def _choose_file(self) -> None:
        def take(path: Path) -> None:
            self._open(OtherTable.at(path, self._table, {}))

        ask_which_to_open(self, "Choose the table to join", FILE_FILTER, take)

    def _open(self, other: OtherTable, before: Join | None = None) -> None:
        table, around = self._table, self._around

        def read(progress: Progress) -> tuple[Join, Table]:
            if other == OtherTable():
                raise UserError("That is the open table itself. Choose another sheet or file.")
            held = other if other.table else other.held(table, None, progress)
            keys = with_keys(table, around)
            names = [{column.name for column in t.columns} for t in (keys, held.contents(table))]
            if before and before.column in names[0] and before.other_column in names[1]:
                return before.changed(other=held), keys
            return suggested_join(keys, held), keys

        def fail(error: UserError) -> None:
            self._show(None, table)
            self._refuse(error)

        self._reading.start(read, lambda found: self._show(*found), fail)

    def _show(self, join: Join | None, keys: Table) -> None:
        self._join, place = join, 0
        if join:
            contents = join.other.contents(self._table)
            for choice, table, name in (
                (self.column, keys, join.column),
                (self.other_column, contents, join.other_column),
            ):
                choice.offer([column.name for column in table.columns], name)
            place = self._offer(join.other, contents)
        self.source.fill(enumerate(map(_words_for, self._offered)), place)
        allow(self.source, self._offered, "Choose a file first.")
        for choice in (self.column, self.other_column):
            allow(choice, join, "Choose a file first.")
        self._try()

    def _offer(self, other: OtherTable, contents: Table) -> int:
        """Lists this table and its file's other sheets, and returns its place in the list."""
        sheets = contents.origin.other_sheets if contents.origin and other.file else ()
        beside = [replace(other, options={"sheet": sheet}, table=None) for sheet in sheets]
        offered = {_words_for(one): one for one in (*self._offered, *beside, other)}
        self._offered = list(offered.values())
        return self._offered.index(other)


def _words_for(other: OtherTable) -> str:
    if not other.file:
        return f"Sheet '{other.sheet}'"
    return f"{other.file}, sheet '{other.sheet}'" if other.sheet else other.file


class AppendDialog(_OtherTableDialog):
    def __init__(
        self, parent: QWidget, step: Append, table: Table, around: Sequence[Edit], jobs: JobRunner
    ) -> None:
        super().__init__(parent, step.title, table, around, jobs)
        self.form = Form(step, explained=True)
        self.form.changed.connect(self._try)
        self.files = label("", wrap=True)
        self.files.setMinimumWidth(1)
        self._arrange(
            "The rows of files with the same columns go under those of this table.",
            side_by_side((self.files, 1), push_button("Choose files…", self._choose_files)),
            self.form,
        )
        self._show(step)

    def accept(self) -> None:
        self.form.commit()
        super().accept()

    def _step(self) -> Append | None:
        step: Append = self.form.settings
        return step if step.others else None

    def _choose_files(self) -> None:
        title = "Choose the files to append"
        ask_for_paths(self, title, FILE_FILTER, Mode.ExistingFiles, self._open)

    def _open(self, paths: list[Path]) -> None:
        table, around = self._table, self._around
        options = {
            name: value for name, value in table.read_options.items() if name not in _OF_ONE_FILE
        }
        others = (OtherTable.at(path, table, options) for path in sorted(paths))
        # Those who select a whole folder's files select the open one too.
        step = self.form.settings.changed(others=tuple(other for other in others if other.file))

        def read(progress: Progress) -> Append:
            held: Append = step.holding_tables(table, around, progress)
            return held.changed(role=suggested_role(table))

        self._reading.start(read, self._show, self._refuse)

    def _show(self, step: Append) -> None:
        self.form.set_settings(step)
        titles = [other.title for other in step.others]
        chosen = f"{counted(len(titles), 'file')}: {listed(titles)}"
        self.files.setText(chosen if titles else "No file is chosen yet.")
        self._try()
