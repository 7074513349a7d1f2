"""The white boxes that every panel is laid out in."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import MARGIN, W, styled


class Card(QFrame):
    """Content goes in `body`; small controls go in `header`, to the right of the title."""

    def __init__(self, title: str = "", *, flat: bool = False) -> None:
        """A `flat` one has no box: it is a section of another card."""
        super().__init__()
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        if not flat:
            styled(self, "card")
            self.body.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, MARGIN - 2)
        self.body.setSpacing(6)
        self.header = QHBoxLayout()
        self.title = label(title, "heading")
        if title:
            self.header.addWidget(self.title, 1)
            self.body.addLayout(self.header)


def scrolling(content: QWidget) -> QScrollArea:
    """For what may be taller than its card."""
    scroll = QScrollArea(widgetResizable=True)
    scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroll.setWidget(content)
    return scroll


def squeezable(widget: W) -> W:
    """For users' names, which must not widen the window however long they are."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


class TabsCard(Card):
    def __init__(self, tabs: QTabWidget) -> None:
        super().__init__()
        self.body.setContentsMargins(MARGIN, 2, MARGIN, MARGIN - 2)
        self.body.addWidget(tabs, 1)
