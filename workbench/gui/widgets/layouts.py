"""Rows and columns of widgets, written as lists of their parts."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

Part = QWidget | QLayout | int | tuple[QWidget | QLayout | None, int] | None
"""A number is a space of so many pixels, and None takes the spare room. A pair gives a part its
share of the spare room."""
Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""
Box = TypeVar("Box", bound=QBoxLayout)


def fill(box: Box, *parts: Part) -> Box:
    """Adds the parts to the end of that layout."""
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, int(part is None))
        if item is None:
            box.addStretch(share)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def stacked(
    *parts: Part, on: QWidget | None = None, spacing: int = -1, margins: Margins = (0, 0, 0, 0)
) -> QVBoxLayout:
    """Makes a column of the parts, as the layout of `on` if that is given."""
    return fill(_spaced(QVBoxLayout(on) if on else QVBoxLayout(), spacing, margins), *parts)


def side_by_side(
    *parts: Part, on: QWidget | None = None, spacing: int = -1, margins: Margins = (0, 0, 0, 0)
) -> QHBoxLayout:
    """Makes a row of the parts, as the layout of `on` if that is given."""
    return fill(_spaced(QHBoxLayout(on) if on else QHBoxLayout(), spacing, margins), *parts)


def _spaced(box: Box, spacing: int, margins: Margins) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)  # With -1 it is that of the layout around it.
    return box
