"""From a click on a row, or a typed case, to the report and the project."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.driving import drop, open_tab
from tests.gui.forest import SHORT, TALL
from workbench.engine.explaining.kept import explanations_of, keep_cases
from workbench.engine.projects.files import PROJECT
from workbench.engine.runtime.progress import Progress
from workbench.report.runs import report_on
from workbench.report.views.cases import cases
from workbench.report.writing import write_report

NEW = "patient,soil,50%_a\nAnn Lee,a&b,25\nBo Ek,=1+1,3\n"


@pytest.fixture
def panel(window, run, settle):
    run("stack")
    open_tab(window.panels, window.panels.predict)
    settle()
    return window.panels.predict


def choose(why, words):
    why.menu.aboutToShow.emit()
    next(action for action in why.menu.actions() if action.text().startswith(words)).trigger()


@pytest.mark.slow
def test_a_clicked_row_is_explained_copied_and_reported(window, panel, click, settle, tmp_path):
    (tmp_path / "new.csv").write_text(NEW, encoding="utf-8")
    drop(window, tmp_path / "new.csv")
    settle()
    view, why = panel.file.grid.view, panel.file.why
    view.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    settle()
    click(view.viewport(), view.visualRect(view.model().index(0, 0)).center())
    settle()
    assert why.plot.isVisible() and "most by 50%_a = 3" in why.words.text()
    assert "typical cases" in why.caption.text()
    choose(why, "Show every column")
    average, *parts, own = (row[2].value for row in why.table.rows)
    assert why.table.isVisible() and average + sum(parts) == pytest.approx(own)
    choose(why, "Copy table")
    settle()
    assert "50%_a\t3\t" in QApplication.clipboard().text()

    window.setWindowModified(False)
    click(why.report_button)
    assert window.isWindowModified()
    write_report(report_on(window.panels.runs, Progress()), tmp_path / "r.html", Progress())
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Why case 1 got its prediction" in page and "The case is row 2 of new." in page
    assert "Kononenko, I. (2014)" in page and "Bo Ek" not in page
    PROJECT.save(window.panels.project(), tmp_path / "p.ewproject")
    [(_, kept)] = PROJECT.load(tmp_path / "p.ewproject").explained
    assert kept.cases[0].is_like(why.explanation)
    click(why.report_button)
    assert not explanations_of(panel.current_run.result).cases
    click(panel.file.close_button)
    assert not why.isVisible()


def test_a_typed_case_is_explained_as_it_is_typed(panel, qtbot, settle):
    open_tab(panel.tabs, panel.case)
    why, field = panel.case.why, panel.case.editors["50%_a"]
    qtbot.keyClicks(field, "25")
    settle()
    case = why.explanation
    assert case.labels[case.outputs.argmax()] == TALL
    why.label.activated.emit(case.labels.index(SHORT))
    assert f"'{SHORT}'" in why.words.text() and "lowered most by 50%_a = 25" in why.words.text()

    private = tuple(one._replace(private=True) for one in case.contributors)
    keep_cases(why.result, [replace(case, contributors=private)])
    _, words, _, table = cases(why.result)
    assert "50%_a = (withheld)" in words.text and table.rows[1][1] == "(withheld)"
    field.clear()
    settle()
    assert not why.plot.isVisible()
