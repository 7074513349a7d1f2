import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.gui.driving import open_tab
from workbench.engine.catalogue import learners_named


@pytest.fixture
def quick(visit):
    """Call it to get the panel with three fast members on three folds."""

    def set_up(example="Iris"):
        panel = visit("stack", example)
        members = learners_named("nb,c45,discriminant")
        panel.choices.set_settings(panel.choices.settings().changed(members=members, folds=3))
        return panel

    return set_up


@pytest.fixture
def run(click, settle):
    def press_run(panel):
        click(panel.run_button)
        settle()
        assert panel.result, panel.notice.text()
        return panel.result

    return press_run


@pytest.fixture
def open_page(settle):
    def click_tab(panel, title):
        [page] = (page for page in panel.pages if page.title == title)
        open_tab(panel.tabs, page)
        settle()
        return page

    return click_tab


@pytest.fixture
def select(qtbot):
    """Picks from a drop-down's list, or a button's menu, by the words shown."""

    def pick(widget, words):
        assert widget.isVisible() and widget.isEnabled()
        if hasattr(widget, "menu"):
            view = widget.menu()
            view.popup(widget.mapToGlobal(QPoint()))
            view.setActiveAction(next(a for a in view.actions() if a.text() == words))
        else:
            widget.showPopup()
            view = widget.view()
            assert widget.findText(words) >= 0
            view.setCurrentIndex(widget.model().index(widget.findText(words), 0))
        qtbot.keyClick(view, Qt.Key.Key_Return)

    return pick


@pytest.fixture
def untick(click, settle):
    def click_box(table, row):
        box = table.visualItemRect(table.item(row, 0))
        click(table.viewport(), QPoint(box.left() + 10, box.center().y()))
        QApplication.processEvents()
        settle()

    return click_box
