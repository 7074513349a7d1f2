"""How long the Prune panel takes to show a newly selected point, on Waveform."""

import gc
import os
import tempfile
import time

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from tests.shared import data_path
from workbench.engine.pruning.settings import PRESETS
from workbench.gui.background.jobs import JobRunner
from workbench.gui.shell.window import MainWindow
from workbench.gui.widgets.theme import apply_theme


def slowest_selection(panel, jobs):
    """From the selection to the repainted panel, in ms, over all points and tabs."""
    times = []
    for tab in range(panel.tabs.count()):
        panel.tabs.setCurrentIndex(tab)
        QApplication.processEvents()
        while jobs.running:
            QApplication.processEvents()
        for point in panel.front.front:
            started = time.perf_counter()
            panel.front.select(point)
            panel.repaint()
            times.append(time.perf_counter() - started)
    return 1000 * max(times)


def measure(app):
    jobs, figures = JobRunner(), {}
    window = MainWindow(jobs)
    window.resize(1366, 768)
    window.show()

    def wait_for(ready):
        while not ready() or jobs.running:
            app.processEvents()
            time.sleep(0.01)

    wait_for(lambda: window.panels)
    window.open_file(data_path("waveform"))
    wait_for(lambda: window.panels.workspace.table)
    panel = window.panels.prune
    window.panels.setCurrentWidget(panel)
    for name, preset in PRESETS.items():
        panel.choices.set_settings(preset.changed(repeats=2))
        panel.run_button.click()
        wait_for(lambda: panel.job is None)
        figures[name] = slowest_selection(panel, jobs)
    window.close()
    jobs.shut_down()
    return figures


def run(report):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()  # or a worker thread might finalise a widget
    app = QApplication.instance() or QApplication([])
    apply_theme(app)
    print("\nThe slowest selection of a point on Waveform. Target: 100 ms.")
    with tempfile.TemporaryDirectory() as home:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        for name, milliseconds in report.kept("selection", lambda: measure(app)).items():
            print(f"{name:24}{milliseconds:6.0f} ms")
