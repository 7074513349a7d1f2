"""Lets a background job have small pieces of its work done on the GUI thread."""

from collections.abc import Generator
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.engine.runtime.progress import Progress

T = TypeVar("T")


class GuiTurns(QObject):
    """Make it on the GUI thread."""

    _asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._asked.connect(self._schedule, Qt.ConnectionType.QueuedConnection)

    def call(self, progress: Progress, steps: Generator[None, None, T]) -> T:
        """Each step gets a turn of the event loop. Stop ends only the wait, so that a widget that
        they hold is never let go on the job's thread."""
        answer: Future[T] = Future()
        self._asked.emit(steps, answer)
        # It never waits for good: once the window has closed, no turn will come.
        while not wait([answer], timeout=0.05).done:
            progress.check()
        return answer.result()

    def _schedule(self, steps: Generator[None, None, Any], answer: Future[Any]) -> None:
        # Queued calls that follow each other at once would all run before any click or timer.
        QTimer.singleShot(1, self, lambda: self._serve(steps, answer))

    def _serve(self, steps: Generator[None, None, Any], answer: Future[Any]) -> None:
        try:
            next(steps)
        except StopIteration as end:
            answer.set_result(end.value)
        except Exception as error:
            answer.set_exception(error)
        else:
            self._schedule(steps, answer)
