"""PySide crashes, much later, if it still holds a layout's item that Qt has freed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidgetItem
from shiboken6 import getAllValidWrappers


def held_items():
    return {item for item in getAllValidWrappers() if isinstance(item, QWidgetItem)}


def test_the_tab_key_makes_python_hold_no_item_of_a_layout(window, visit, qtbot):
    panel = visit("stack")
    panel.run_button.setFocus()
    before = held_items()
    qtbot.keyClick(panel.run_button, Qt.Key.Key_Tab)
    assert not panel.run_button.hasFocus()
    assert held_items() <= before
