"""Starts the window, and keeps the process safe around it."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.jobs import STACK_BYTES, JobRunner
from workbench.gui.log import explain, start_logging
from workbench.gui.theme import apply_theme
from workbench.gui.window import MainWindow


def run_window(file: Path | None) -> int:
    start_logging()
    threading.stack_size(STACK_BYTES)  # For the engine's own pools of threads.
    # Each call into Qt gives up the GIL, and by default waits 5 ms to get it back from a worker.
    sys.setswitchinterval(0.0005)
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Ensemble Workbench")
    apply_theme(app)
    _collect_garbage_on_gui_thread(app)

    jobs = JobRunner()
    window = MainWindow(jobs)
    sys.excepthook = lambda _kind, error, _traceback: window.complain(str(explain(error)))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    window.compiler.start()
    # Libraries live as long as the program, and walking through them would stall each collection.
    window.when_loaded(lambda _panels: gc.freeze())
    window.start_recovery()
    if file:
        window.open_file(file)

    status = app.exec()
    if not jobs.shut_down():
        os._exit(status)  # Qt aborts if a running thread is destroyed.
    return status


def _collect_garbage_on_gui_thread(app: QApplication) -> None:
    """Left alone, Python finalises Qt objects on whichever thread triggers it, and crashes."""

    def collect() -> None:
        due = [n for n in range(3) if gc.get_count()[n] > gc.get_threshold()[n]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=250)
    timer.timeout.connect(collect)
    timer.start()
