"""That the search for misfits can fail, and the shared widgets that make a window fit."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QLabel, QPushButton, QTableWidget, QTabWidget, QWidget

from tests.gui.fitting import cut_off, let_layouts_settle, misfits, overlapping
from workbench.figures.plot import Plot
from workbench.gui.widgets.cards import scrolling, squeezable
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.reflow import Reflow

WORDS = "These words need more than one line of a narrow window."


@pytest.fixture
def host(qtbot):
    qtbot.addWidget(window := QWidget())
    window.setGeometry(50, 50, 400, 300)
    return window


def shown(window):
    window.show()
    let_layouts_settle()
    return window


def drop_down():
    (choice := DropDown("Choice")).fill([(0, WORDS)])
    return choice


def tabs():
    many = QTabWidget()
    for number in range(5):
        many.addTab(QWidget(), f"Tab {number}")
    return many


def table():
    (cells := QTableWidget(1, 1)).setHorizontalHeaderLabels([WORDS])
    return cells


@pytest.mark.parametrize(
    ("make", "bad", "fault"),
    [
        (lambda: QLabel(WORDS), (0, 0, 100, 30), "Cut off"),
        (lambda: QLabel(WORDS), (0, 0, 400, 8), "Cut off"),
        (lambda: QLabel(WORDS, wordWrap=True), (0, 0, 100, 30), "Cut off"),
        (lambda: QLabel("Unbreakable", wordWrap=True), (0, 0, 30, 200), "Cut off"),
        (lambda: QPushButton("Button"), (370, 0, 100, 30), "Cut off"),
        (drop_down, (0, 0, 150, 30), "Cut off"),
        (tabs, (0, 0, 150, 100), "Cut off"),
        (Plot, (0, 0, 400, 20), "Cut off"),
        (lambda: Plot(x_label="Unbreakable" * 3), (0, 0, 150, 200), "Cut off"),
        (lambda: scrolling(QLabel(WORDS)), (0, 0, 150, 100), "Scrolls sideways"),
    ],
)
def test_each_kind_of_clipping_is_found_until_there_is_room(host, make, bad, fault):
    (part := make()).setParent(host)
    part.setGeometry(*bad)
    assert {found.partition(":")[0] for found in misfits(shown(host))} == {fault}
    part.setGeometry(0, 0, 400, 300)
    assert not misfits(host)


def test_a_clipped_heading_is_found(host):
    stacked(cells := table(), on=host)
    assert any("heading" in fault for fault in cut_off(shown(host)))
    cells.resizeColumnsToContents()
    assert not misfits(host)


def test_a_caption_over_a_table_is_found(host):
    QTableWidget(host).setGeometry(0, 0, 400, 200)
    (caption := QLabel(WORDS, host)).setGeometry(0, 190, 400, 30)
    assert len(list(overlapping(shown(host)))) == 1
    caption.move(0, 200)
    assert not misfits(host)


def test_a_window_off_the_screen_is_found(host):
    host.move(host.screen().geometry().right() - 100, 0)
    assert any(fault.startswith("Not wholly") for fault in misfits(shown(host)))


def test_wrapped_text_keeps_its_lines_inside_tabs(host):
    """With Qt's own label, the tabs are squeezed and the text is cut off."""
    for words, fits in (
        (QLabel(WORDS * 12, wordWrap=True), False),
        (label(WORDS * 12, wrap=True), True),
    ):
        stacked(pages := QTabWidget(), on=(window := QWidget(host, host.windowType())))
        pages.addTab(words, "Tab")
        window.resize(300, 100)
        assert (not list(cut_off(shown(window)))) == fits


def test_columns_fold_in_reading_order_and_back(host):
    stacked(page := Reflow(), on=host)
    top, left, right, lower_right, foot = parts = [QTableWidget() for _ in range(5)]
    page.grid.addWidget(foot, 3, 0, 1, 2)
    page.grid.addWidget(lower_right, 2, 1)
    page.grid.addLayout(stacked(right), 1, 1)
    page.grid.addWidget(left, 1, 0, 2, 1)
    page.grid.addWidget(top, 0, 0, 1, 2)
    page.grid.setColumnStretch(0, 2)
    page.grid.setColumnStretch(1, 1)
    host.resize(780, 600)
    shown(host)
    wide = [part.geometry() for part in parts]
    assert left.y() == right.y() and left.width() == pytest.approx(2 * right.width(), abs=2)
    host.resize(500, 400)
    let_layouts_settle()
    assert sorted(parts, key=QWidget.y) == parts and len({part.width() for part in parts}) == 1
    assert page.verticalScrollBar().maximum() and not misfits(host)
    host.resize(780, 600)
    let_layouts_settle()
    assert [part.geometry() for part in parts] == wide


def test_a_row_of_controls_takes_more_lines(host):
    buttons = [QPushButton(f"Button number {number}") for number in range(4)]
    stacked(Flow(*buttons), squeezable(label(WORDS * 3)), None, on=host)
    assert not misfits(shown(host))
    assert buttons[0].y() == buttons[1].y() < buttons[2].y() == buttons[3].y()


def test_a_dialog_too_tall_for_the_screen_scrolls_above_its_buttons(host, monkeypatch):
    monkeypatch.setattr("workbench.gui.widgets.screen.free_area", lambda _: QRect(0, 0, 640, 400))
    dialog = Dialog(shown(host), "Tall")
    dialog.lay_out(words := label(WORDS, wrap=True), buttons := dialog.button_box(Button.Close))
    dialog.open_at_width(900)
    assert not misfits(shown(dialog)) and dialog.height() < 150
    words.setText(WORDS * 100)
    assert not misfits(dialog) and 350 < dialog.height() < words.height()
    assert dialog.rect().contains(buttons.geometry())


OPENING = """
import os, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from workbench.gui.background.jobs import JobRunner
from workbench.gui.preferences import preferences
from workbench.gui.shell.window import MainWindow
from workbench.gui.widgets.theme import apply_theme

apply_theme(app := QApplication([]))
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
JobRunner.start = lambda *_, **__: None
(window := MainWindow(JobRunner())).show()
app.processEvents()
area = window.screen().availableGeometry()
# The title bar is drawn by the system, which this platform lacks.
print(area.width(), area.contains(window.geometry().adjusted(0, -30, 0, 0)), flush=True)
if sys.argv[1:]:
    window.setGeometry(700, 500, 1800, 900)
    (kept := preferences()).setValue("geometry", window.saveGeometry())
    kept.sync()
os._exit(0)
"""


@pytest.mark.slow
def test_the_window_opens_on_a_scaled_laptop_at_first_and_after_a_large_screen(tmp_path):
    def opened_on(width, height, scale, *leave_large):
        screen = {"name": "Screen", "x": 0, "y": 0, "width": width, "height": height}
        (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
        variables = {
            "QT_QPA_PLATFORM": "offscreen:configfile=screen.json",
            "QT_SCALE_FACTOR": scale,
            "PYTHONPATH": str(Path(__file__).parents[2]),
        }
        command = [sys.executable, "-c", OPENING, *leave_large]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | variables).split()

    assert opened_on(1920, 1008, "1.5") == [b"1280", b"True"]
    assert opened_on(2560, 1440, "1", "leave it large") == [b"2560", b"True"]
    assert opened_on(1920, 1008, "1.5") == [b"1280", b"True"]
