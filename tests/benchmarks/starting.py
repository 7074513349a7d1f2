"""Start-up: until the window is painted, and from an empty compile cache until a first result.

Each time runs from before the process starts. It takes about two minutes on two cores.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import psutil

from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.writing import write_table

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 300

# Each program prints a line at the moment that is timed, and lives on until it is ended.
ON_FIRST_PAINT = """
from PySide6.QtCore import QEvent, QObject, QTimer
class Watch(QObject):
    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: print(flush=True))
        return False
watch = Watch()
"""
BARE_WINDOW = f"""{ON_FIRST_PAINT}
import pyqtgraph
app = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.resize(1366, 768)
window.viewport().installEventFilter(watch)
window.show()
app.exec()
"""
OUR_WINDOW = f"""{ON_FIRST_PAINT}
from PySide6.QtWidgets import QMainWindow
from workbench import launch
QMainWindow.show = lambda window: (window.installEventFilter(watch), window.setVisible(True))
launch.main()
"""
# A user who loses no time: the first example, then Run.
FIRST_RESULT = """
from PySide6.QtWidgets import QApplication
from workbench.engine.data.examples import EXAMPLES
from workbench.gui.app import open_window
window = open_window()
def press_run(*_):
    panel = window.panels.{panel}
    window.panels.setCurrentWidget(panel)
    panel.history.changed.connect(lambda: panel.history.runs and print(flush=True))
    panel.run()
window.when_loaded(lambda panels: panels.opened.connect(press_run))
window.open_example(EXAMPLES[0])
QApplication.exec()
"""
COMMAND = """
import contextlib, io
from workbench import cli
with contextlib.redirect_stdout(io.StringIO()):
    assert cli.run(["{command}", "{table}"]) == 0
print(flush=True)
input()
"""
STACKER = """
from workbench import Stacker, read_frame
frame = read_frame("{table}")
Stacker().fit(frame.iloc[:, :-1], frame.iloc[:, -1])
print(flush=True)
input()
"""


def run(report):
    bare, ours = report.kept("window", _windows)
    print(f"\nUntil the first paint: {ours:.2f} s, against {bare:.2f} s for a bare window with a")
    print(f"pyqtgraph plot. That is {ours / bare:.2f} times. Target: 1.5 at most.")
    print(f"\nUntil the first result on {EXAMPLES[0].name}, in seconds (and processor seconds)")
    print(f"{'':20}{'empty cache':>16}{'next launch':>16}")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "example.csv")
        write_table(EXAMPLES[0].load(), table)
        for case, program in {
            "window, Stack": FIRST_RESULT.format(panel="stack"),
            "window, Prune": FIRST_RESULT.format(panel="prune"),
            "command, stack": COMMAND.format(command="stack", table=table.as_posix()),
            "command, prune": COMMAND.format(command="prune", table=table.as_posix()),
            "Python, Stacker": STACKER.format(table=table.as_posix()),
        }.items():
            times = report.kept(case, lambda program=program: _first_and_next(program))
            cells = (f"{f'{wall:.1f} ({busy:.1f})':>16}" for wall, busy in times)
            print(f"{case:20}", *cells, sep="", flush=True)


def _windows(turns=7):
    with tempfile.TemporaryDirectory() as home:
        programs = (BARE_WINDOW, OUR_WINDOW)
        times = [[_seconds(program, home)[0] for program in programs] for _ in range(turns)]
    return [median(side) for side in zip(*times, strict=True)]


def _first_and_next(program):
    with tempfile.TemporaryDirectory() as home:
        return [_seconds(program, home), _seconds(program, home)]


def _seconds(program, home):
    """On the clock, and on the processors for it and its helpers."""
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), home)
    screen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
    started = time.perf_counter()
    with psutil.Popen(
        [sys.executable, "-c", program],
        cwd=ROOT,
        env=os.environ | screen | places,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        giving_up = threading.Timer(PATIENCE_SECONDS, process.kill)
        giving_up.start()
        said = process.stdout.readline()
        giving_up.cancel()
        assert said, "It gave no result."
        wall = time.perf_counter() - started
        process.suspend()
        family = [process, *process.children(recursive=True)]
        busy = sum(sum(member.cpu_times()[:4]) for member in family)
        for member in family:
            member.kill()
    return wall, busy
