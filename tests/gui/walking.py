"""What every window and dialog must get right, found by walking whatever widgets it has."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMenu,
    QPushButton,
    QRadioButton,
    QTabBar,
    QTabWidget,
    QToolButton,
)

from tests.gui.fitting import misfits
from tests.gui.widget_tree import CONTROLS, ancestors, in_view, where
from workbench.gui.stack.level_1 import Level1Choice
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.enabling import WHY_NOT

_MOST_ENTRIES = 30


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


def out_of_order(window):
    """Tab reaches every control, and each step goes down or to the right."""
    wanted = [
        control
        for control in in_view(window, (*CONTROLS, QTabBar))
        if control.isEnabled() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not isinstance(control, QRadioButton) or control.isChecked()  # Arrows reach the others.
    ]
    if not wanted or wanted == getattr(window, "last_walked", None):
        return
    window.last_walked = wanted  # Most entries of a list show the same controls.
    window.activateWindow()
    QApplication.processEvents()
    assert QApplication.activeWindow() is window, QApplication.activeWindow().windowTitle()
    wanted[0].setFocus()
    met = []
    while (focused := QApplication.focusWidget()) not in met:
        met.append(focused)
        QTest.keyClick(focused, Qt.Key.Key_Tab)
    yield from (f"Tab never reaches {where(control)}" for control in wanted if control not in met)

    def box(widget, other):
        # What is scrolled out of sight would seem to lie below the controls under its frame.
        frames = [w for w in ancestors(widget) if w.inherits("QScrollArea")]
        part = [widget, *(frame for frame in frames if not frame.isAncestorOf(other))][-1]
        return QRect(part.mapTo(window, QPoint()), part.size())

    back = []
    for one, other in pairwise([*met, met[0]]):
        first, second = box(one, other), box(other, one)
        if second.center().y() <= first.bottom() and second.center().x() <= first.right():
            back.append(f"{where(one)} to {where(other)}")
    if len(back) > 1:  # One step goes round, from the last control to the first.
        yield f"Tab goes backwards: {back}"


def faults(window):
    found = misfits(window)
    return found | {f for find in (nameless, silently_off, out_of_order) for f in find(window)}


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


def entries(root, settle, known=()):
    """Picks each entry of each list below `root` that changes what a sub-tab shows, in turn."""
    lists = _in_sub_tab(root, QComboBox)
    for choice in lists:
        edits = isinstance(choice, NameChoice | Level1Choice)
        if choice in known or edits or not choice.isVisible():
            continue
        first = choice.currentIndex()
        for entry in (*range(min(choice.count(), _MOST_ENTRIES)), first):
            if entry != choice.currentIndex():
                choice.setCurrentIndex(entry)
                choice.activated.emit(entry)
                settle()
                if entry != first:
                    yield choice.currentText()
                    yield from entries(root, settle, (*known, *lists))


def _in_sub_tab(root, kind):
    return [
        one
        for one in in_view(root, kind)
        if one.isEnabled()
        if sum(isinstance(above, QTabWidget) for above in ancestors(one)) > 1
    ]


def views(root, settle):
    """Every page below `root`, and on each one every round button and every entry of a list."""
    for page in pages(root, settle):
        yield page
        for button in _in_sub_tab(root, QPushButton):  # Some pages are empty until it is pressed.
            if button.property("look") == "primary" and not button.text().endswith("…"):
                button.click()
                settle()
                yield f"{page}: {button.text()}"
        buttons = _in_sub_tab(root, QRadioButton)
        for button in sorted(buttons, key=QRadioButton.isChecked):  # The first choice comes back.
            button.click()
            settle()
            yield f"{page}: {button.text()}"
        yield from (f"{page}: {entry}" for entry in entries(root, settle))
