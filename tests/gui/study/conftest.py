import pytest
from PySide6.QtCore import Qt

from tests.gui.driving import open_tab
from tests.gui.forest import QUICK, run
from tests.gui.projects.conftest import launch
from tests.studies import write_set

__all__ = ["launch", "run"]


@pytest.fixture
def folder(tmp_path):
    """Three small sets, and a file that cannot be read."""
    (tmp_path / "sets").mkdir()
    for seed, name in enumerate(("=1+1", "a&b", "樫")):
        write_set(tmp_path / "sets" / f"{name}.csv", seed)
    (tmp_path / "sets" / "empty.csv").touch()
    return tmp_path / "sets"


@pytest.fixture
def study(window):
    """The Study tab, with quick settings on the other tabs."""
    window.show_tab(window.panels.indexOf(window.panels.study))
    window.panels.stack.choices.set_settings(QUICK)
    for name, value in (("repeats", 2), ("pool_size", 6)):
        window.panels.prune.form.editors[name].setValue(value)
    return window.panels.study


@pytest.fixture
def filled(study, folder, settle):
    study.add([folder])
    settle()
    return study


@pytest.fixture
def finished(filled, click, settle):
    click(filled.run_button)
    settle()
    assert filled.result.finished, filled.notice.text()
    return filled


@pytest.fixture
def look_at(study, settle):
    """Call it with the name of a view, to open that."""

    def open_view(name):
        page = getattr(study, name)
        open_tab(study.tabs, page)
        settle()
        return page

    return open_view


@pytest.fixture
def press_row(qtbot):
    """Call it to click, or double-click, the row of that name."""

    def press(table, name, column=0, double=False):
        row = [texts[0] for texts in table.texts()].index(name)
        where = table.visualRect(table.model().index(row, column)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=where)
        if double:
            qtbot.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=where)

    return press
