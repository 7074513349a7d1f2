"""The main window: its menus, the welcome page, and the way from there to the panels."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QUndoGroup,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from workbench.engine.data.examples import EXAMPLES, Example
from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.errors import UserError
from workbench.engine.progress import Progress
from workbench.gui.compiler import Compiler
from workbench.gui.data.file_dialogs import ask_which_to_open
from workbench.gui.help import LogDialog, show_about
from workbench.gui.jobs import JobRunner
from workbench.gui.messages import caption, show_error
from workbench.gui.recent import forget_files, recent_files, remember_file
from workbench.gui.status import JobStatus
from workbench.gui.welcome import WelcomePage

if TYPE_CHECKING:
    from workbench.gui.panels import Panels

TITLE = "Ensemble Workbench"
Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.jobs = jobs
        self.compiler = Compiler(jobs)
        self.panels: Panels | None = None
        self._waiting: list[Callable[[Panels], object]] = []
        self._complaints: set[str] = set()

        self.welcome = WelcomePage()
        self.welcome.open_button.clicked.connect(self.choose_file)
        self.welcome.paste_button.clicked.connect(self.paste)
        self.welcome.file_chosen.connect(self.open_file)
        self.welcome.example_chosen.connect(self.open_example)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.job_status = JobStatus(jobs)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.job_status)
        self._build_menus()
        self._show_recent()

        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        self.resize(QSize(1366, 820).boundedTo(self.screen().availableSize()))
        jobs.failed.connect(self.complain)
        jobs.start(
            _import_panels, title="", on_result=self._build_panels, on_error=self._cannot_load
        )

    def when_loaded(self, act: Callable[["Panels"], object]) -> None:
        if self.panels:
            act(self.panels)
        else:
            self._waiting.append(act)

    def choose_file(self) -> None:
        kinds = dict.fromkeys(FILE_FILTER.split(";;"), "")
        ask_which_to_open(self, "Open a data file", kinds, self.open_file)

    def open_file(self, path: Path) -> None:
        self._request(lambda panels: panels.importer.open_file(path))

    def open_example(self, example: Example) -> None:
        self._request(lambda panels: panels.open_example(example))

    def paste(self) -> None:
        self._request(lambda panels: panels.paste())

    def complain(self, message: str) -> None:
        # An error in painting comes again and again, and must not bury the window in boxes.
        if message not in self._complaints:
            self._complaints.add(message)
            show_error(self, message).finished.connect(lambda: self._complaints.remove(message))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        files = _local_files(event.mimeData())
        if len(files) == 1:
            self.open_file(files[0])
        else:
            self.complain("One file can be open at a time. Drop just one.")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.jobs.stop_all()
        super().closeEvent(event)

    def _request(self, act: Callable[["Panels"], object]) -> None:
        """Asked before the engine has loaded, it is done afterwards, and only the last one is."""
        self._requested = act
        if not self.panels:
            self.statusBar().showMessage("Starting…")
        self.when_loaded(lambda panels: act(panels) if act is self._requested else None)

    def _build_panels(self, _: None) -> None:
        from workbench.gui.panels import Panels

        panels = Panels(self.jobs, self.compiler)
        panels.opened.connect(self._show_panels)
        panels.built.connect(lambda: self._take_panels(panels))
        self._pages.addWidget(panels)

    def _take_panels(self, panels: "Panels") -> None:
        self.panels = panels
        self._undo.addStack(panels.workspace.undo_stack)
        self._undo.setActiveStack(panels.workspace.undo_stack)
        self.statusBar().clearMessage()
        while self._waiting:
            self._waiting.pop(0)(panels)

    def _cannot_load(self, _: UserError) -> None:
        self.complain(
            "Part of the program could not be loaded. Install it again; "
            "Help > Show Log has the details."
        )

    def _show_panels(self, name: str, path: Path | None, imported: bool) -> None:
        self._pages.setCurrentIndex(1)
        # Qt takes [*] in a title as a place for its "modified" mark, unless it is doubled.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – {TITLE}")
        for action in self._table_actions:
            action.setEnabled(True)
        self._import_options.setEnabled(imported)
        if path:
            remember_file(path)
            self._show_recent()

    def _show_recent(self) -> None:
        files = recent_files()
        self.welcome.show_recent(files)
        self._recent_menu.clear()
        self._recent_menu.setEnabled(bool(files))
        for file in files:
            _add(self._recent_menu, caption(str(file)), partial(self.open_file, file))
        self._recent_menu.addSeparator()
        _add(self._recent_menu, "Clear This List", self._forget_recent)

    def _forget_recent(self) -> None:
        forget_files()
        self._show_recent()

    def _build_menus(self) -> None:
        self._table_actions: list[QAction] = []

        def add_for_table(
            menu: QMenu, text: str, act: Callable[["Panels"], object], keys: Key | str
        ) -> QAction:
            action = _add(menu, text, partial(self.when_loaded, act), keys)
            action.setEnabled(False)
            self._table_actions.append(action)
            return action

        file = self.menuBar().addMenu("&File")
        _add(file, "&Open…", self.choose_file, Key.Open)
        self._recent_menu = file.addMenu("Open &Recent")
        examples = file.addMenu("Open &Example")
        for example in EXAMPLES:
            _add(examples, example.name, partial(self.open_example, example))
        self._import_options = add_for_table(
            file, "&Import Options…", lambda panels: panels.importer.reopen_with_options(), "Ctrl+I"
        )
        file.addSeparator()
        add_for_table(file, "&Save Data As…", lambda panels: panels.data.save_as(), Key.Save)
        file.addSeparator()
        _add(file, "&Quit", self.close, "Ctrl+Q")

        edit = self.menuBar().addMenu("&Edit")
        self._undo = history = QUndoGroup(self)
        undo = _add(edit, "&Undo", history.undo, Key.Undo)
        redo = _add(edit, "&Redo", history.redo, Key.Redo)
        for action, possible, words in (
            (undo, history.canUndoChanged, history.undoTextChanged),
            (redo, history.canRedoChanged, history.redoTextChanged),
        ):
            action.setEnabled(False)
            possible.connect(action.setEnabled)
            words.connect(partial(_name_step, action, action.text()))
        edit.addSeparator()
        _add(edit, "&Paste as New Table", self.paste, Key.Paste)

        go = self.menuBar().addMenu("&Panel")
        for index, name in enumerate(("&Data", "&Stack", "&Prune")):
            show = methodcaller("setCurrentIndex", index)
            add_for_table(go, name, show, f"Ctrl+{index + 1}")
        go.addSeparator()
        add_for_table(go, "&Run", lambda panels: panels.run(), "Ctrl+R")
        _add(go, "S&top", self.job_status.stop, "Ctrl+.")

        help_menu = self.menuBar().addMenu("&Help")
        _add(help_menu, "Show &Log", lambda: LogDialog(self).open())
        _add(help_menu, f"&About {TITLE}", partial(show_about, self))


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else keys)
    action.triggered.connect(lambda: act())
    return action


def _name_step(action: QAction, verb: str, step: str) -> None:
    action.setText(f"{verb} {caption(step)}".strip())


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def _import_panels(progress: Progress) -> None:
    """They bring in pandas and numba, which are slow, so this runs behind the welcome page."""
    for module in ("workbench.gui.panels", "workbench.engine.data.reading.source"):
        progress.check()
        import_module(module)
