"""Every feature through the real window, on each odd table: its time, and the longest stall.

One table, step by step: python -m tests.benchmarks.window FILE [--quick]
"""

import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.processes import output_and_megabytes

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


def drive(file, quick, folder):
    """Stands in for the program's event loop. Prints {step: [seconds, stall, own work]}."""
    from tests.gui.endurance.tour import Tour, pause, quicker

    pulse = Pulse()
    (window,) = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    window.resize(1366, 768)
    while not window.panels or window.jobs.running:
        pause(10)
    pulse.tour = tour = Tour(window, folder, quicker) if quick else Tour(window, folder)
    tour.take(file, (".html",) if quick else (".html", ".pdf", ".xlsx"))
    if quick:
        tour.study(file)
    steps = {step: [tour.seconds.get(step, 0), *gaps] for step, gaps in pulse.longest.items()}
    print(json.dumps({"steps": steps, "messages": tour.messages}))
    return 0


def main(file, quick):
    from tests.gui.endurance import tour  # noqa: F401  # importing it is no stall of the program's
    from workbench.gui.app import run_window

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            XDG_CONFIG_HOME=home,
            XDG_STATE_HOME=home,
            QT_QPA_PLATFORM="offscreen",
        )
        with patch.object(QApplication, "exec", lambda _: drive(file, quick, Path(home))):
            run_window(None)


def toured(file, *options):
    output, megabytes = output_and_megabytes(sys.executable, "-m", __name__, file, *options)
    return json.loads(output) | {"megabytes": megabytes}


def run(report):
    from tests.benchmarks.odd_tables import SHAPES, odd_file

    print(f"\nThe window. Target: no stall over {MOST_MILLISECONDS} ms.")
    for name in SHAPES:
        found = report.kept(name, lambda name=name: toured(odd_file(name)))
        worst = max(stall for _, stall, _ in found["steps"].values())
        print(f"{name}: longest stall {worst:.0f} ms, {found['megabytes']:.0f} MB")
        for step, (seconds, stall, own) in found["steps"].items():
            if seconds > 1 or stall > MOST_MILLISECONDS:
                print(f"    {step:36}{seconds:8.1f} s{stall:7.0f} ms ({own:.0f} of own work)")
        for step, message in found["messages"].items():
            print(f"    {step}: {message}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--quick" in sys.argv)
