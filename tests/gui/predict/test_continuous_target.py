"""From a table with a continuous target to explained predictions, by clicks."""

import re

import pandas as pd
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from tests.crops import SETTINGS, fields
from tests.gui.driving import drop, open_tab
from workbench.engine.projects.files import PROJECT
from workbench.engine.runtime.progress import Progress
from workbench.gui.stack.explain import ExplainPage
from workbench.report.runs import report_on
from workbench.report.writing import write_report


def shown_words(widget):
    parts = (*widget.findChildren(QLabel), *widget.findChildren(QAbstractButton))
    return " ".join(part.text() for part in parts if part.isVisible())


def speaks_of_classes(widget):
    return re.findall(r"(?i)class|probabilit|accuracy|vote|log loss", shown_words(widget))


@pytest.mark.slow
def test_values_are_predicted_scored_explained_and_reported(window, click, settle, qtbot, tmp_path):
    for seed, name in enumerate(("old.csv", "new.csv")):
        pd.DataFrame(fields(seed)).to_csv(tmp_path / name, index=False)
    drop(window, tmp_path / "old.csv")
    settle()
    stack, panel = window.panels.stack, window.panels.predict
    open_tab(window.panels, stack)
    stack.choices.set_settings(SETTINGS)
    click(stack.run_button)
    settle()
    open_tab(stack.tabs, page := stack.findChild(ExplainPage))
    settle()
    click(page.start_button)
    settle()
    assert "led by 'rain'" in page.verdict.text() and page.response.isVisible()
    assert not speaks_of_classes(page)

    open_tab(window.panels, panel)
    settle()
    drop(window, tmp_path / "new.csv")
    settle()
    file, view = panel.file, panel.file.grid.view
    names = [column.name for column in file.output.shown.columns]
    assert names == ["crop", "predicted", "lower", "upper", "rain", "sun"]
    assert re.fullmatch(r"\d+\.\d", file.output.shown.columns[1].text(0))
    assert "for guessing the training mean" in file.details.text()
    assert [str(row[0]) for row in file.scores.table.rows][:3] == ["RMSE", "MAE", "R²"]
    assert file.scores.plot.isVisible() and not speaks_of_classes(panel)
    plot, worst = file.scores.plot, fields(1)["crop"].argmax()
    window.grab()  # Painting lays the plot out.
    click(plot.viewport(), plot.position_of(plot.points.x.values.argmax()))
    settle()
    assert view.currentIndex().row() == worst
    assert file.why.plot.isVisible() and not speaks_of_classes(panel)
    click(file.why.report_button)

    open_tab(panel.tabs, panel.case)
    for name, text in {"rain": "80", "sun": "5"}.items():
        qtbot.keyClicks(panel.case.editors[name], text)
    settle()
    value = float(panel.case.headline.text().removeprefix("Predicted: "))
    low, high = map(float, re.findall(r"\d+\.\d", panel.case.details.text()))
    assert low < value < high and value == pytest.approx(95, abs=1.5)
    assert "raised most by rain = 80" in panel.case.why.words.text()
    assert not speaks_of_classes(panel)

    write_report(report_on(window.panels.runs, Progress()), tmp_path / "r.html", Progress())
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Why case 1 got its prediction" in report and "Rise in absolute error" in report
    PROJECT.save(window.panels.project(), tmp_path / "p.ewproject")
    [(_, kept)] = PROJECT.load(tmp_path / "p.ewproject").explained
    assert kept.cases[0].is_like(file.why.explanation) and kept.importances
