import pytest
from PySide6.QtCore import QPoint

from tests.gui.driving import pick
from tests.gui.study.test_study_panel import by_name
from tests.studies import number_study, stacking_study, write_numbers, write_set
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.data.task import Task
from workbench.gui.study import files as files_view


@pytest.fixture
def numbers(tmp_path):
    """Two sets with a continuous target, and one with classes."""
    (folder := tmp_path / "numbers").mkdir()
    write_numbers(folder / "grams.csv", 0, unit=1000)
    write_numbers(folder / "kilos.csv", 1)
    write_set(folder / "trees.csv", 2)
    return folder


def test_the_files_decide_the_task_and_a_run_opens(
    window, study, numbers, click, press_row, settle
):
    stack = window.panels.stack
    study.add([numbers])
    settle()
    files = study.files
    assert stack.choices.task is Task.REGRESSION and "1 cannot" in study.verdict.details.text()
    assert "holds labels" in by_name(files.table)["trees"][1]
    press_row(files.table, "kilos")
    assert files.way.currentText() == "A number"
    pick(files.way, "A number, on a log")
    settle()
    assert "on a log scale" in by_name(files.table)["kilos"][1]
    stack.choices.members.set_chosen(learners_named("ridge,cart", REGRESSORS))
    click(study.run_button)
    settle()
    rows = by_name(study.results.table)
    assert "holds labels" in rows["trees"][0] and "of 2 sets" in study.verdict.headline.text()
    assert not study.stale.text()
    press_row(study.results.table, "kilos", double=True)
    settle()
    assert stack.isVisible() and stack.result.plan.problem.samples.log_scale
    assert stack.result.metric.text(stack.result.score.mean) == rows["kilos"][-3]


@pytest.mark.slow
def test_a_study_can_start_before_its_files_are_read(study, numbers, click, settle, monkeypatch):
    monkeypatch.setattr(files_view.FilesView, "_read", lambda _: None)
    study.add([numbers])
    settle()
    choices = study.choices
    click(choices.kinds["prune"], QPoint(8, 8))
    click(choices.pruning.editors["ablation"], QPoint(8, 8))
    click(study.run_button)
    settle()
    assert study.result.finished and study.result.task is Task.REGRESSION
    assert not choices.pruning.editors["ablation"].isVisible()
    assert not study.tabs.isTabVisible(study.tabs.indexOf(study.ablation))
    assert by_name(study.results.table)["Relative to bagging"][1] == "100.0%"


@pytest.mark.slow
def test_an_open_table_of_classes_keeps_its_settings_and_lends_its_test(
    window, run, numbers, settle
):
    panels = window.panels
    run("stack")
    own = panels.stack.choices.settings()
    panels.show_study([numbers])
    settle()
    choices = panels.study.choices
    study = choices.study(())
    assert (study.task, study.sized, study.settings.folds) == (Task.REGRESSION, True, own.folds)
    assert panels.stack.choices.settings() == own
    assert "another kind of target" in choices.warning.text() and not choices.preset.isVisible()


@pytest.mark.slow
def test_the_plots_are_those_of_the_study_in_view(qtbot, study, look_at, settle):
    for past, count in ((number_study("stack", 12), 2), (stacking_study(12), 8)):
        study.history.set_runs([past], past)
        settle()
        plots = look_at("scatter").plots.values()
        qtbot.waitUntil(lambda p=plots, n=count: sum(one.isVisible() for one in p) == n)
        assert ("Ā/Ē" in look_at("equations").equations.text()) == (count == 2)
