"""Lets a background job have small pieces of its work done on the GUI thread."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.engine.progress import Progress

T = TypeVar("T")


class GuiTurns(QObject):
    """Each piece gets a turn of the event loop of its own. Make it on the GUI thread."""

    _asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._asked.connect(self._schedule, Qt.ConnectionType.QueuedConnection)

    def call(self, progress: Progress, act: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        self._asked.emit(act, answer)
        # It never waits for good: once the window has closed, no turn will come.
        while not wait([answer], timeout=0.05).done:
            progress.check()
        return answer.result()

    def _schedule(self, act: Callable[[], Any], answer: Future[Any]) -> None:
        # Queued calls that follow each other at once would all run before any click or timer.
        QTimer.singleShot(1, self, lambda: self._serve(act, answer))

    def _serve(self, act: Callable[[], Any], answer: Future[Any]) -> None:
        try:
            answer.set_result(act())
        except Exception as error:
            answer.set_exception(error)
