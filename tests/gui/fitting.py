"""Finds widgets that overlap, are cut off or lie off the screen, in whatever a window shows."""

from itertools import combinations

from PySide6.QtCore import QMargins, QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QMainWindow,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QTableView,
)

from tests.gui.widget_tree import CONTROLS, ancestors, in_view, where
from workbench.figures.plot import Plot
from workbench.gui.widgets import screen
from workbench.gui.widgets.eliding import Elider

LAPTOP, HALF_SCREEN = QSize(1280, 640), QSize(960, 640)
"""What a title bar and a task bar leave of 1920 x 1080 at 150%, and the half of a larger screen."""
_SLACK = 2
_FLAT = 44
"""A plot or table with less height than this shows nothing."""


def let_layouts_settle():
    for _ in range(10):  # Each level of nested layouts takes a turn.
        QApplication.processEvents()


def _parts(window):
    on_buttons = [w for b in in_view(window, QAbstractButton) for w in b.findChildren(QLabel)]
    return in_view(window, (QLabel, QTabBar, *CONTROLS)), on_buttons


def _box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _in_sight(widget):
    box = _box(widget)
    for above in ancestors(widget):
        box &= _box(above)
    return box


def overlapping(window):
    for parts in _parts(window):
        boxes = [(part, _in_sight(part)) for part in parts]
        for (one, first), (other, second) in combinations(boxes, 2):
            shared = first & second
            if min(shared.width(), shared.height()) > _SLACK:
                yield f"Overlap: {where(one)} and {where(other)}"


def _sticks_out(widget):
    """Of a widget around it. What a scroll bar can bring into sight does not count."""
    box = _box(widget).adjusted(_SLACK, _SLACK, -_SLACK, -_SLACK)
    for above in ancestors(widget):
        if isinstance(area := above.parentWidget(), QScrollArea) and above is area.viewport():
            return _sticks_out(area)
        if box.isValid() and not _box(above).contains(box):
            return True
    return False


def _room_needed(part):
    if isinstance(part, QLabel) and part.wordWrap():
        # Qt breaks lines only between words, so this is wider only if a word does not fit.
        room = QRect(0, 0, part.contentsRect().width(), 0)
        lines = part.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, part.text())
        plain = part.textFormat() is not Qt.TextFormat.RichText
        return QSize(lines.width() if plain else 0, part.heightForWidth(part.width()))
    if isinstance(part, QComboBox):
        part.initStyleOption(option := QStyleOptionComboBox())
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        frame = part.width() - part.style().subControlRect(kind, option, field, part).width()
        words = part.fontMetrics().horizontalAdvance(part.currentText())
        return QSize(words + frame, part.sizeHint().height())
    if isinstance(part, QGraphicsView):
        return QSize(_FLAT, _FLAT)
    if isinstance(part, QAbstractItemView):
        return QSize(_FLAT, _FLAT).boundedTo(part.sizeHint())
    if isinstance(part, QTabBar):
        return QSize(sum(part.tabRect(tab).width() for tab in range(part.count())), 0)
    worded = isinstance(part, QLabel | QAbstractButton) and part.text()
    return part.sizeHint() if worded else QSize()


def cut_off(window):
    for part in (part for parts in _parts(window) for part in parts):
        lacking = _room_needed(part) - part.size()
        too_narrow = lacking.width() > _SLACK and not part.findChild(Elider)
        if too_narrow or lacking.height() > _SLACK or _sticks_out(part):
            yield f"Cut off: {where(part)}"
    for plot in in_view(window, Plot):
        for title in (plot.getAxis(side).label for side in ("left", "bottom")):
            box = plot.mapFromScene(title.sceneBoundingRect()).boundingRect()
            inked = box.marginsRemoved(
                QMargins() + round(title.document().documentMargin() + _SLACK)
            )
            if title.isVisible() and not plot.rect().contains(inked):
                yield f"Cut off: the axis title {title.toPlainText()!r} of {where(plot)}"
    for table in in_view(window, QTableView):
        header = table.horizontalHeader()
        for column in range(header.count() if header.isVisible() else 0):
            words = str(table.model().headerData(column, Qt.Orientation.Horizontal))
            if 0 < header.sectionSize(column) < header.fontMetrics().size(0, words).width():
                yield f"Cut off: the heading {words!r} of {where(table)}"
    for area in in_view(window, QScrollArea):
        if area.horizontalScrollBar().maximum() > _SLACK:
            yield f"Scrolls sideways: {where(area)}"
        if area.parentWidget() is window and isinstance(window, QMainWindow):
            yield from ["The whole window scrolls"] * bool(area.verticalScrollBar().maximum())


def misfits(window):
    """The main window is tried at both sizes. Any other is judged as it opened."""
    found = set()
    for size in (HALF_SCREEN, LAPTOP) if isinstance(window, QMainWindow) else (None,):
        if size:
            window.resize(size)
        let_layouts_settle()
        if (
            window.size() != size
            if size
            else not screen.free_area(window).contains(window.frameGeometry())
        ):
            found.add(f"Not wholly on screen: {where(window)} {window.geometry().getRect()}")
        at = f" at {size.width()}" if size else ""
        found |= {fault + at for find in (overlapping, cut_off) for fault in find(window)}
    return found
