import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from tests.gui.fitting import LAPTOP, let_layouts_settle
from tests.small_tables import dates, table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.catalogue import AUTO_FOR
from workbench.engine.stacking.presets import PAPER, preset_settings
from workbench.gui.widgets.forms import FormDialog


@pytest.fixture
def tick(click):
    return lambda box: click(box, QPoint(8, box.height() // 2))


def write_rows(path, count, start=0):
    lines = [
        f"{i % 7 + i % 2 * 5}.5,{100 - i % 90}.5,{'ab'[i % 2]}" for i in range(start, start + count)
    ]
    path.write_text("\n".join(["size,age,kind", *lines]))
    return path


def test_the_preset_follows_the_table_until_it_is_edited(
    window, visit, click, tick, select, settle
):
    choices, workspace = visit("stack").choices, window.panels.workspace
    iris = workspace.table
    large = iris.take(np.tile(np.arange(150), 200))

    def open_table(table):
        workspace.open(table)
        settle()
        return choices.settings()

    assert choices.settings() == preset_settings("recommended", iris)
    assert choices.members.isVisible()
    assert open_table(large) == preset_settings("recommended", large)
    assert choices.settings() != preset_settings("recommended", iris)
    tick(next(iter(choices.members.ticks.values())))
    edited = choices.settings()
    assert choices.preset.currentIndex() == -1
    assert open_table(iris) == edited
    select(choices.preset, "As in Lanes et al.")
    assert choices.settings() == PAPER
    assert choices.width() <= choices.parentWidget().width()


@pytest.mark.slow
def test_a_learner_is_added_twice_with_its_own_parameters(qtbot, quick, click, select, shown, run):
    panel = quick()
    members = panel.choices.members
    click(panel.choices.advanced_button)
    for _ in range(2):
        select(members.add_button, "Random forest")
    qtbot.waitUntil(members.edit_buttons["rf-2"].isVisible)
    click(members.edit_buttons["rf-2"])
    dialog = shown(FormDialog)
    dialog.form.editors["trees"].number.setValue(7)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    select(panel.choices.metas.add_button, "Auto")
    settings = run(panel).settings
    assert [member.trees for member in settings.members[3:]] == [100, 7]
    assert settings.metas == AUTO_FOR[Task.CLASSIFICATION]


@pytest.mark.slow
def test_with_no_member_ticked_it_says_what_to_do(quick, click, tick):
    panel = quick()
    click(panel.choices.advanced_button)
    for box in panel.choices.members.ticks.values():
        tick(box)
    click(panel.run_button)
    assert "at least one" in panel.notice.text()


@pytest.mark.slow
def test_only_the_fields_that_apply_are_shown(window, quick, click, select, run, settle):
    panel = quick("Breast cancer")
    editors = panel.choices.form.editors
    click(panel.choices.advanced_button)

    def visible():
        names = ("folds", "test_percent", "time_column", "positive")
        return [name for name in names if editors[name].isVisible()]

    assert visible() == ["folds", "positive"]
    select(editors["test"], "Earlier, then later")
    assert visible() == ["test_percent", "time_column", "positive"]
    select(editors["time_column"], "mean radius")
    select(editors["positive"], "benign")
    result = run(panel)
    radius, [split] = result.table.column("mean radius").values, result.plan.splits
    assert radius[split.training].max() < radius[split.test].min()
    assert result.table.with_role(Role.CLASS)[0].labels[result.two_classes[0]] == "benign"

    window.open_example(next(one for one in EXAMPLES if one.name == "Iris"))
    settle()
    settings = panel.choices.settings()
    assert (settings.positive, settings.time_column) == ("", "")


@pytest.mark.slow
def test_the_test_file_gets_the_recipes_edits_once(
    window, quick, click, select, shown, run, settle, tmp_path
):
    window.open_file(write_rows(tmp_path / "train.csv", 60))
    settle()
    window.panels.workspace.add(RenameColumn("size", "bulk"))
    panel = quick(None)
    click(panel.choices.advanced_button)
    select(panel.choices.form.editors["test"], "A separate test file")
    click(panel.run_button)
    settle()
    assert "Choose the file" in panel.notice.text()
    click(panel.choices.file_button)
    dialog = shown(QFileDialog)
    dialog.selectFile(str(write_rows(tmp_path / "a&b.csv", 21, start=60)))
    dialog.accept()
    settle()
    assert len(run(panel).stack.classes) == 21
    select(panel.history.menu_button, "Restore its settings")
    assert run(panel).plan.source.columns[0].name == "bulk"
    assert len(panel.history.runs) == 2


@pytest.mark.slow
def test_a_long_run_is_forecast(qtbot, quick, monkeypatch):
    monkeypatch.setattr(
        "workbench.gui.stack.panel.forecast_seconds",
        lambda table, settings, _: settings.repeats * 3,
    )
    panel = quick()
    panel.choices.form.editors["repeats"].setValue(100)
    qtbot.waitUntil(panel.forecast.label.isVisible)
    assert "5 min" in panel.forecast.label.text()
    panel.choices.form.editors["repeats"].setValue(1)
    assert not panel.forecast.label.isVisible()


@pytest.mark.slow
def test_time_starts_on_the_tables_date_and_groups_are_named(window, visit, click, select, settle):
    choices = visit("stack").choices
    days = dates("seen", *(np.datetime64("2021-01-01") + np.arange(60)[::-1]))
    visits = table(subject=np.arange(60) // 3, seen=days, y=list("aaabbb") * 10)
    window.panels.workspace.open(visits)
    settle()
    window.panels.setCurrentWidget(window.panels.stack)
    assert "keeps each 'subject' together" in choices.summary.text()
    select(choices.form.editors["test"], "Earlier, then later")
    assert choices.settings().time_column == "seen"
    select(choices.form.editors["time_column"], "The file's order")
    assert choices.settings().time_column == ""


def wholly_in_sight(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


@pytest.mark.slow
def test_the_choices_are_in_sight_on_a_laptop_and_one_click_runs_a_learner(
    window, visit, click, tick, settle
):
    window.resize(LAPTOP)
    panel = visit("stack")
    choices, history = panel.choices, panel.history

    def out_of_sight():
        let_layouts_settle()
        testing = [choices.form.editors[name] for name in ("test", "folds", "repeats")]
        links = (choices.metas.heading, choices.costs, choices.advanced_button, panel.run_button)
        parts = (*choices.members.ticks.values(), *testing, *links)
        return [part for part in parts if not wholly_in_sight(part)]

    assert not out_of_sight() and wholly_in_sight(choices.metas.ticks["blend"])
    click(choices.members.only_buttons["c45"])
    settle()
    assert panel.result.settings.alone and choices.metas.unused.isVisible()
    assert not out_of_sight()
    height = history.height()
    for folds in (5, 4, 3):
        choices.form.editors["folds"].setValue(folds)
        click(panel.run_button)
        settle()
    assert [run.name for run in history.runs[:2]] == ["C4.5 alone", "C4.5 alone, 5 folds"]
    tick(choices.members.ticks["nb"])
    assert not out_of_sight() and history.height() == height
    assert choices.settings().metas == (Blend(),) and not choices.metas.unused.isVisible()
    click(choices.advanced_button)
    assert wholly_in_sight(choices.form.editors["seed"])


@pytest.mark.slow
def test_any_learner_is_run_alone_from_the_empty_pane(visit, click, settle):
    panel = visit("stack")
    links = panel.choices.one_learner.buttons
    assert links.keys() == LEARNERS.keys() and all(map(wholly_in_sight, links.values()))
    click(links["ripper"])
    settle()
    assert panel.result.settings.members == (LEARNERS["ripper"],)
    assert panel.history.current.name == "RIPPER alone"
