"""`ensemble-workbench --self-test`: one whole job in the real window, with each result checked.

It works in a temporary folder. It starts neither the log nor recovery, and opens no file dialog,
because Qt would remember the folder.
"""

import io
import json
import logging
import pkgutil
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat
from numba.core import event
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QApplication, QMessageBox

import workbench
from workbench import cli
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.reading import read_table
from workbench.engine.data.writing import csv_lines, write_table
from workbench.engine.predicting.predict import Predicted
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.runtime.progress import Progress
from workbench.engine.warmup import warm_up
from workbench.gui.app import open_window, shut_down
from workbench.gui.shell.panels import Panels
from workbench.gui.shell.window import MainWindow
from workbench.paths import DOCS, RESOURCES
from workbench.report.runs import report_on
from workbench.report.writing import write_report

_PATIENCE_SECONDS = 600
_LEAST_ACCURACY = 0.9
"""On Iris every sound method is right on about 95% of rows, and guessing on 33%."""
_TABLES = (".xlsx", ".arff", ".csv")
_SMALL_STUDY = ("--learners=nb,c45", "--folds=3", "--json")
_REPORTS = {
    ".html": b"image/svg+xml",
    ".docx": b"word/media/image1.png",
    ".pdf": b"%PDF",
    ".xlsx": b"xl/workbook.xml",
}


class _Failed(Exception):
    pass


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _Failed(otherwise)


class _Errors(logging.Handler):
    """A fault in a thread or in painting reaches only the log."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.heard: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.heard.append(self.format(record))


class _Job:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self._window, self._errors = window, _Errors()
        logging.getLogger().addHandler(self._errors)
        self._table, self._project = folder / "été.csv", folder / f"work{PROJECT.suffix}"
        self._predicted: dict[Path, Predicted] = {}
        self._verdicts: list[str] = []

    def passes(self) -> bool:
        steps = (self.window, self.load, self.stack, self.prune, self.save, self.reload)
        for step in (*steps, self.predict, self.report, self.study, self.parts):
            started = time.monotonic()
            try:
                step()
                self._settle()
            except Exception as error:
                why = error if isinstance(error, _Failed) else traceback.format_exc()
                print(f"{step.__name__:8} FAILED: {why}", flush=True)
                return False
            print(f"{step.__name__:8} ok {time.monotonic() - started:5.1f} s", flush=True)
        return True

    def window(self) -> None:
        self._settle(lambda: self._window.panels)

    def load(self) -> None:
        iris = next(example for example in EXAMPLES if example.name == "Iris").load()
        lines = "".join(csv_lines(iris, Progress())).replace("sepal", "sépale")
        self._table.write_text(lines, encoding="cp1252")
        for suffix in _TABLES:
            file = self._table.with_suffix(suffix)
            if not file.exists():
                write_table(read_table(self._table), file)
            before = self._panels.workspace.source
            self._window.open_file(file)
            self._settle()
            table = self._panels.workspace.source
            _require(table is not before, f"{file.name} did not open.")
            _require(table and table.rows == iris.rows, f"{file.name} lost rows.")

    def stack(self) -> None:
        accuracy = self._run(self._panels.stack).accuracy
        _require(accuracy >= _LEAST_ACCURACY, f"The stack is right on only {accuracy:.0%}.")

    def prune(self) -> None:
        error = self._run(self._panels.prune).methods["mbpep"].test_error.mean
        _require(1 - error >= _LEAST_ACCURACY, f"The pruned pool is wrong on {error:.0%}.")

    def save(self) -> None:
        panel = self._panels.predict
        self._panels.setCurrentWidget(panel)
        for number, run in enumerate(self._panels.runs):
            panel.choose(run.time)
            self._settle()
            file = self._project.with_name(f"model {number}{MODEL.suffix}")
            self._predicted[file] = self._predict()
            assert panel.view.model
            MODEL.save(panel.view.model, file, Progress())
        self._window.projects.path = self._project
        self._window.projects.save()
        self._settle()
        _require(self._project.exists(), "The project was not written.")

    def reload(self) -> None:
        before = self._panels.runs
        self._window.open_file(self._project)
        self._settle()
        runs = self._panels.runs
        _require(not set(runs) & set(before), "The project did not open.")
        _require([run.result.verdict for run in runs] == self._verdicts, "Its runs have changed.")

    def predict(self) -> None:
        for file, before in self._predicted.items():
            self._window.open_file(file)
            self._settle()
            view = self._panels.predict.view
            _require(view.model and not view.offers, f"{file.name} did not open.")
            same = np.array_equal(self._predict().probabilities, before.probabilities)
            _require(same, f"{file.name} predicts otherwise than before it was saved.")

    def report(self) -> None:
        report = report_on(self._panels.runs, Progress())
        for suffix, mark in _REPORTS.items():
            file = self._project.with_name(f"report{suffix}")
            write_report(report, file, Progress())
            _require(mark in file.read_bytes(), f"{file.name} is not whole.")

    def study(self) -> None:
        """By the command, over the same table in its three formats."""
        folder, printed = self._table.with_name("study"), io.StringIO()
        files = [str(self._table.with_suffix(suffix)) for suffix in _TABLES]
        with redirect_stdout(printed), redirect_stderr(io.StringIO()) as complaints:
            status = cli.run(["study", "stack", *files, f"--output={folder}", *_SMALL_STUDY])
        _require(status == 0, complaints.getvalue())
        found = [table["stack"]["accuracy"] for table in json.loads(printed.getvalue())["datasets"]]
        _require(found == [found[0]] * len(files), f"One table gave several results: {found}.")

    def parts(self) -> None:
        """What this job had no need of, and a bundle might lack."""
        for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
            import_module(module.name)
        for example in EXAMPLES:
            example.load()
        spss, libsvm = self._table.with_suffix(".sav"), self._table.with_suffix(".libsvm")
        pyreadstat.write_sav(pd.DataFrame({"dose": [0.5]}), spss)
        libsvm.write_text("1 1:0.5\n", encoding="ascii")
        for table in (spss, libsvm):
            _require(read_table(table).columns[0].values[0] == 0.5, f"{table.name} was misread.")
        warm_up()
        _require((DOCS / "installing.md").exists(), "The manual is missing.")
        for folder, pattern in ((DOCS / "images", "*.png"), (RESOURCES / "icons", "*.svg")):
            readable = [QImageReader(str(file)).canRead() for file in folder.glob(pattern)]
            _require(readable and all(readable), f"The pictures in {folder} cannot be read.")

    @property
    def _panels(self) -> Panels:
        assert self._window.panels
        return self._window.panels

    def _run(self, panel: Any) -> Any:
        self._panels.setCurrentWidget(panel)
        panel.run_button.click()
        self._settle()
        _require(panel.result, f"There is no result. {panel.notice.text()}")
        self._verdicts.append(panel.result.verdict)
        return panel.result

    def _predict(self) -> Predicted:
        view = self._panels.predict.file
        self._panels.predict.open_file(self._table)
        self._settle()
        outcome = view.output and view.output.outcome
        if not isinstance(outcome, Predicted) or not outcome.scored:
            raise _Failed(f"Nothing was predicted. {view.problem.text()}")
        right = np.mean(outcome.classes == outcome.scored.classes)
        _require(right >= _LEAST_ACCURACY, f"Only {right:.0%} of the predictions are right.")
        return outcome

    def _settle(self, until: Callable[[], object] = lambda: True) -> None:
        """Until no work has run for a few turns: one job often starts the next by a timer."""
        deadline, quiet_turns = time.monotonic() + _PATIENCE_SECONDS, 0
        while quiet_turns < 3:
            loop = QEventLoop()
            QTimer.singleShot(20, loop.quit)
            loop.exec()
            _require(not self._errors.heard, "\n".join(self._errors.heard))
            for box in QApplication.topLevelWidgets():
                if isinstance(box, QMessageBox) and box.isVisible():
                    raise _Failed(box.text())
            _require(self._window.isVisible(), "The window was closed.")
            _require(time.monotonic() < deadline, "It took too long.")
            quiet_turns = quiet_turns + 1 if until() and not self._window.jobs.running else 0
        self._window.grab()  # so that it is painted, even with no screen


def run_self_test() -> int:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        event.install_recorder("numba:compile") as compiles,
    ):
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = open_window()
        passed = _Job(window, Path(folder)).passes()
        window.hide()  # Closing would ask about unsaved work.
        compiled = {happening.data["dispatcher"].py_func for _, happening in compiles.buffer}
        for name in sorted(f"{f.__module__}.{f.__name__}" for f in compiled):
            if name.startswith("workbench"):
                print(f"Compiled {name}, which was not ready.")
        print("The self-test passed." if passed else "The self-test failed.", flush=True)
    return shut_down(window, 0 if passed else 1)
