"""Takes one file through every panel and view of a window, and notes what each step said."""

import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QTabWidget

from tests.gui.driving import name_file


def pause(milliseconds):
    """In a real event loop, which also deletes what has been closed."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def quicker(settings):
    if hasattr(settings, "pool_size"):
        return settings.changed(pool_size=8, repeats=2)
    return settings.changed(folds=3)


class Tour:
    def __init__(self, window, folder, adjust=lambda settings: settings):
        """`adjust` may make the default settings of a run quicker."""
        self.step = ""
        self.messages = {}
        """By step: why it gave no result."""
        self.seconds = {}
        self._window, self._panels = window, window.panels
        self._folder, self._adjust = folder, adjust

    def take(self, file, formats=(".html",)):
        # Not at the top: the benchmark times the program's own loading of the engine.
        from workbench.engine.data.recipe.learned import SelectBest

        panels = self._panels
        self._do("open", lambda: self._window.open_file(file))
        if "open" in self.messages:
            return
        self._view("data", panels.data)
        self._do("edit", lambda: panels.data._propose(SelectBest(), ask=False))
        self._do("undo", panels.workspace.undo_stack.undo)
        for name, panel in (("stack", panels.stack), ("prune", panels.prune)):
            if self._run(name, panel):
                self._use_run(name, panel, file, formats)
        project = self._folder / "tour.ewproject"
        self._do("save project", self._window.projects.save_as, project)
        self._do("open project", lambda: self._window.open_file(project))

    def study(self, file):
        """With the settings that `take` left in the other panels."""
        panel = self._panels.study
        self._window.show_tab(self._panels.indexOf(panel))
        panel.files.set_files(())
        self._do("study file", lambda: panel.add([file]))
        for kind in ("stack", "prune"):
            step, earlier = f"{kind} study", panel.result
            panel.choices.set_choices(kind, panel.choices.pruning.settings)
            self._do(step, panel.run_button.click)
            if panel.result is earlier:
                self.messages[step] = panel.notice.text()
            elif not (row := panel.result.rows[0]).figures:
                self.messages[step] = row.message
            self._view(step, panel)

    def _run(self, name, panel):
        self._do(f"{name} settings", lambda: self._panels.setCurrentWidget(panel))
        panel.choices.set_settings(self._adjust(panel.choices.settings()))
        self._do(name, panel.run_button.click)
        if not panel.result:
            self.messages.setdefault(name, panel.notice.text())
        return panel.result

    def _use_run(self, name, panel, file, formats):
        actions, files = self._window.run_actions, self._panels.predict.file
        self._view(name, panel)
        for suffix in formats:
            self._do(f"{name} report{suffix}", actions.save_report, self._folder / f"tour{suffix}")
        self._do(f"{name} save model", actions.save_model, self._folder / "tour.ewmodel")
        self._do(f"{name} use model", actions.predict)
        self._do(f"{name} predict", lambda: files.importer.open_file(file))
        if not files.output:
            self.messages.setdefault(f"{name} predict", files.problem.text())
        self._view(f"{name} predict", self._panels.predict)

    def _view(self, name, parent):
        for tabs in parent.findChildren(QTabWidget):
            if tabs.isVisible():
                for tab in (*range(1, tabs.count()), 0):
                    step = f"{name} view {tabs.tabText(tab)}"
                    self._do(step, lambda tabs=tabs, tab=tab: tabs.setCurrentIndex(tab))

    def _do(self, step, act, path=None):
        self.step, started = step, time.perf_counter()
        if path:
            path.unlink(missing_ok=True)
        act()
        self._wait()
        while dialog := QApplication.activeModalWidget():
            self._answer(dialog, path)
            self._wait()
        if path and not path.exists():
            self.messages.setdefault(step, "")
        self.seconds[step] = time.perf_counter() - started

    def _wait(self):
        pause(2)
        while self._window.jobs.running:
            pause(5)

    def _answer(self, dialog, path):
        if isinstance(dialog, QFileDialog):
            name_file(dialog, path)
        elif isinstance(dialog, QMessageBox):
            if dialog.icon() == QMessageBox.Icon.Warning:
                self.messages[self.step] = dialog.text()
            (dialog.defaultButton() or dialog.buttons()[0]).click()
        elif (save := getattr(dialog, "save_button", None)) and save.isEnabled():
            if hasattr(dialog, "formats"):
                dialog.formats[path.suffix].click()
            save.click()
        else:
            self.messages[self.step] = dialog.notice.text()
            dialog.reject()
