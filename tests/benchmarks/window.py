"""Every feature through the real window, on each odd table: its time, and the longest stall.

Only some of the odd tables: python -m tests.benchmarks.window NAME... [--fresh]
Any file, step by step: python -m tests.benchmarks.window FILE [--quick]
"""

import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from tests.benchmarks.report import Report
from tests.gui.endurance.tour import Tour, pause, quicker
from workbench.gui.app import open_window, shut_down

MOST_MILLISECONDS = 100


class Pulse(QTimer):
    """The longest gap between two turns of the event loop, by step: all of it, and its own work."""

    def __init__(self):
        super().__init__(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.tour, self.longest = None, defaultdict(lambda: (0, 0))
        self._last = time.perf_counter(), time.thread_time()
        self.timeout.connect(self._beat)
        self.start()

    def _beat(self):
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        gap = tuple(1000 * (now - then) for now, then in zip(self._last, before, strict=True))
        step = self.tour.step if self.tour else "start"
        self.longest[step] = tuple(map(max, self.longest[step], gap))


def drive(window, file, quick, folder):
    """Prints {step: [seconds, stall, own work]}, and the messages."""
    pulse = Pulse()
    window.resize(1366, 768)
    while not window.panels or window.jobs.running:
        pause(10)
    pulse.tour = tour = Tour(window, folder, quicker) if quick else Tour(window, folder)
    tour.take(file, (".html",) if quick else (".html", ".pdf", ".xlsx"))
    if quick:
        tour.study(file)
    steps = {step: [tour.seconds.get(step, 0), *gaps] for step, gaps in pulse.longest.items()}
    print(json.dumps({"steps": steps, "messages": tour.messages}))


@contextmanager
def private_window():
    """The program's own window, with no screen, and a folder that stands in for the user's."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_STATE_HOME=home, QT_QPA_PLATFORM="offscreen")
        window = open_window()
        window.start_recovery()
        sys.excepthook = sys.__excepthook__  # The program would put a failure in a box.
        try:
            yield window, Path(home)
        finally:
            shut_down(window, 1)


def main(file, quick):
    with private_window() as (window, folder):
        drive(window, file, quick, folder)


def toured(file, *options):
    # Not at the top: the tour times the program's own loading of the engine.
    from tests.benchmarks.processes import output_and_megabytes

    output, megabytes = output_and_megabytes(sys.executable, "-m", __spec__.name, file, *options)
    return json.loads(output) | {"megabytes": megabytes}


def run(report, names=(), again=False):
    """`again` measures these tables anew, and keeps the figures of the others."""
    from tests.benchmarks.odd_tables import SHAPES, odd_file

    print(f"\nThe window. Target: no stall over {MOST_MILLISECONDS} ms.")
    for name in names or SHAPES:
        found = report.kept(name, lambda name=name: toured(odd_file(name)), again)
        stalls = [stall for _, stall, _ in found["steps"].values()]
        over = f"{sum(stall > MOST_MILLISECONDS for stall in stalls)} of {len(stalls)} steps over"
        print(f"{name}: longest stall {max(stalls):.0f} ms, {over}, {found['megabytes']:.0f} MB")
        for step, (seconds, stall, own) in found["steps"].items():
            if seconds > 1 or stall > MOST_MILLISECONDS:
                print(f"    {step:36}{seconds:8.1f} s{stall:7.0f} ms ({own:.0f} of own work)")
        for step, message in found["messages"].items():
            print(f"    {step}: {message}")


if __name__ == "__main__":
    given = [word for word in sys.argv[1:] if not word.startswith("--")]
    if given and Path(given[0]).is_file():
        main(Path(given[0]), "--quick" in sys.argv)
    else:
        run(Report("window", fresh=False), given, "--fresh" in sys.argv)
