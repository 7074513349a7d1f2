"""The window's commands: their menus and shortcuts, and what each of them needs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from workbench.engine.data.examples import EXAMPLES
from workbench.gui.help.dialogs import LogDialog, show_about
from workbench.gui.shell.toolbar import add_toolbar
from workbench.gui.widgets.enabling import OPEN_FIRST, allow
from workbench.gui.widgets.messages import caption
from workbench.gui.widgets.theme import THEMES, choose_theme, chosen_theme

if TYPE_CHECKING:
    from workbench.gui.shell.panels import Panels
    from workbench.gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


class Need(NamedTuple):
    met: Callable[["Panels"], object]
    otherwise: str


_LOADED = Need(bool, "The program is still starting.")
_TABLE = Need(lambda panels: panels.workspace.source, OPEN_FIRST)
_FILE = Need(lambda panels: panels.imported, "No table is open that came from a data file.")
_RUN = Need(lambda panels: panels.current_run, "Go to a finished run on Stack or Prune first.")
_RESULTS = Need(lambda panels: panels.reportable, "Finish a run or a study first.")
_WORK = Need(lambda panels: panels.has_work, "Open a data file, or start a study, first.")
_RUNNABLE = Need(
    lambda panels: panels.can_run, "Open a data file, or add files to the study, first."
)
_DONE = Need(lambda panels: panels.undo_stack.done, "This tab has nothing to undo at present.")
_UNDONE = Need(lambda panels: panels.undo_stack.undone, "This tab has nothing to redo at present.")
_PANELS = ("&Data", "&Stack", "&Prune", "Pr&edict", "St&udy")


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._needs: dict[QAction, Need] = {}
        self._tools: dict[str, QAction] = {}
        bar = window.menuBar()
        self._fill_file(_submenu(bar, "&File"))
        self._fill_edit(_submenu(bar, "&Edit"))
        self._fill_view(_submenu(bar, "&View"))
        self._fill_panel(_submenu(bar, "&Panel"))
        self._fill_help(_submenu(bar, "&Help"))
        self.toolbar = add_toolbar(window, self._tools)

    def enable_for(self, panels: "Panels") -> None:
        stack = panels.undo_stack
        for verb, changes in (("Undo", stack.done), ("Redo", stack.undone)):
            self._tools[verb].setText(
                f"&{verb} {caption(changes[-1].text) if changes else ''}".strip()
            )
        for action, need in self._needs.items():
            allow(action, need.met(panels), need.otherwise)

    def show_recent(self, files: list[Path]) -> None:
        self._recent.clear()
        allow(self._recent.menuAction(), files, "No file has been opened yet.")
        for file in files:
            self._add(self._recent, caption(str(file)), partial(self._window.open_file, file))
        self._recent.addSeparator()
        self._add(self._recent, "Clear This List", self._window.forget_recent)

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        self._tools["Open"] = add("&Open…", window.choose_file, Key.Open)
        self._recent = _submenu(menu, "Open &Recent")
        examples = _submenu(menu, "Open &Example")
        for example in EXAMPLES:
            self._add(examples, example.name, partial(window.open_example, example))
        add("Study a &Folder…", window.study_folder)
        reopen = partial(window.when_loaded, lambda panels: panels.importer.reopen_with_options())
        add("&Import Options…", reopen, "Ctrl+I", _FILE)
        menu.addSeparator()
        self._tools["Save"] = add("&Save Project", lambda: window.projects.save(), Key.Save, _WORK)
        add("Save Project &As…", lambda: window.projects.save_as(), "Ctrl+Shift+S", _WORK)
        menu.addSeparator()
        save_data = partial(window.when_loaded, lambda panels: panels.data.save_as())
        add("Save &Data As…", save_data, "", _TABLE)
        add("Save &Model…", lambda: window.run_actions.save_model(), "Ctrl+Shift+M", _RUN)
        add("Save Repor&t…", lambda: window.run_actions.save_report(), "Ctrl+E", _RESULTS)
        add("Save &Held-out Predictions…", lambda: window.run_actions.save_predictions(), "", _RUN)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        window = self._window
        undo = partial(window.when_loaded, lambda panels: panels.undo_stack.undo())
        redo = partial(window.when_loaded, lambda panels: panels.undo_stack.redo())
        self._tools["Undo"] = self._add(menu, "&Undo", undo, Key.Undo, _DONE)
        self._tools["Redo"] = self._add(menu, "&Redo", redo, Key.Redo, _UNDONE)
        menu.addSeparator()
        self._add(menu, "&Paste as New Table", window.paste, Key.Paste)
        self._add(menu, "&Find a Column", window.find_column, Key.Find, _TABLE)

    def _fill_view(self, menu: QMenu) -> None:
        themes = _submenu(menu, "&Theme")
        group = QActionGroup(themes)
        for name in THEMES:
            action = group.addAction(self._add(themes, f"&{name}", partial(choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == chosen_theme())
        self._add(menu, "&Full Screen", self._window.toggle_full_screen, Key.FullScreen)

    def _fill_panel(self, menu: QMenu) -> None:
        window = self._window
        for index, name in enumerate(_PANELS):
            need = Need(partial(_tab_is_enabled, index), OPEN_FIRST) if index < 3 else _LOADED
            self._add(menu, name, partial(window.show_tab, index), f"Ctrl+{index + 1}", need)
        menu.addSeparator()
        run = partial(window.when_loaded, lambda panels: panels.run())
        self._tools["Run"] = self._add(menu, "&Run", run, "Ctrl+R", _RUNNABLE)
        busy = Need(lambda _: window.job_status.newest, "Nothing is running.")
        self._tools["Stop"] = self._add(menu, "S&top", window.job_status.stop, "Ctrl+.", busy)

    def _fill_help(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        self._tools["Help"] = self.help = add("&Help on This Panel", window.show_help, "F1")
        for words, page in (
            ("&Tutorial", "tutorial.md"),
            ("&Contents", "index.md"),
            ("&Glossary", "glossary.md"),
            ("&Keyboard Shortcuts", "window.md#shortcuts"),
        ):
            add(words, partial(window.show_help, page))
        menu.addSeparator()
        add("Show &Log", lambda: LogDialog(window).open())
        add("&About Ensemble Workbench", partial(show_about, window))

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: Key | str = "",
        need: Need | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else keys)
        action.triggered.connect(lambda: act())
        if need:
            allow(action, False, need.otherwise)
            self._needs[action] = need
        return action


def _submenu(parent: QMenu | QMenuBar, title: str) -> QMenu:
    menu = parent.addMenu(title)
    menu.setToolTipsVisible(True)
    return menu


def _tab_is_enabled(index: int, panels: "Panels") -> bool:
    return panels.isTabEnabled(index)
