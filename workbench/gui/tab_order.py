"""The Tab key goes through the controls as they are laid out, whenever they were made."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QGridLayout, QLayout, QWidget


def order_tabs(window: QWidget) -> None:
    for earlier, later in pairwise(_stops(window)):
        QWidget.setTabOrder(earlier, later)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        if isinstance(widget, QAbstractItemView):
            return
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    layout = widget.layout()
    for child in dict.fromkeys([*(_laid_out(layout) if layout else ()), *by_place]):
        if child.isVisible() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    places = list(range(layout.count()))
    if isinstance(layout, QGridLayout | QFormLayout):  # These count in the order of adding.
        places.sort(key=lambda at: cast(tuple[int, ...], layout.getItemPosition(at))[0])
    for item in filter(None, map(layout.itemAt, places)):
        if inner := item.layout():
            yield from _laid_out(inner)
        elif widget := item.widget():
            yield widget
