"""The window's menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QMenu

from workbench.engine.data.examples import EXAMPLES
from workbench.gui.help import LogDialog, show_about
from workbench.gui.messages import caption
from workbench.gui.theme import THEMES, choose_theme, chosen_theme

if TYPE_CHECKING:
    from workbench.gui.panels import Panels
    from workbench.gui.window import MainWindow

Key = QKeySequence.StandardKey
Need = Callable[["Panels"], object]


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._needs: dict[QAction, Need] = {}
        self.undo_group = QUndoGroup(window)
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_panel(bar.addMenu("&Panel"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "Show &Log", lambda: LogDialog(window).open())
        self._add(help_menu, "&About Ensemble Workbench", partial(show_about, window))

    def enable_for(self, panels: "Panels") -> None:
        for action, need in self._needs.items():
            action.setEnabled(bool(need(panels)))

    def show_recent(self, files: list[Path]) -> None:
        self._recent.clear()
        self._recent.setEnabled(bool(files))
        for file in files:
            self._add(self._recent, caption(str(file)), partial(self._window.open_file, file))
        self._recent.addSeparator()
        self._add(self._recent, "Clear This List", self._window.forget_recent)

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add("&Open…", window.choose_file, Key.Open)
        self._recent = menu.addMenu("Open &Recent")
        examples = menu.addMenu("Open &Example")
        for example in EXAMPLES:
            self._add(examples, example.name, partial(window.open_example, example))
        reopen = partial(window.when_loaded, lambda panels: panels.importer.reopen_with_options())
        add("&Import Options…", reopen, "Ctrl+I", lambda panels: panels.imported)
        menu.addSeparator()
        add("&Save Project", lambda: window.projects.save(), Key.Save, _table)
        add("Save Project &As…", lambda: window.projects.save_as(), "Ctrl+Shift+S", _table)
        menu.addSeparator()
        save_data = partial(window.when_loaded, lambda panels: panels.data.save_as())
        add("Save &Data As…", save_data, "", _table)
        add("Save &Model…", lambda: window.run_actions.save_model(), "Ctrl+Shift+M", _run)
        add("Save Repor&t…", lambda: window.run_actions.save_report(), "Ctrl+E", _runs)
        add("Save &Held-out Predictions…", lambda: window.run_actions.save_predictions(), "", _run)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        history = self.undo_group
        undo = self._add(menu, "&Undo", history.undo, Key.Undo)
        redo = self._add(menu, "&Redo", history.redo, Key.Redo)
        for action, possible, words in (
            (undo, history.canUndoChanged, history.undoTextChanged),
            (redo, history.canRedoChanged, history.redoTextChanged),
        ):
            action.setEnabled(False)
            possible.connect(action.setEnabled)
            words.connect(partial(_name_step, action, action.text()))
        menu.addSeparator()
        self._add(menu, "&Paste as New Table", self._window.paste, Key.Paste)

    def _fill_view(self, menu: QMenu) -> None:
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for name in THEMES:
            action = group.addAction(self._add(themes, f"&{name}", partial(choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == chosen_theme())

    def _fill_panel(self, menu: QMenu) -> None:
        window = self._window
        for index, name in enumerate(("&Data", "&Stack", "&Prune", "Pr&edict")):
            need = _table if index < 3 else bool
            self._add(menu, name, partial(window.show_tab, index), f"Ctrl+{index + 1}", need)
        menu.addSeparator()
        run = partial(window.when_loaded, lambda panels: panels.run())
        self._add(menu, "&Run", run, "Ctrl+R", _table)
        self._add(menu, "S&top", window.job_status.stop, "Ctrl+.")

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
            action.setEnabled(False)
            self._needs[action] = need
        return action


def _table(panels: "Panels") -> object:
    return panels.workspace.source


def _run(panels: "Panels") -> object:
    return panels.current_run


def _runs(panels: "Panels") -> object:
    return panels.runs


def _name_step(action: QAction, verb: str, step: str) -> None:
    action.setText(f"{verb} {caption(step)}".strip())
