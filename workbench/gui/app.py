"""Starts the window, and keeps the process safe around it."""

import gc
import os
import signal
import sys
import threading
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from workbench.gui.background.jobs import STACK_BYTES, JobRunner
from workbench.gui.log import explain, start_logging
from workbench.gui.shell.window import MainWindow
from workbench.gui.widgets.theme import apply_theme

_MOST_NEW_OBJECTS = 30_000
_LONG_COLLECTION_SECONDS = 0.015


class _Application(QApplication):
    file_requested = Signal(Path)
    """macOS gives a file from the Finder or the Dock as an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def run_window(file: Path | None) -> int:
    start_logging()
    window = open_window()
    window.start_recovery()
    if file:
        window.open_file(file)
    return shut_down(window, QApplication.exec())


def open_window() -> MainWindow:
    threading.stack_size(STACK_BYTES)  # For the engine's own pools of threads.
    # Each call into Qt gives up the GIL, and by default waits 5 ms to get it back from a worker.
    # Painting one table takes a thousand such calls.
    sys.setswitchinterval(0.00005)
    app = _Application(sys.argv[:1])
    app.setApplicationName("Ensemble Workbench")
    app.setDesktopFileName("ensemble-workbench")
    apply_theme(app)
    _collect_garbage_on_gui_thread(app)

    window = MainWindow(JobRunner())
    app.file_requested.connect(window.open_file)
    sys.excepthook = lambda _kind, error, _traceback: window.complain(str(explain(error)))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    window.compiler.start()
    # Libraries live as long as the program, and walking through them would stall each collection.
    window.when_loaded(lambda _panels: gc.freeze())
    return window


def shut_down(window: MainWindow, status: int) -> int:
    if not window.jobs.shut_down():
        os._exit(status)  # Qt aborts if a running thread is destroyed.
    return status


def _collect_garbage_on_gui_thread(app: QApplication) -> None:
    """Left alone, Python finalises Qt objects on whichever thread triggers it, and crashes."""

    made = 0

    def collect() -> None:
        """Walking a wide table's columns would be a stall, so large crowds are frozen. Unless in a
        cycle, they are still freed when dropped. `gc.get_objects` must not count them: it breaks a
        tuple that another thread is building."""
        nonlocal made
        due = [n for n in range(3) if gc.get_count()[n] > gc.get_threshold()[n]]
        made += gc.get_count()[0] if due else 0
        if made > 2 * _MOST_NEW_OBJECTS:
            made = 0
            gc.freeze()
        elif made > _MOST_NEW_OBJECTS:
            made, started = 0, time.thread_time()
            gc.collect()
            if time.thread_time() - started > _LONG_COLLECTION_SECONDS:
                gc.freeze()
        elif due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(app, interval=250)
    timer.timeout.connect(collect)
    timer.start()
