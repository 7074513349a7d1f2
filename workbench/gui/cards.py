"""The white boxes that every panel is laid out in."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from workbench.gui.messages import label
from workbench.gui.theme import MARGIN, styled


class Card(QFrame):
    """Content goes in `body`; small controls go in `header`, to the right of the title."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        styled(self, "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, MARGIN - 2)
        self.body.setSpacing(6)
        self.header = QHBoxLayout()
        self.title = label(title, "heading")
        if title:
            self.header.addWidget(self.title, 1)
            self.body.addLayout(self.header)
