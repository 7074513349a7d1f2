import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.gui.driving import action, answer, drop, name_file, open_tab
from tests.gui.forest import NEW_CELLS, QUICK, TALL
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.reading import Reading, read_source
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.evaluation.options import SCHEMES
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.storage.archive import FileKind
from workbench.engine.storage.registry import MIGRATIONS, VERSION
from workbench.gui.predict.saving import SaveModelDialog
from workbench.gui.reporting.saving import save_in_background

RENAME = RenameColumn(column="soil", name="<b>soil</b>")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a&b 樫.ewproject"


@pytest.fixture
def save(window, path, shown, settle):
    def save_as():
        action(window, "&Save Project").trigger()
        name_file(shown(QFileDialog), path.with_suffix(""))
        settle()

    return save_as


@pytest.mark.slow
@pytest.mark.parametrize("older", [False, True])
def test_a_reopened_run_brings_back_its_test_file_as_it_was_read(
    window, run, save, path, launch, settle, monkeypatch, older
):
    window.panels.workspace.add(RENAME)
    settle()
    choices = window.panels.stack.choices
    choices.set_settings(QUICK.changed(test="file", test_table=read_source(NEW_CELLS, Reading())))
    accuracy = run("stack").result.accuracy
    if older:  # Only the panel's settings have the file.
        window.panels.stack.unedited.clear()
    else:
        choices.set_settings(QUICK)
    save()
    if older:
        monkeypatch.setitem(MIGRATIONS, "project", (VERSION + 1, MIGRATIONS["project"][1]))
    later = launch()
    later.open_file(path)
    settle()
    stack = later.panels.stack
    stack.history.restore_requested.emit()
    assert stack.choices.settings().test_table.columns[1].name == "soil"
    stack.run()
    settle()
    assert len(stack.history.runs) == 2 and stack.result.accuracy == accuracy


@pytest.mark.slow
def test_all_the_work_comes_back_and_can_be_carried_on(
    qtbot, window, run, save, path, launch, click, shown, settle, tmp_path
):
    stack, test_table = window.panels.stack, read_source(NEW_CELLS, Reading())
    window.panels.workspace.add(RENAME)
    settle()
    height = next(c.name for c in window.panels.workspace.table.columns if not c.labels)
    placed = QUICK.changed(east_column=height, north_column=height)
    for scheme in SCHEMES:
        stack.choices.set_settings(placed.changed(test=scheme, test_table=test_table, seed=7))
        run("stack")
    stack.choices.set_settings(QUICK.changed(test="time", time_column="50%_a", positive=TALL))
    run("prune")
    assert window.isWindowModified()
    save()
    assert window.windowTitle().startswith(path.name)
    assert not window.isWindowModified()
    (tmp_path / "forest.csv").unlink()

    later = launch()
    click(later.welcome.recent_buttons[0])
    settle()
    before, after = window.panels, later.panels
    assert later.windowTitle() == window.windowTitle()
    assert not later.isWindowModified()
    assert after.workspace.table.columns[1].name == "<b>soil</b>"
    assert after.project().settings == before.project().settings
    assert after.stack.choices.settings().time_column == "50%_a"
    assert [(r.time, r.result.verdict) for r in after.runs] == [
        (r.time, r.result.verdict) for r in before.runs
    ]
    assert len(after.runs) == len(SCHEMES) + 1
    assert after.prune.isVisible()
    assert after.prune.front.front == before.prune.front.front
    assert not after.prune.stale.text()

    open_tab(after, after.stack)
    open_tab(after.stack.tabs, after.stack.what_if)
    settle()
    members = after.stack.what_if.members
    members.setCurrentCell(2, 0)
    qtbot.keyClick(members, Qt.Key.Key_Space)
    qtbot.waitUntil(later.isWindowModified)
    settle()
    assert later.isWindowModified()
    click(later.run_actions.save_button)
    settle()
    click(shown(SaveModelDialog).save_button)
    name_file(shown(QFileDialog), tmp_path / "variant.ewmodel")
    settle()
    assert MODEL.load(tmp_path / "variant.ewmodel").title == "Stack of 2 learners"
    action(later, "&Save Project").trigger()
    settle()
    assert PROJECT.load(path).runs[len(SCHEMES)].result.hindsight


def test_the_title_marks_changed_settings_and_edits_until_they_are_undone(
    qtbot, window, run, save, settle
):
    assert not window.isWindowModified()
    save()
    for panel in (window.panels.stack, window.panels.prune):
        for seed, modified in ((5, True), (1, False)):
            panel.choices.form.editors["seed"].setValue(seed)
            qtbot.waitUntil(lambda modified=modified: window.isWindowModified() == modified)
    window.panels.workspace.add(RENAME)
    assert window.isWindowModified()
    action(window, "&Undo").trigger()
    settle()
    assert not window.isWindowModified()


@pytest.mark.slow
def test_closing_asks_and_only_a_finished_save_lets_it_close(
    qtbot, window, run, path, shown, settle
):
    run("stack")
    assert not window.close()
    answer(shown(), "Cancel")
    window.close()
    answer(shown(), "Save")
    name_file(shown(QFileDialog), path.parent / "gone" / path.name)
    assert "cannot be written" in shown().text()
    shown().accept()
    settle()
    assert window.isVisible()
    window.close()
    answer(shown(), "Save")
    name_file(shown(QFileDialog), path)
    qtbot.waitUntil(lambda: not window.isVisible())
    assert len(PROJECT.load(path).runs) == 1


@pytest.mark.slow
def test_closing_waits_for_a_save_that_is_under_way(qtbot, window, run, path, shown, monkeypatch):
    disk, write = threading.Event(), FileKind.save
    monkeypatch.setattr(FileKind, "save", lambda *given: disk.wait(60) and write(*given))
    action(window, "Save Project &As").trigger()
    name_file(shown(QFileDialog), path)
    assert not window.close()
    disk.set()
    qtbot.waitUntil(lambda: not window.isVisible())
    assert PROJECT.load(path).source.rows == 60


@pytest.mark.slow
def test_closing_waits_for_any_other_file_too(qtbot, window, jobs, tmp_path, shown):
    disk, file = threading.Event(), tmp_path / "report.html"

    def write(path, progress):
        disk.wait(60)
        progress.check()
        path.touch()

    save_in_background(window, jobs, "Save", "report", {".html": "Web page"}, write)
    name_file(shown(QFileDialog), file)
    assert not window.close()
    disk.set()
    qtbot.waitUntil(lambda: not window.isVisible())
    assert file.exists()


@pytest.mark.slow
def test_opening_a_project_asks_first_and_a_damaged_one_costs_nothing(
    window, run, save, path, shown, settle
):
    save()
    run("stack")
    (damaged := path.with_stem("damaged")).write_bytes(path.read_bytes()[:-40])
    drop(window, damaged)
    assert "damaged. Use another copy" in shown().text()
    shown().accept()
    for words, runs in (("Cancel", 1), ("Don't Save", 0)):
        drop(window, path)
        answer(shown(), words)
        settle()
        assert len(window.panels.runs) == runs
    assert window.close()


@pytest.mark.slow
def test_another_table_asks_about_edits_and_never_overwrites_the_project(
    window, run, save, shown, settle
):
    save()
    window.panels.workspace.add(RENAME)
    window.open_example(EXAMPLES[3])
    answer(shown(QMessageBox), "Save")
    settle()
    assert window.windowTitle().startswith("Iris")
    action(window, "&Save Project").trigger()
    assert shown(QFileDialog).selectedFiles()[0].endswith("Iris.ewproject")


@pytest.mark.slow
def test_a_name_with_a_dot_gets_the_suffix_and_replacing_is_asked(
    window, run, tmp_path, shown, settle
):
    (earlier := tmp_path / "v1.2.ewproject").write_text("earlier")
    for words, replaced in (("Cancel", False), ("Replace", True)):
        action(window, "Save Project &As").trigger()
        name_file(shown(QFileDialog), tmp_path / "v1.2")
        answer(shown(), words)
        settle()
        assert (earlier.read_bytes() != b"earlier") == replaced
