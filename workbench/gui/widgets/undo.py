"""Edits that can be undone. Each tab has its own, and Undo acts only on the tab in view."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget


class Change(NamedTuple):
    """It holds the state that is not in force, so undoing and redoing are the same exchange."""

    text: str
    """Its name, which follows the word Undo or Redo."""
    exchange: Callable[[Any], Any]
    """Puts a state in force and into view, and returns the one that it replaced."""
    state: object
    gesture: object = None
    """Changes to one thing in one gesture, such as a drag, are undone together."""

    def exchanged(self) -> "Change":
        return self._replace(state=self.exchange(self.state))


class UndoStack(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def make(self, change: Change) -> None:
        self.undone.clear()
        made = change.exchanged()
        if not (change.gesture and self.done and self.done[-1].gesture is change.gesture):
            self.done.append(made)
        self.changed.emit()

    def undo(self) -> None:
        self._move(self.done, self.undone)

    def redo(self) -> None:
        self._move(self.undone, self.done)

    def clear(self) -> None:
        self.done, self.undone = [], []
        self.changed.emit()

    def _move(self, source: list[Change], target: list[Change]) -> None:
        if source:
            target.append(source.pop().exchanged())
            self.changed.emit()


class _UndoKeys(QObject):
    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (event.matches(keys.Undo) or event.matches(keys.Redo))
        )


def leave_undo_to_window(field: QWidget) -> None:
    """A field that makes edits would otherwise keep Ctrl+Z for its own text."""
    field.installEventFilter(_UndoKeys(field))
