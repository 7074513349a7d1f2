"""The white boxes that every panel is laid out in."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QTabWidget, QWidget

from workbench.gui.widgets.eliding import Elider, Worded
from workbench.gui.widgets.layouts import Part, fill, side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.scrolling import Scroller
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.theme import MARGIN, W, styled
from workbench.report.document import Table

_LEAST_USEFUL = 100
"""With less height than this for a plot or table, its page scrolls."""


class Card(QFrame):
    """Content goes in `body`; small controls go in `header`, to the right of the title."""

    def __init__(self, title: str = "", *parts: Part, flat: bool = False) -> None:
        """A `flat` one has no box: it is a section of another card."""
        super().__init__()
        self.body = stacked(on=self)
        if not flat:
            styled(self, "card")
            self.body.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, MARGIN - 2)
        self.body.setSpacing(6)
        self.header = QHBoxLayout()
        self.title = label(title, "heading", wrap=flat)
        if title:
            self.header.addWidget(self.title, 1)
            self.body.addLayout(self.header)
        fill(self.body, *parts)


class TableCard(Card):
    """A result table under its title, with its caption below."""

    def __init__(self, *, wide: int = 0, whole: bool = False) -> None:
        super().__init__("Table", flat=True)
        self.table = ResultTable(wide=wide, whole=whole)
        self.caption = label(look="muted", wrap=True)
        fill(self.body, (self.table, 1), self.caption)

    def show_table(self, table: Table, hint: str = "") -> None:
        """`hint` follows the caption, and says what can be done with the table in the window."""
        self.title.setText(table.title)
        self.caption.setText(f"{table.caption} {hint}".strip())
        self.caption.setVisible(bool(table.caption or hint))
        self.table.show_table(table)


def drop_zone(title: str, kinds: str, buttons: Sequence[QWidget], remark: str) -> QFrame:
    """Makes a dashed box that invites a file, and says what kinds of file it takes."""
    zone, first = styled(QFrame(), "drop"), (label(title, "lead"), label(kinds, "muted", wrap=True))
    for words in (*first, last := label(remark, "muted", wrap=True)):
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    row = side_by_side(None, *buttons, None)
    stacked(None, *first, 14, row, 14, last, None, on=zone, margins=(9, 9, 9, 9))
    return zone


def yielding(widget: W) -> W:
    """Makes a plot or table take the room that it is given, whatever size it would wish for."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    widget.setMinimumHeight(max(widget.minimumHeight(), _LEAST_USEFUL))
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    """Wraps content that may be taller than its card, so that it scrolls."""
    return Scroller(content)


def squeezable(widget: W) -> W:
    """Keeps a widget that shows users' names from widening the window, however long they are."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    if isinstance(widget, Worded) and not widget.property("wordWrap"):
        Elider(widget)
    return widget


class TabsCard(Card):
    def __init__(self, tabs: QTabWidget) -> None:
        super().__init__()
        self.body.setContentsMargins(MARGIN, 2, MARGIN, MARGIN - 2)
        self.body.addWidget(tabs, 1)
