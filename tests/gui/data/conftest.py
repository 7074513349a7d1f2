import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit, QPushButton

from tests.small_tables import dates, table
from workbench.gui.data.panel import DataPanel
from workbench.gui.data.step_dialog import StepDialog
from workbench.gui.data.workspace import Workspace

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def nests():
    random = np.random.default_rng(1)
    return table(
        {
            "row": np.arange(60),
            "seen": dates("seen", *(np.datetime64("2021-01-01") + random.integers(0, 700, 60))),
            "<b>mass</b> a&b": [None, *random.normal(20, 2, 59).round(2)],
            "eggs": random.integers(1, 5, 60),
            "habitat": ["wood", "Wood ", "marsh", "wood", "heath"] * 12,
            "fate": ["lost", "fledged"] * 30,
        }
    )


class User:
    """Works the Data panel with the mouse and keyboard."""

    def __init__(self, qtbot, jobs, settle, shown):
        self.qtbot, self.settle, self.shown = qtbot, settle, shown
        self.workspace = Workspace(jobs)
        self.panel = DataPanel(self.workspace, jobs)
        qtbot.addWidget(self.panel)
        self.panel.resize(1366, 680)
        self.panel.show()

    @property
    def table(self):
        self.settle()
        return self.workspace.table

    def open(self, table):
        self.workspace.open(table)
        self.settle()

    def click(self, words, within=None):
        self.settle()
        QApplication.processEvents()
        buttons = (within or self.panel).findChildren(QPushButton)
        self.press(next(b for b in buttons if b.text() == words and b.isVisible()))

    def press(self, widget):
        self.qtbot.mouseClick(widget, LEFT)
        self.settle()

    def click_cell(self, view, row, column=0, *, adding=False, tick=False):
        area = view.visualRect(view.model().index(row, column))
        point = area.center()
        if tick:
            point.setX(area.left() + 10)
        keys = Qt.KeyboardModifier.ControlModifier if adding else Qt.KeyboardModifier.NoModifier
        self.qtbot.mouseClick(view.viewport(), LEFT, keys, point)
        self.settle()

    def select(self, *names):
        listed = [column.name for column in self.panel.columns.model.columns]
        for name in names:
            self.click_cell(self.panel.columns.view, listed.index(name), adding=name != names[0])

    def show_tab(self, position):
        bar = self.panel.views.tabs.tabBar()
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(position).center())
        self.settle()

    def choose(self, menu, words):
        """Returns the dialog, if the item opens a step's."""
        menu.popup(self.panel.pos())
        action = next(action for action in menu.actions() if action.text() == words)
        assert action.isEnabled()
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()
        return next((d for d in self.panel.findChildren(StepDialog) if d.isVisible()), None)

    def edit_columns(self, words):
        return self.choose(self.panel.column_button.menu(), words)

    def edit_rows(self, words):
        return self.choose(self.panel.row_button.menu(), words)

    def pick(self, combo, words):
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(words), 0))
        self.qtbot.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, line, words):
        line.selectAll()
        self.qtbot.keyClicks(line, words)
        self.settle()

    def confirm(self, dialog):
        self.press(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))

    def name_file(self, path):
        dialog = self.shown(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()


@pytest.fixture
def user(qtbot, jobs, settle, shown, nests):
    user = User(qtbot, jobs, settle, shown)
    user.open(nests)
    return user
