"""Widgets are slow to make, so the panels are built a part for each turn of the event loop."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

# One queue for all: separate timers fall due together, and their parts add up to a stall.
_waiting: deque[tuple[QObject, Callable[[], object]]] = deque()


def build_soon(owner: QObject, build: Callable[[], object]) -> None:
    """It is skipped if `owner` is gone by then."""
    _waiting.append((owner, build))
    if len(_waiting) == 1:
        QTimer.singleShot(1, _build_next)


def _build_next() -> None:
    owner, build = _waiting[0]
    try:
        if isValid(owner):
            build()
    finally:
        _waiting.popleft()
        if _waiting:
            QTimer.singleShot(1, _build_next)
