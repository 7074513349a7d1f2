"""What every window and dialog must get right, found by walking whatever widgets it has."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QRadioButton,
    QSizePolicy,
    QTabBar,
    QTabWidget,
    QTextEdit,
    QToolButton,
    QWidget,
)

from workbench.gui.widgets.enabling import WHY_NOT

SMALL_SCREEN = (1366, 700)
"""What a title bar and a task bar leave of 1366 x 768."""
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
    words = widget.accessibleName() or widget.property("text") or ""
    return f"{'/'.join(ours[1::-1])}/{type(widget).__name__} {words[:40]!r}"


def nameless(window):
    for control in in_view(window, CONTROLS):
        spoken = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
        # On Linux a drop-down gives its value as its name.
        if not (control.accessibleName() if isinstance(control, QComboBox) else spoken):
            yield f"No accessible name: {where(control)}"


def silently_off(window):
    for control in in_view(window, CONTROLS):
        action = isinstance(control, QToolButton) and control.defaultAction()
        speakers = [action] if action else [control, *ancestors(control)]
        if not control.isEnabled() and not any(one.property(WHY_NOT) for one in speakers):
            yield f"Off, and does not say why: {where(control)}"
    for bar in in_view(window, QTabBar):
        for tab in range(bar.count()):
            if bar.isTabVisible(tab) and not (bar.isTabEnabled(tab) or bar.tabToolTip(tab)):
                yield f"Off, and does not say why: the tab {bar.tabText(tab)}"
    for menu in window.findChildren(QMenu):
        if menu.parentWidget().isVisible() or menu.title():
            menu.aboutToShow.emit()
            for action in menu.actions():
                told = action.property(WHY_NOT) and menu.toolTipsVisible()
                if action.isVisible() and action.text() and not (action.isEnabled() or told):
                    yield f"Off, and does not say why: the menu item {action.text()}"


def cut_off(window):
    if window.width() > SMALL_SCREEN[0] or window.height() > SMALL_SCREEN[1]:
        yield f"Too large for a small screen: {where(window)} {window.size().toTuple()}"
    for part in in_view(window, (QLabel, QAbstractButton, QTabBar)):
        if isinstance(part, QLabel) and part.wordWrap():
            fits = part.heightForWidth(part.width()) <= part.height() + 2
        else:
            squeezable = part.sizePolicy().horizontalPolicy() is QSizePolicy.Policy.Ignored
            fits = squeezable or part.sizeHint().width() <= part.width() + 2
        if not fits or part.x() + part.width() > part.parentWidget().width():
            yield f"Cut off: {where(part)}"


def out_of_order(window):
    """Tab reaches every control, and each step goes down or to the right."""
    wanted = [
        control
        for control in in_view(window, (*CONTROLS, QTabBar))
        if control.isEnabled() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not isinstance(control, QRadioButton) or control.isChecked()  # Arrows reach the others.
    ]
    if not wanted:
        return
    window.activateWindow()
    QApplication.processEvents()
    assert QApplication.activeWindow() is window, QApplication.activeWindow().windowTitle()
    wanted[0].setFocus()
    met = []
    while (focused := QApplication.focusWidget()) not in met:
        met.append(focused)
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    yield from (f"Tab never reaches {where(control)}" for control in wanted if control not in met)

    def box(widget):
        # What is scrolled out of sight would seem to lie below the controls under its frame.
        frame = next((w for w in ancestors(widget) if w.inherits("QScrollArea")), None)
        return frame, QRect(widget.mapTo(window, QPoint()), widget.size())

    back = []
    for one, other in pairwise([*met, met[0]]):
        (frame, first), (next_frame, second) = box(one), box(other)
        if frame is not next_frame:
            first, second = box(frame or one)[1], box(next_frame or other)[1]
        if second.center().y() <= first.bottom() and second.center().x() <= first.right():
            back.append(f"{where(one)} to {where(other)}")
    if len(back) > 1:  # One step goes round, from the last control to the first.
        yield f"Tab goes backwards: {back}"


def faults(window):
    for _ in range(6):  # Each level of nested layouts takes a turn.
        QApplication.processEvents()
    return {f for find in (cut_off, nameless, silently_off, out_of_order) for f in find(window)}


def pages(root, settle):
    """Brings each tab below `root` into view in turn, and then each of that tab's own."""
    settle()
    for button in root.findChildren(QAbstractButton):
        if button.isVisible() and button.text() == "Advanced":
            button.setChecked(True)
    found = [root] if isinstance(root, QTabWidget) else root.findChildren(QTabWidget)
    tabs = next((tabs for tabs in found if tabs.isVisible()), None)
    if tabs is None:
        yield ""
        return
    first = tabs.currentIndex()
    for tab in range(tabs.count()):
        if tabs.isTabEnabled(tab) and tabs.isTabVisible(tab):
            tabs.setCurrentIndex(tab)
            for inner in pages(tabs.widget(tab), settle):
                yield f"{tabs.tabText(tab)} {inner}".strip()
    tabs.setCurrentIndex(first)
