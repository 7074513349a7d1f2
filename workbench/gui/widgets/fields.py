"""Plain Qt fields, set up as the window uses them. Each has a name for screen readers."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from workbench.gui.widgets.items import WrappedItems
from workbench.gui.widgets.theme import W


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def search_field(name: str, hint: str, search: Callable[[str], object]) -> QLineEdit:
    field = named(QLineEdit(placeholderText=hint, clearButtonEnabled=True), name)
    field.textChanged.connect(search)
    return field


def text_view(name: str, text: str = "", *, wrap: bool = True) -> QPlainTextEdit:
    view = named(QPlainTextEdit(text, readOnly=True), name)
    if not wrap:
        view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return view


def text_list(name: str, spacing: int, *, wrap: bool = False) -> QListWidget:
    """Makes a list that never scrolls sideways."""
    view = named(QListWidget(), name)
    view.setSpacing(spacing)
    if wrap:
        view.setWordWrap(True)
        view.setResizeMode(QListWidget.ResizeMode.Adjust)
        view.setItemDelegate(WrappedItems(view))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return view
