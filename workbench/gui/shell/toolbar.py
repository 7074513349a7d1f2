"""The commonest commands as buttons. They share the menu bar's line, and so cost no height."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QToolBar

from workbench.gui.widgets.theme import icon

_GROUPS = (("Open", "Save"), ("Undo", "Redo"), ("Run", "Stop"), ("Help",))


def add_toolbar(window: QMainWindow, actions: Mapping[str, QAction]) -> QToolBar:
    tools = QToolBar("Toolbar", movable=False, iconSize=QSize(14, 14))
    tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    tools.toggleViewAction().setVisible(False)
    for group in _GROUPS:
        if tools.actions():
            tools.addSeparator()
        for name in group:
            actions[name].setIcon(icon(name.lower()))
            actions[name].setIconText(name)
            actions[name].setIconVisibleInMenu(False)
            tools.addAction(actions[name])
            # The keyboard has the menus and their shortcuts.
            tools.widgetForAction(actions[name]).setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if window.menuBar().isNativeMenuBar():
        window.addToolBar(tools)
    else:
        window.menuBar().setCornerWidget(tools)
    return tools
