"""The files of the next study, each with its target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListView, QWidget

from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.data.task import Task
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.study.definition import MOST_FILES, StudyFile
from workbench.engine.study.files import Peek, peek, set_names, tables_in
from workbench.engine.study.targets import other_kind_problem, settled_task
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import Mode, ask_for_paths, note_inputs
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Name, Row, Table, number

Found = dict[str, Peek | str]
"""By path: what a file holds, or why it cannot be read."""

_HEADER = ("Data set", "Target", "Remarks", "Rows", "Columns")
_TARGET, _REMARKS = 1, 2
_WAYS: dict[str, tuple[str, Task | None, bool]] = {
    "classes": ("Classes", Task.CLASSIFICATION, False),
    "number": ("A number", Task.REGRESSION, False),
    "log": ("A number, on a log scale", Task.REGRESSION, True),
}
"""The ways to predict a target: the title, the task, and whether it is on a log scale."""


class FilesView(QWidget):
    changed = Signal()
    """`files` is another."""
    checked = Signal()
    """More of the files have been read."""
    refused = Signal(str)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.files: tuple[StudyFile, ...] = ()
        self._jobs = jobs
        self._found: Found = {}
        self._reading, self._listing = Latest(jobs), Latest(jobs)
        self.folder_button = push_button("Add a folder…", self.choose_folder)
        self.files_button = push_button("Add files…", self.choose_files)
        self.remove_button = push_button("Remove", self._remove)
        self.target = DropDown("Target of the selected files", 14)
        self._columns = QStringListModel(self)
        self.target.setModel(self._columns)
        choices = self.target.view()
        assert isinstance(choices, QListView)
        choices.setUniformItemSizes(True)
        self.target.textActivated.connect(self._choose_target)
        self.way = DropDown("How to predict the target of the selected files", 20)
        self.way.fill((key, title) for key, (title, *_) in _WAYS.items())
        self.way.activated.connect(self._choose_way)
        self.table = ResultTable(wide=_REMARKS)
        self.table.show_table(_listed((), {}, None))
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.table.opened.connect(self._offer_columns)
        self.table.cellClicked.connect(
            lambda _, at: self._offer_columns() if at == _TARGET else None
        )
        removing = self.table.addAction("Remove from the study")
        removing.setShortcut(QKeySequence.StandardKey.Delete)
        removing.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        removing.triggered.connect(self._remove)

        buttons = self.folder_button, self.files_button, self.remove_button
        targets = side_by_side(label("Target"), self.target, label("Predict"), self.way)
        bar = Flow(side_by_side(*buttons), targets, apart=True)
        stacked(bar, self.table, on=self, margins=(0, 8, 0, 0))
        self._follow_selection()

    @property
    def unread(self) -> int:
        return sum(file.path not in self._found for file in self.files)

    @property
    def unusable(self) -> int:
        task = self.task
        return sum(bool(_problem(file, self._found.get(file.path), task)) for file in self.files)

    @property
    def task(self) -> Task | None:
        """That of most files. None if there are none, or if too few have been read to tell."""
        read = [(f, held) for f in self.files if isinstance(held := self._found.get(f.path), Peek)]
        tasks = [task for file, held in read if (task := held.task_for(file))]
        return settled_task(tasks, self.unread) if self.files else None

    def choose_folder(self) -> None:
        ask_for_paths(self.window(), "Add every table in a folder", "", Mode.Directory, self.add)

    def choose_files(self) -> None:
        ask_for_paths(self.window(), "Add files", FILE_FILTER, Mode.ExistingFiles, self.add)

    def add(self, paths: Sequence[Path]) -> None:
        self._jobs.start(
            lambda _: [str(path.resolve()) for path in tables_in(paths)],
            title="Listing the files",
            on_result=self._add_listed,
            on_error=lambda error: self.refused.emit(str(error)),
        )

    def set_files(self, files: Sequence[StudyFile]) -> None:
        self.files = tuple(files)
        note_inputs(*(file.path for file in files))
        self._found = {f.path: self._found[f.path] for f in files if f.path in self._found}
        self._read()
        self._show()
        self.changed.emit()

    def read_again(self) -> None:
        """The files that could not be used, which the user may have mended."""
        task = self.task
        for file in self.files:
            if _problem(file, self._found.get(file.path), task):
                del self._found[file.path]
        self._read()

    def _add_listed(self, paths: list[str]) -> None:
        known = {file.path for file in self.files}
        files = [*self.files, *(StudyFile(path) for path in paths if path not in known)]
        if len(files) > MOST_FILES:
            self.refused.emit(
                f"A study can have {MOST_FILES:,} files, and these would make {len(files):,}. "
                "Choose fewer."
            )
            return
        for path in paths:  # One that is added again may have changed.
            self._found.pop(path, None)
        self.set_files(files)

    def _read(self) -> None:
        self._reading.stop()
        unread = [file for file in self.files if file.path not in self._found]

        def work(progress: Progress) -> Found:
            found: Found = {}
            for file in unread:
                try:
                    found[file.path] = peek(file, progress.silent())
                except UserError as error:
                    found[file.path] = str(error)
                progress.report(len(found) / len(unread), "", dict(found))
            return found

        def take_so_far(update: Update) -> None:
            if isinstance(update.partial, dict) and not self._listing.running:
                self._take(update.partial)

        if unread:
            self._reading.start(work, self._take, on_update=take_so_far)

    def _take(self, found: Found) -> None:
        self._found |= found
        self._show()
        self.checked.emit()

    def _show(self) -> None:
        files, found, task = self.files, dict(self._found), self.task

        def show(listed: Table) -> None:
            with QSignalBlocker(self.table):
                self.table.show_table(listed)
            self._follow_selection()

        self._listing.start(lambda _: _listed(files, found, task), show)

    def _selected(self) -> list[StudyFile]:
        chosen = set(self.table.selected_keys())
        return [file for file in self.files if file.path in chosen]

    def _follow_selection(self) -> None:
        selected = self._selected()
        read = [(f, held) for f in selected if isinstance(held := self._found.get(f.path), Peek)]
        names = list(read[0][1].columns) if read else []
        for _, held in read[1:]:
            own = set(held.columns)
            names = [name for name in names if name in own]
        allow(self.remove_button, selected, "Select the files to remove first.")
        lack = "These files share no column." if read else "Select a file that has been read first."
        allow(self.target, names, lack)
        allow(self.way, read, "Select a file that has been read first.")
        if not self.way.view().isVisible():
            ways = {(held.task_for(file), file.log_scale) for file, held in read}
            shared = (at for at, way in enumerate(_WAYS.values()) if ways == {way[1:]})
            self.way.setCurrentIndex(next(shared, -1))
        if not self.target.view().isVisible():
            targets = {file.target or held.target for file, held in read}
            self._columns.setStringList(names)
            self.target.setCurrentIndex(
                next((at for at, name in enumerate(names) if targets == {name}), -1)
            )

    def _offer_columns(self) -> None:
        if self.target.isEnabled():
            self.target.showPopup()

    def _choose_target(self, name: str) -> None:
        self._change_selected(target=name, task=None, log_scale=False)

    def _choose_way(self) -> None:
        _, task, log_scale = _WAYS[self.way.currentData()]
        self._change_selected(task=task, log_scale=log_scale)

    def _change_selected(self, **choices: Any) -> None:
        chosen = {file.path for file in self._selected()}
        self.set_files([replace(f, **choices) if f.path in chosen else f for f in self.files])

    def _remove(self) -> None:
        if gone := {file.path for file in self._selected()}:
            self.set_files([file for file in self.files if file.path not in gone])


def _listed(files: Sequence[StudyFile], found: Found, task: Task | None) -> Table:
    named = zip(set_names(files), files, strict=True)
    rows = [
        _row(Name(name, file.path, file.path), file, found.get(file.path), task)
        for name, file in named
    ]
    return Table("Files of the study", _HEADER, rows)


def _row(name: Name, file: StudyFile, held: Peek | str | None, task: Task | None) -> Row:
    if held is None:
        return name._replace(tone="muted"), "Reading…"
    if problem := _problem(file, held, task):
        name = name._replace(tone="failed")
    if isinstance(held, str):
        return name, held
    sizes = number(held.rows), number(len(held.columns))
    return name, file.target or held.target, problem or " ".join(_remarks(file, held)), *sizes


def _remarks(file: StudyFile, held: Peek) -> Iterator[str]:
    if held.task_for(file) is Task.REGRESSION:
        yield f"It is predicted as a number{', on a log scale' if file.log_scale else ''}."
    if held.group and not file.target:  # The guess was made for the last column.
        yield f"Rows with the same '{held.group}' are kept together."


def _problem(file: StudyFile, held: Peek | str | None, task: Task | None) -> str:
    if not isinstance(held, Peek):
        return held or ""
    target = file.target or held.target
    if target not in held.columns:
        return f"There is no column '{target}' any more. Choose another."
    own = held.task_for(file)
    return other_kind_problem(target, own, task or own) if own else held.unfit[target]
