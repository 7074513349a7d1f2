"""For other walks: WANDER_SEEDS="2 3 4" pytest tests/gui/endurance/test_random_clicks.py"""

import gc
import os
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QThread
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from tests.gui.endurance.tour import pause
from tests.gui.endurance.wanderer import Wanderer
from workbench.engine.data.task import Task
from workbench.gui.shell.window import MainWindow

pytestmark = pytest.mark.slow

ACTIONS = 1000
WANTED = {"open", "undo", "run", "stop", "close in a run", "name a file"}


def write_tables(folder, task):
    random = np.random.default_rng(0)
    for name, rows, classes in (("two", 40, 2), ("three", 60, 3), ("slow", 600, 4)):
        kind = np.arange(rows) % classes
        size = np.where(random.random(rows) < 0.1, np.nan, random.normal(kind))
        columns = {
            "plot": [f"P{row // 3}" for row in range(rows)],
            "size <b>": size.round(2),
            "soil": random.choice(["clay", "a&b", "=1+1", "樫"], rows),
            "day": pd.date_range("2024-01-01", periods=rows),
            "weight": random.normal(2 * kind).round(2),
            "kind": [f"k{k}" for k in kind],
        }
        if task is Task.REGRESSION:
            columns["yield"] = np.exp(random.normal(kind, 0.5)).round(3)
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
    (folder / "one class.csv").write_text("a;b\n1,5;x\n2,5;x\n")
    (folder / "broken.arff").write_text("@relation r\n@attribute a {x\n")


def wait_briefly(jobs, turns):
    """Enough turns of the event loop for most work to end, and few enough to disturb some."""
    pause(1)
    for _ in range(turns):
        if jobs.running:
            pause(5)


@pytest.mark.parametrize("seed", os.environ.get("WANDER_SEEDS", "1").split())
def test_a_thousand_random_actions_break_nothing(seed, jobs, qtbot, caplog, tmp_path):
    write_tables(tmp_path, task := Task.REGRESSION)
    threads_before = python_threads()
    user, window, tasks = Wanderer(int(seed), tmp_path), None, set()
    with qtbot.captureExceptions() as unhandled:
        while user.done.total() < ACTIONS or not (
            Task.REGRESSION in tasks and set(user.done) >= WANTED
        ):
            assert user.done.total() < 6 * ACTIONS, user.done
            # The first half of the walk, and more if it has no result yet, is among numbers.
            if task is Task.REGRESSION and task in tasks and user.done.total() > ACTIONS / 2:
                write_tables(tmp_path, task := Task.CLASSIFICATION)
            if window is None or not window.isVisible():
                discard(window, jobs)
                window = MainWindow(jobs)
                window.resize(1366, 768)
                window.show()
                qtbot.waitUntil(lambda w=window: w.panels is not None)
            user.act(window)
            wait_briefly(jobs, 200 if user.done.total() % 8 == 0 else 2)
            tasks.update(run.result.task for run in window.panels.runs)
            errors = [record.exc_info for record in caplog.records if record.levelname == "ERROR"]
            for _, error, _ in (*unhandled, *errors):
                raise AssertionError("\n".join(["After:", *user.trail])) from error
            if user.done.total() % 50 == 0:
                gc.collect(1)
        discard(window, jobs)
    assert not unhandled
    assert python_threads() <= threads_before
    assert not [t for t in gc.get_objects() if issubclass(type(t), QThread) and is_running(t)]


def python_threads():
    """Python lists a Qt thread that it has met as a dummy, even after its end."""
    return {thread for thread in threading.enumerate() if not thread.name.startswith("Dummy")}


def is_running(thread):
    return isValid(thread) and thread is not QThread.currentThread() and thread.isRunning()


def discard(window, jobs):
    assert jobs.shut_down()
    if window:
        for widget in QApplication.topLevelWidgets():
            widget.hide()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
