"""The Tab key goes through the controls as they are laid out, whenever they were made."""

from collections.abc import Iterator
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QGridLayout, QLayout, QWidget

_OWN = Qt.FindChildOption.FindDirectChildrenOnly


def move_focus(window: QWidget, forward: bool) -> bool:
    """False if the keyboard is on none of the controls, and so there is no next one."""
    stops, reason = list(_stops(window)), Qt.FocusReason
    if window.focusWidget() not in stops:
        return False
    place = stops.index(window.focusWidget()) + (1 if forward else -1)
    why = reason.TabFocusReason if forward else reason.BacktabFocusReason
    stops[place % len(stops)].setFocus(why)
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return True


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        if isinstance(widget, QAbstractItemView):
            return
    children = widget.findChildren(QWidget, options=_OWN)
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    layout = widget.layout()
    for child in dict.fromkeys([*(_laid_out(layout, children) if layout else ()), *by_place]):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    # Not by `itemAt`: PySide keeps the item after Qt has freed it with its widget, and crashes.
    inner = layout.findChildren(QLayout, options=_OWN)
    own: list[Any] = [*inner, *widgets]
    parts = {layout.indexOf(part): part for part in own}
    places = sorted(parts.keys() - {-1})
    if isinstance(layout, QGridLayout | QFormLayout):  # These count in the order of adding.
        places.sort(key=lambda at: cast(tuple[int, ...], layout.getItemPosition(at))[0])
    for part in map(parts.__getitem__, places):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
