"""The widgets that a window shows, and where each is."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

FIELDS = (QComboBox, QAbstractSpinBox, QLineEdit, QAbstractItemView, QPlainTextEdit, QTextEdit)
CONTROLS = (*FIELDS, QAbstractButton, QAbstractSlider, QGraphicsView, QProgressBar)


def ancestors(widget):
    while not widget.isWindow():
        yield (widget := widget.parentWidget())


def in_view(window, kinds):
    """Not the inner parts of Qt's own controls, such as a table's headers."""
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds) and widget.isVisible() and widget.window() is window
        if not any(isinstance(above, (*CONTROLS, QTabBar)) for above in ancestors(widget))
        if not isinstance(widget, QHeaderView) and not widget.inherits("QScrollBar")
    ]


def where(widget):
    ours = [type(w).__name__ for w in ancestors(widget) if "workbench" in type(w).__module__]
    ours = [name for name in ours if name not in ("Scroller", "Reflow", "Card", "Tabs")]
    words = widget.accessibleName() or widget.property("text") or ""
    return f"{'/'.join(ours[1::-1])}/{type(widget).__name__} {words[:40]!r}"
