import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTableView,
    QTableWidgetSelectionRange,
    QVBoxLayout,
)

from tests.gui.driving import centre_of, open_tab
from workbench.gui.prune.members import MemberDialog
from workbench.gui.reporting import exports
from workbench.gui.reporting.dialog import ReportDialog
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Name, Table, number

pytestmark = pytest.mark.usefixtures("plain_dialogs")


@pytest.fixture
def plain_dialogs(qapp):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    yield
    qapp.clipboard().clear()


@pytest.fixture
def plants(window, settle, tmp_path):
    random = np.random.default_rng(0)
    rows = [f"{n % 2 + random.normal():.11f};{('=1+1', '樫')[n % 2]}\n" for n in range(40)]
    (tmp_path / "plants.csv").write_text("<b>x</b>;kind\n" + "".join(rows), encoding="utf-8")
    window.open_file(tmp_path / "plants.csv")
    settle()
    return window.panels


@pytest.fixture
def save_as(shown, settle, tmp_path):
    def answer(name):
        dialog = shown(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / name))
        dialog.accept()
        settle()
        return tmp_path / name

    return answer


@pytest.fixture
def right_click(qtbot):
    """Call it with a widget for the entries of its menu, by their first words."""

    def open_menu(widget, at=QPoint(20, 10)):  # noqa: B008
        seen = []

        def look():
            menu = QApplication.activePopupWidget()
            seen.append({a.text().split(" as")[0]: a for a in menu.actions()} if menu else {})
            if menu:
                menu.close()

        QTimer.singleShot(0, look)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        QApplication.sendEvent(widget.viewport(), event)
        qtbot.waitUntil(lambda: bool(seen))
        return seen[0]

    return open_menu


@pytest.fixture
def copy(qtbot, settle):
    def press(widget):
        widget.setFocus()
        qtbot.keyClick(widget, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        settle()
        return QApplication.clipboard().mimeData()

    return press


@pytest.mark.slow
def test_every_table_and_plot_copies_and_saves(plants, visit, click, settle, right_click):
    for name in ("stack", "prune"):
        panel = visit(name, None)
        click(panel.run_button)
        settle()
        for tab in range(panel.tabs.count()):
            panel.tabs.setCurrentIndex(tab)
            settle()
        [plot] = panel.curves.plots.values()
        open_tab(panel.tabs, panel.curves)
        click(plot.viewport())  # Any click moves the keyboard, and so equips what was made last.
    kinds = {"table": QTableView, "plot": pg.GraphicsView}
    for noun, kind in kinds.items():
        widgets = plants.window().findChildren(kind)
        assert len(widgets) >= 10
        for widget in widgets:
            actions = right_click(widget)
            assert f"Save {noun}" in actions, widget
            if noun == "table" and not widget.model().rowCount():
                continue
            QApplication.clipboard().clear()
            actions[f"Copy {noun}"].trigger()
            settle()
            copied = QApplication.clipboard().mimeData()
            assert copied.hasHtml() if noun == "table" else copied.hasImage(), widget


def test_rows_copy_and_save_in_full_and_as_text(plants, settle, copy, right_click, save_as):
    grid = plants.data.views.grid
    plants.data.views.tabs.setCurrentIndex(0)
    grid.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    settle()
    lines = list(csv.reader(copy(grid.view).text().splitlines(), "excel-tab"))
    assert lines[0] == ["<b>x</b>", "kind"]
    assert [float(x) for x, _ in lines[1:]] == sorted(plants.workspace.table.columns[0].values)
    assert {kind for _, kind in lines[1:]} == {"'=1+1", "樫"}
    right_click(grid.view)["Save table"].trigger()
    assert list(csv.reader(save_as("rows.csv").read_text("utf-8-sig").splitlines())) == lines


@pytest.mark.slow
def test_selected_rows_and_the_limit(plants, copy, shown, monkeypatch):
    view = plants.data.columns.view
    assert copy(view).text().splitlines()[::2] == [
        "Name\tType\tRole\tMissing",
        "kind\tnominal\tclass\t0",
    ]
    monkeypatch.setattr(exports, "MOST_COPIED", 7)
    copy(view)
    assert "save it as CSV" in shown().text()


@pytest.mark.slow
def test_a_long_table_in_a_later_dialog(plants, qtbot, copy):
    dialog, table = QDialog(plants), ResultTable()
    QVBoxLayout(dialog).addWidget(table)
    rows = [(Name(f"n{n}", n, bar=0.5), number(n)) for n in range(500)]
    table.show_table(Table("", ("Name", "Size"), rows))
    dialog.open()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
    assert copy(table).text().splitlines()[::500] == ["Name\tSize", "n499\t499"]
    table.setRangeSelected(QTableWidgetSelectionRange(2, 0, 3, 1), True)
    assert copy(table).text() == "Name\tSize\nn2\t2\nn3\t3\n"


@pytest.mark.slow
def test_a_plot_saves_in_three_formats(plants, visit, click, settle, right_click, save_as):
    panel = visit("prune", None)
    click(panel.run_button)
    settle()
    files = {}
    for suffix in ("svg", "pdf", "png"):
        right_click(panel.front)["Save plot"].trigger()
        files[suffix] = save_as(f"front.{suffix}")
    texts = ElementTree.parse(files["svg"]).findall(".//{*}text")
    assert "Members kept" in [text.text.strip() for text in texts]
    assert b"/Subtype /Image" not in files["pdf"].read_bytes()
    image = QImage(files["png"])
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    assert image.width() == pytest.approx(panel.front.viewport().width() * 300 / 96, abs=1)


@pytest.mark.slow
def test_a_report_from_the_window(
    plants, window, visit, click, settle, shown, save_as, jobs, qtbot
):
    for name in ("prune", "stack"):
        click(visit(name, None).run_button)
        settle()

    def ask(suffix, ticks):
        click(window.run_actions.report_button)
        dialog = shown(ReportDialog)
        for place, ticked in enumerate(ticks):
            state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
            dialog.runs.item(place).setCheckState(state)
        click(dialog.formats[suffix], QPoint(8, 8))
        return dialog

    nothing = ask(".pdf", [False, False])
    assert not nothing.save_button.isEnabled()
    nothing.reject()
    click(ask(".html", [True, True]).save_button)
    page = save_as("both.html").read_text(encoding="utf-8")
    assert all(f"ensemble-workbench {name} plants.csv" in page for name in ("stack", "prune"))
    assert window.statusBar().currentMessage() == "Saved as both.html."

    click(ask(".pdf", []).save_button)
    shown(QFileDialog).fileSelected.connect(jobs.stop_all)
    stopped = save_as("stopped.pdf")
    assert jobs.shut_down()
    assert not list(stopped.parent.glob("*.pdf"))

    window.run_actions.save_predictions()
    header, *rows = openpyxl.load_workbook(save_as("rows.xlsx")).active.values
    assert (header[:4], len(rows)) == (("<b>x</b>", "kind", "row", "fold"), 40)


@pytest.mark.slow
def test_the_pools_menu_still_opens_a_member(
    plants, visit, click, settle, right_click, qtbot, shown
):
    panel = visit("prune", None)
    click(panel.run_button)
    settle()
    pool, before = panel.selection.pool_map, panel.front.selected
    qtbot.mousePress(pool.viewport(), Qt.MouseButton.RightButton, pos=centre_of(pool, 1, 2))
    qtbot.mouseRelease(pool.viewport(), Qt.MouseButton.RightButton, pos=centre_of(pool, 1, 2))
    right_click(pool)["Read member 13"].trigger()
    assert "13" in shown(MemberDialog).windowTitle()
    assert panel.front.selected == before


def test_a_data_plot_takes_its_key_along(plants, settle, right_click, save_as):
    plants.data.views.tabs.setCurrentIndex(1)
    settle()
    right_click(plants.data.views.column_page.plot)["Save plot"].trigger()
    texts = ElementTree.parse(save_as("column.svg")).findall(".//{*}text")
    assert {"<b>x</b>", "=1+1", "樫"} <= {text.text.strip() for text in texts}


@pytest.mark.slow
def test_the_confusion_matrix_copies_as_a_table(plants, visit, click, settle, copy, right_click):
    click((panel := visit("stack", None)).run_button)
    settle()
    open_tab(panel.tabs, panel.classes)
    settle()
    matrix, counts = panel.classes.matrix, panel.result.stack.confusion.astype(int).tolist()
    copied = copy(matrix)
    assert [line.split("\t") for line in copied.text().splitlines()] == [
        ["True class, by predicted class", "'=1+1", "樫"],
        ["'=1+1", *map(str, counts[0])],
        ["樫", *map(str, counts[1])],
    ]
    assert copied.html().count("<tr>") == 3
    assert list(right_click(matrix)) == ["Copy table", "Save table", "Copy plot", "Save plot"]


@pytest.mark.slow
def test_the_ticked_run_is_in_view(plants, window, visit, click, settle, jobs, qtbot):
    click(visit("stack", None).run_button)
    settle()
    runs = [replace(plants.runs[0], name=f"Run {n}") for n in range(40)]
    for place in (0, 21, 39):
        dialog = ReportDialog(window, jobs, runs, runs[place])
        with qtbot.waitExposed(dialog):
            dialog.open()
        view, item = dialog.runs, dialog.runs.item(place)
        assert item.checkState() == Qt.CheckState.Checked
        assert view.viewport().rect().contains(view.visualItemRect(item))
        dialog.reject()
