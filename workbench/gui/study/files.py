"""The files of the next study, each with its class column."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QListView, QPushButton, QVBoxLayout, QWidget

from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.study.definition import MOST_FILES, StudyFile
from workbench.engine.study.files import Peek, peek, set_names, tables_in
from workbench.figures.style import CONTRAST, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import Mode, ask_for_paths
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.sorted_table import Grid, Line, SortedTable, grid_of
from workbench.report.document import Table, number

Found = dict[str, Peek | str]
"""By path: what a file holds, or why it cannot be read."""

_HEADER = ("Data set", "Class column", "Remarks", "Rows", "Columns")
_CLASS = _HEADER.index("Class column")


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
        self._named: dict[str, StudyFile] = {}
        self._reading, self._listing = Latest(jobs), Latest(jobs)
        self.folder_button = QPushButton("Add a folder…")
        self.folder_button.clicked.connect(self.choose_folder)
        self.files_button = QPushButton("Add files…")
        self.files_button.clicked.connect(self.choose_files)
        self.remove_button = QPushButton("Remove")
        self.remove_button.clicked.connect(self._remove)
        self.target = DropDown("Class column of the selected files", 20)
        self._columns = QStringListModel(self)
        self.target.setModel(self._columns)
        choices = self.target.view()
        assert isinstance(choices, QListView)
        choices.setUniformItemSizes(True)
        self.target.textActivated.connect(self._choose_target)
        self.table = SortedTable("Files of the study", wide=_HEADER.index("Remarks"))
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.table.opened.connect(self._offer_columns)
        self.table.cellClicked.connect(
            lambda _, at: self._offer_columns() if at == _CLASS else None
        )
        removing = self.table.addAction("Remove from the study")
        removing.setShortcut(QKeySequence.StandardKey.Delete)
        removing.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        removing.triggered.connect(self._remove)

        bar = QHBoxLayout()
        for button in (self.folder_button, self.files_button, self.remove_button):
            bar.addWidget(button)
        bar.addStretch()
        bar.addWidget(label("Class column"))
        bar.addWidget(self.target)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.addLayout(bar)
        column.addWidget(self.table, 1)
        self._follow_selection()

    @property
    def unread(self) -> int:
        return sum(file.path not in self._found for file in self.files)

    @property
    def unusable(self) -> int:
        return sum(bool(_problem(file, self._found.get(file.path))) for file in self.files)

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
        self._found = {f.path: self._found[f.path] for f in files if f.path in self._found}
        self._read()
        self._show()
        self.changed.emit()

    def read_again(self) -> None:
        """The files that could not be used, which the user may have mended."""
        for file in self.files:
            if _problem(file, self._found.get(file.path)):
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
        files, found = self.files, dict(self._found)

        def show(listed: tuple[dict[str, StudyFile], Grid]) -> None:
            with QSignalBlocker(self.table):
                self._named = listed[0]
                self.table.show_grid(listed[1])
            self._follow_selection()

        self._listing.start(lambda _: _listed(files, found), show)

    def _selected(self) -> list[StudyFile]:
        return [self._named[name] for name in self.table.selected_names()]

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
        chosen = {file.path for file in self._selected()}
        self.set_files([replace(f, target=name) if f.path in chosen else f for f in self.files])

    def _remove(self) -> None:
        if gone := {file.path for file in self._selected()}:
            self.set_files([file for file in self.files if file.path not in gone])


def _listed(files: Sequence[StudyFile], found: Found) -> tuple[dict[str, StudyFile], Grid]:
    named = dict(zip(set_names(files), files, strict=True))
    lines = [_line(name, file, found.get(file.path)) for name, file in named.items()]
    whole = [line.cells for line in lines if len(line.cells) == len(_HEADER)]
    grid = grid_of(Table("Files", _HEADER, whole), lines)
    return named, grid._replace(right=[title in ("Rows", "Columns") for title in _HEADER])


def _line(name: str, file: StudyFile, held: Peek | str | None) -> Line:
    if held is None:
        return Line((name, "Reading…"), MUTED, file.path)
    if isinstance(held, str):
        return Line((name, held), CONTRAST, file.path)
    target, problem = file.target or held.target, _problem(file, held)
    grouped = held.group and not file.target  # The guess was made for the last column.
    remark = f"Rows with the same '{held.group}' are kept together." if grouped else ""
    cells = (name, target, problem or remark, number(held.rows), number(len(held.columns)))
    return Line(cells, CONTRAST if problem else "", file.path)


def _problem(file: StudyFile, held: Peek | str | None) -> str:
    if not isinstance(held, Peek):
        return held or ""
    target = file.target or held.target
    if target not in held.columns:
        return f"There is no column '{target}' any more. Choose another."
    return held.unfit.get(target, "")
