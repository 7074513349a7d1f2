"""The main window: the welcome page, the panels, and the way that files take into them."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget, QWidget

from workbench.engine.data.examples import Example
from workbench.engine.data.reading import FILE_FILTER, SUFFIXES
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.preferences import forget_files, preferences, recent_files, remember_file
from workbench.gui.shell.menus import Menus
from workbench.gui.shell.welcome import WelcomePage
from workbench.gui.widgets.file_dialogs import ask_which_to_open, note_inputs
from workbench.gui.widgets.messages import announce, main_window, show_error
from workbench.gui.widgets.screen import keep_on_screen
from workbench.gui.widgets.scrolling import Scroller
from workbench.gui.widgets.status import JobStatus
from workbench.gui.widgets.tab_order import move_focus

if TYPE_CHECKING:
    from workbench.gui.help.window import HelpWindow
    from workbench.gui.shell.panels import Panels

TITLE = "Ensemble Workbench"
# Spelled out, because the storage code is too slow to import before the window shows.
_PROJECT, _MODEL = ".ewproject", ".ewmodel"
Request = Callable[["Panels"], object]


class MainWindow(QMainWindow):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.jobs = jobs
        self.compiler = Compiler(jobs)
        self.panels: Panels | None = None
        self.help: HelpWindow | None = None
        self._waiting: list[Request] = []
        self._complaints: set[str] = set()
        self._may_close = False

        self.welcome = WelcomePage()
        self.welcome.open_button.clicked.connect(self.choose_file)
        self.welcome.paste_button.clicked.connect(self.paste)
        self.welcome.tutorial_button.clicked.connect(lambda: self.show_help("tutorial.md"))
        self.welcome.study_button.clicked.connect(lambda: self.show_study())
        self.welcome.file_chosen.connect(self.open_file)
        self.welcome.example_chosen.connect(self.open_example)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(Scroller(self._pages))  # For a window too small to reflow in.
        self.job_status = JobStatus(jobs)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.job_status)
        self._menus = Menus(self)
        self._show_recent()

        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        self.resize(1366, 820)
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)  # Qt brings it back from a screen that has gone.
        keep_on_screen(self)
        jobs.failed.connect(self.complain)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._lend_help_key)
        jobs.start(
            _import_panels, title="", on_result=self._build_panels, on_error=self._cannot_load
        )

    def when_loaded(self, act: Request) -> None:
        if self.panels:
            act(self.panels)
        else:
            self._waiting.append(act)

    def start_recovery(self) -> None:
        """Keep finished runs safe from a crash, and offer back those of an earlier one."""
        self.when_loaded(lambda _: self.projects.recovery.start())
        self.when_loaded(lambda _: self.projects.offer_recovery())

    def choose_file(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, _PROJECT, _MODEL))
        kinds = (
            f"Tables, projects and models ({patterns})",
            f"Projects (*{_PROJECT})",
            f"Models (*{_MODEL})",
            FILE_FILTER,
        )
        ask_which_to_open(self, "Open", ";;".join(kinds), self.open_file)

    def open_file(self, path: Path) -> None:
        note_inputs(path)
        if path.is_dir():
            self.show_study([path])
        elif path.suffix.lower() == _PROJECT:
            self._request(lambda _: self.projects.open(path))
        elif path.suffix.lower() == _MODEL:
            self._request(lambda panels: panels.predict.open_model(path))
        else:
            self._request_table(lambda panels: panels.importer.open_file(path))

    def open_example(self, example: Example) -> None:
        self._request_table(lambda panels: panels.open_example(example))

    def show_study(self, paths: Sequence[Path] = ()) -> None:
        """These files and folders are added to it."""

        def show(panels: "Panels") -> None:
            panels.show_study(paths)
            self._pages.setCurrentWidget(panels)

        self._request(show)

    def study_folder(self) -> None:
        self.show_study()
        self.when_loaded(lambda panels: panels.study.choose_folder())

    def paste(self) -> None:
        if self.panels and self.panels.predict.isVisible():
            self.panels.predict.paste()
        else:
            self._request_table(lambda panels: panels.paste())

    def show_tab(self, index: int) -> None:
        assert self.panels
        self.panels.setCurrentIndex(index)
        self._pages.setCurrentWidget(self.panels)

    def find_column(self) -> None:
        assert self.panels
        self.panels.setCurrentWidget(self.panels.data)
        self.panels.data.columns.search.setFocus()
        self.panels.data.columns.search.selectAll()

    def show_help(self, address: str = "") -> None:
        """Opens the manual, by default at the page of the panel in view."""
        from workbench.gui.help.window import HelpWindow

        if not address and self.panels and self.panels.isVisible():
            address = self.panels.help_page
        self.help = self.help or HelpWindow()
        self.help.open(address or "index.md")

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def forget_recent(self) -> None:
        forget_files()
        self._show_recent()

    def complain(self, message: str) -> None:
        # An error in painting comes again and again, and must not bury the window in boxes.
        if message not in self._complaints:
            self._complaints.add(message)
            show_error(self, message).finished.connect(lambda: self._complaints.remove(message))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        files = _local_files(event.mimeData())
        tables = all(map(_is_table, files))
        if len(files) > 1 and not tables:
            self.complain("One project or model can be opened at a time. Drop just one.")
        elif len(files) > 1 or (tables and self.panels and self.panels.study.isVisible()):
            self.show_study(files)
        elif tables and self.panels and self.panels.predict.isVisible() and files[0].is_file():
            self.panels.predict.open_file(files[0])
        else:
            self.open_file(files[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.panels and not self._may_close:
            self.projects.before_losing_all(self._allow_closing)
            if not self._may_close:
                event.ignore()
                return
        if self.panels:
            self.projects.recovery.close()
        if self.help:
            self.help.close()
        preferences().setValue("geometry", self.saveGeometry())
        self.jobs.stop_all()
        super().closeEvent(event)

    def _lend_help_key(self, _before: QWidget | None, now: QWidget | None) -> None:
        """A dialog blocks the window's shortcuts."""
        if now and isinstance(dialog := now.window(), QDialog) and main_window(dialog) is self:
            dialog.addAction(self._menus.help)

    def _allow_closing(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _request_table(self, act: Request) -> None:
        self._request(lambda panels: self.projects.before_replacing_table(lambda: act(panels)))

    def _request(self, act: Request) -> None:
        """Asked before the engine has loaded, it is done afterwards, and only the last one is."""
        self._requested = act
        if not self.panels:
            self.statusBar().showMessage("Starting…")
        self.when_loaded(lambda panels: act(panels) if act is self._requested else None)

    def _build_panels(self, _: None) -> None:
        from workbench.gui.shell.panels import Panels

        panels = Panels(self.jobs, self.compiler)
        panels.built.connect(lambda: self._take_panels(panels))
        self._pages.addWidget(panels)

    def _take_panels(self, panels: "Panels") -> None:
        from workbench.gui.shell.projects.keeper import ProjectKeeper
        from workbench.gui.shell.run_actions import RunActions

        self.panels = panels
        self.projects = ProjectKeeper(panels, self.jobs, self.compiler)
        self.run_actions = RunActions(panels, self.jobs, self.compiler)
        panels.predict.model_opened.connect(lambda: panels.setCurrentWidget(panels.predict))
        panels.data.next_button.clicked.connect(lambda: panels.setCurrentWidget(panels.stack))
        for opened in (panels.opened, self.projects.opened, panels.predict.model_opened):
            opened.connect(self._show_panels)
        for saved in (self.projects.saved, self.run_actions.saved):
            saved.connect(self._announce_saved)
        self.projects.changed.connect(self._show_title)
        panels.view_changed.connect(lambda: self._menus.enable_for(panels))
        self._menus.enable_for(panels)
        self.statusBar().clearMessage()
        while self._waiting:
            self._waiting.pop(0)(panels)

    def _cannot_load(self, _: UserError) -> None:
        self.complain(
            "Part of the program could not be loaded. Install it again; "
            "Help > Show Log has the details."
        )

    def _show_panels(self, path: Path | None) -> None:
        self._pages.setCurrentIndex(1)
        if path:
            self._remember(path)

    def _show_title(self) -> None:
        if name := self.projects.title:
            # Qt puts its mark for unsaved changes at [*], unless that is doubled.
            self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {TITLE}")
            self.setWindowModified(self.projects.modified)
        else:
            self.setWindowTitle(TITLE)

    def _announce_saved(self, path: Path) -> None:
        announce(self, f"Saved as {path.name}.")
        self._remember(path)

    def _remember(self, path: Path) -> None:
        remember_file(path)
        self._show_recent()

    def _show_recent(self) -> None:
        files = recent_files()
        self.welcome.show_recent(files)
        self._menus.show_recent(files)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() not in (_PROJECT, _MODEL)


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def _import_panels(progress: Progress) -> None:
    """They bring in pandas and numba, which are slow, so this runs behind the welcome page."""
    for module in (
        "gui.shell.run_actions",
        "gui.shell.projects.keeper",
        "engine.data.reading.source",
    ):
        progress.check()
        import_module(f"workbench.{module}")
