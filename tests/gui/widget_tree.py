"""The widgets that a window shows, and where each is."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

FIELDS = (QComboBox, QAbstractSpinBox, QLineEdit, QAbstractItemView, QPlainTextEdit, QTextEdit)
CONTROLS = (*FIELDS, QAbstractButton, QAbstractSlider, QGraphicsView, QProgressBar)


def ancestors(widget):
    while not widget.isWindow():
        yield (widget := widget.parentWidget())


def in_view(parent, kinds):
    """Not the inner parts of Qt's own controls, such as a table's headers."""
    found = []
    for child in parent.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            if isinstance(child, kinds) and not isinstance(child, QScrollBar):
                found.append(child)
            if not isinstance(child, (*CONTROLS, QTabBar)):
                found += in_view(child, kinds)
    return found


def where(widget):
    ours = [type(w).__name__ for w in ancestors(widget) if "workbench" in type(w).__module__]
    ours = [name for name in ours if name not in ("Scroller", "Reflow", "Card", "Tabs")]
    words = widget.accessibleName() or widget.property("text") or ""
    return f"{'/'.join(ours[1::-1])}/{type(widget).__name__} {words[:40]!r}"
