"""The views, on made-up results whose figures are known."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.driving import action, answer, drop, name_file, pick
from tests.studies import pruning_study, stacking_study, write_set
from workbench.engine.projects.files import PROJECT
from workbench.gui.reporting.dialog import ReportDialog


@pytest.fixture
def show(study, settle):
    def show_study(past):
        study.history.set_runs([past], past)
        settle()

    return show_study


@pytest.mark.slow
def test_the_table_sorts_and_keeps_its_means_and_selection(qtbot, show, look_at, press_row, click):
    show(stacking_study(61))
    table = look_at("results").table
    dis, header = table.table.header.index("Dis↑"), table.horizontalHeader()
    assert (table.item(0, 0).text(), table.item(0, dis).text()) == ("set 60", "0.30")
    assert table.item(0, dis).background() != table.item(0, 0).background()
    press_row(table, "set 59")
    for first in ("set 60", "set 0"):
        click(header.viewport(), QPoint(header.sectionViewportPosition(dis) + 20, 10))
        assert table.item(0, 0).text() == first
    assert table.item(0, dis).background() == table.item(0, 0).background()
    assert table.selected_keys() == ["set 59"]
    pinned = table._pinned
    assert pinned.isVisible() and pinned.indexAt(QPoint(5, 5)).data() == "Mean of 61"
    assert pinned.indexAt(QPoint(header.sectionViewportPosition(dis) + 5, 5)).data() == "0.20"
    table.scrollToBottom()
    assert not pinned.isVisible() and table.item(60, 0).text() == "set 60"


@pytest.mark.slow
def test_a_table_is_copied_whole_with_its_means(qtbot, show, look_at, settle):
    show(stacking_study(61))
    page = look_at("results")
    pick(page.choice, "The two protocols")
    table = page.table
    table.setFocus()
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    lines = QApplication.clipboard().text().splitlines()
    assert len(lines) == 63
    name, *means = lines[-1].split("\t")
    assert name == "Mean of 61"
    assert list(map(float, means)) == pytest.approx([0.8, 0.8, 0.808, 0, 0.01, 0.01])
    QApplication.clipboard().clear()


@pytest.mark.slow
def test_the_plots_and_equations_find_the_link(qtbot, study, show, look_at, settle):
    show(stacking_study(21))
    scatter = look_at("scatter")
    qtbot.waitUntil(lambda: len(scatter.plots) == 8 and scatter.plots["e"].isVisible())
    x, y = scatter.plots["dis"].trend.getData()
    assert [*x, *y] == pytest.approx([0.1, 0.3, -3, 3])
    assert "1.00" in scatter.plots["dis"].getPlotItem().titleLabel.text
    qtbot.mouseClick(scatter.plots["e"].viewport(), Qt.MouseButton.LeftButton)
    assert action(scatter.plots["e"], "Copy plot") and action(scatter.plots["e"], "Save plot")

    page = look_at("equations")
    assert "G = 0.3 Dis - 0.06" in page.equations.text()
    assert [row[1] for row in page.view.table.texts()] == ["21"] * 4 + ["14"] * 4
    page.form.editors["least_gain"].setValue(2.5)
    settle()
    assert len(page.view.table.texts()) == 4 and "and has 4" in page.view.caption.text()
    assert study.result.study.options.least_gain == 2.5
    show(stacking_study(9))
    assert page.message.isVisible() and "Too few sets" in page.message.text()


def test_the_views_of_pruning(show, look_at, settle):
    show(pruning_study(8))
    errors = look_at("results")
    table = errors.table
    assert table.item(0, 1).text() == "10.0%"
    assert table.item(0, 1).font().weight() > table.item(0, 2).font().weight()
    pick(errors.choice, "Members kept")
    settle()
    assert table.texts()[-1][:3] == ["Mean of 8", "12.0", "50.0"]
    assert table.item(0, 1).font().weight() > table.item(0, 2).font().weight()

    tests = look_at("tests")
    assert tests.view.table.texts()[0] == ["Full bagging", "8", "0", "0", "0.0078"]  # 2 / 2⁸
    assert "The methods differ" in tests.friedman.text() and tests.diagram.isVisible()
    stages = look_at("ablation")
    pick(stages.selector, "RRC")
    settle()
    means = [float(text[:-1]) for text in stages.view.table.texts()[-1][1:]]
    overall = [float(text[:-1]) for text in stages.means.table.texts()[1][1:5]]
    assert means == pytest.approx(overall, abs=0.06)
    noise = look_at("noise")
    assert noise.view.table.texts()[0] == ["MBPEP", "10.0%", "12.0%", "14.0%", "18.0%"]
    assert noise.plot.listDataItems()[-1].yData == pytest.approx([10, 12, 14, 18])


@pytest.mark.slow
def test_a_study_with_no_table_is_saved_reopened_and_reported(
    window, finished, launch, tmp_path, click, shown, settle
):
    assert window.projects.modified
    window.projects.save()
    name_file(shown(QFileDialog), tmp_path / "work.ewproject")
    settle()
    assert not window.projects.modified and PROJECT.load(window.projects.path).source is None

    later = launch()
    drop(later, write_set(tmp_path / "other.csv", 5))
    settle()
    drop(later, tmp_path / "work.ewproject")
    settle()
    study = later.panels.study
    assert later.panels.workspace.source is None and not later.projects.modified
    assert study.results.table.texts() == finished.results.table.texts()
    assert study.draft == finished.draft and not study.stale.text()

    click(later.run_actions.report_button)
    click(shown(ReportDialog).save_button)
    name_file(shown(QFileDialog), tmp_path / "study.html")
    settle()
    assert "A study of stacking on 4 data sets" in (tmp_path / "study.html").read_text("utf-8")
    study.history.menu.aboutToShow.emit()
    action(study.history, "Delete").trigger()
    assert later.projects.modified
    later.close()
    answer(shown(), "Don't Save")
