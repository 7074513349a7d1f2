"""Keeping a window wholly on its screen, title bar included."""

from PySide6.QtCore import QMargins, QPoint, QRect, QSize
from PySide6.QtWidgets import QWidget

_USUAL_FRAME = QMargins(8, 31, 8, 8)
"""The system tells a window's frame only once the window shows."""


def free_area(window: QWidget) -> QRect:
    """The screen without its task bar, in the units of the system's scaling."""
    return window.screen().availableGeometry()


def keep_on_screen(window: QWidget, size: QSize | None = None) -> None:
    """Gives the window that size, or its own, or as much of it as fits, and moves it into sight."""
    if window.isMaximized() or window.isFullScreen():
        return
    handle = window.windowHandle()
    known = handle and handle.isExposed()
    room = free_area(window).marginsRemoved(handle.frameMargins() if known else _USUAL_FRAME)
    size = (size or window.size()).boundedTo(room.size())
    corner = window.geometry().topLeft()
    inside = QPoint(
        max(room.left(), min(corner.x(), room.right() + 1 - size.width())),
        max(room.top(), min(corner.y(), room.bottom() + 1 - size.height())),
    )
    if inside == corner:
        window.resize(size)
    else:
        window.setGeometry(QRect(inside, size))
