import os
import shutil
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import action, answer, name_file, open_tab, pick
from tests.gui.forest import QUICK
from tests.studies import write_set
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.run import run_stack
from workbench.engine.study.sets import OpenSet
from workbench.engine.study.sizing import preset_for_study
from workbench.gui.study import store


def by_name(table):
    return {name: rest for name, *rest in table.texts()}


def test_a_folder_and_one_click_give_the_figures_of_single_runs(
    study, folder, click, shown, settle
):
    assert not study.run_button.isEnabled() and "files" in study.run_button.toolTip()
    click(study.folder_button)
    name_file(shown(QFileDialog), folder)
    settle()
    files = by_name(study.files.table)
    assert files["樫"] == ["kind", "", "48", "4"] and "is empty" in files["empty"][0]
    assert "1 cannot be used" in study.verdict.details.text()

    click(study.run_button)
    settle()
    rows = by_name(study.results.table)
    alone = run_stack(assign_roles(read_table(folder / "a&b.csv")), QUICK, Progress())
    assert rows["a&b"][-2:] == [f"{alone.accuracy:.1%}", f"{alone.gain:+z.1%}"]
    assert "is empty" in rows["empty"][0] and list(rows)[-1] == "Mean of 3"
    assert study.results.isVisible() and "of 3 sets" in study.verdict.headline.text()


@pytest.mark.slow
def test_a_class_is_chosen_and_a_file_removed(qtbot, finished, look_at, press_row, click, settle):
    files = look_at("files")
    press_row(files.table, "a&b", column=1)
    choices = files.target.view()
    assert choices.isVisible()
    qtbot.keyClick(choices, Qt.Key.Key_Up)
    qtbot.keyClick(choices, Qt.Key.Key_Return)
    settle()
    press_row(files.table, "樫")
    files.target.textActivated.emit("height")
    settle()
    assert "continuous measurement" in by_name(files.table)["樫"][1]
    click(files.remove_button)
    settle()
    assert "have changed" in finished.stale.text()
    click(finished.run_button)
    settle()
    assert [(row.name, row.target) for row in finished.result.rows[:2]] == [
        ("=1+1", "kind"),
        ("a&b", "soil"),
    ]
    assert (len(finished.result.rows), finished.result.reused) == (3, 1)
    assert not finished.stale.text()
    runs = finished.history.list
    click(runs.viewport(), runs.visualItemRect(runs.topLevelItem(1)).center())
    settle()
    assert len(finished.result.rows) == 4
    finished.history.menu.aboutToShow.emit()
    action(finished.history, "Restore").trigger()
    assert [file.target for file in files.files] == [""] * 4


@pytest.mark.slow
def test_a_folder_with_no_tables_says_so(study, tmp_path, settle):
    study.add([tmp_path])
    settle()
    assert "holds no table" in study.notice.text() and study.notice.isVisible()


@pytest.fixture
def held_up(monkeypatch):
    """The set 樫 waits until the event is set. The list has each set that was computed."""
    go_on, computed, compute = threading.Event(), [], OpenSet.compute

    def slowly(self, variance, jobs, progress):
        while self.row.name == "樫" and not go_on.wait(0.01):
            progress.check()
        progress.check()
        computed.append(self.row.name)
        return compute(self, variance, jobs, progress)

    monkeypatch.setattr(OpenSet, "compute", slowly)
    return go_on, computed


@pytest.mark.slow
@pytest.mark.parametrize("button", ["resume_button", "run_button"])
def test_it_fills_live_stops_and_resumes(qtbot, filled, held_up, button, click, settle, jobs):
    go_on, computed = held_up
    click(filled.run_button)
    table = filled.results.table
    qtbot.waitUntil(lambda: "Mean of 2" in by_name(table))
    qtbot.waitUntil(lambda: by_name(table)["樫"] == ["Running…"])
    assert "3 of 4 sets done" in filled.verdict.details.text()
    click(filled.stop_button)
    settle()
    assert by_name(table)["樫"] == ["Not run yet"] and "3 of 4" in filled.unfinished.text()
    assert jobs.shut_down()  # or the stopped set could still slip through
    go_on.set()
    click(getattr(filled, button))
    settle()
    assert filled.result.finished and not filled.unfinished.isVisible()
    assert sorted(computed) == ["=1+1", "a&b", "樫"] and len(filled.history.runs) == 1


@pytest.mark.slow
def test_after_a_crash_it_resumes_with_its_own_settings(
    qtbot, window, filled, held_up, click, launch, shown, settle
):
    go_on, computed = held_up
    window.start_recovery()
    click(filled.run_button)
    qtbot.waitUntil(lambda: sum(bool(r.figures) for r in filled.result.rows) == 2)
    recovery = window.projects.recovery
    qtbot.waitUntil(lambda: recovery._copy.file.exists() and not recovery._job)
    abandoned, recovery._copy = recovery._copy, None  # as if its process had died
    abandoned.lock.unlock()
    assert window.jobs.shut_down()
    go_on.set()

    later = launch()
    answer(shown(), "Recover")
    settle()
    study = later.panels.study
    assert study.isVisible() and len(study.files.files) == 4
    click(study.resume_button)
    settle()
    assert study.result.finished and study.result.study.settings == QUICK
    assert sorted(computed) == ["=1+1", "a&b", "樫"]


@pytest.mark.slow
def test_a_study_that_can_store_nothing_ends_and_opens_its_runs(
    window, filled, click, press_row, settle
):
    store.pieces_folder().write_text("in the folder's way")
    click(filled.run_button)
    settle()
    assert filled.result.finished and "could not be stored" in filled.verdict.details.text()
    press_row(filled.results.table, "樫", double=True)
    settle()
    assert window.panels.stack.result.table.name == "樫"


@pytest.mark.slow
def test_a_run_opens_beside_the_users_own_work(
    qtbot, window, run, study, folder, click, press_row, settle
):
    panels, stack = window.panels, run("stack")
    own, source = stack.history.current, panels.workspace.source
    panels.show_study([folder])
    settle()
    click(study.run_button)
    settle()
    table = study.results.table
    press_row(table, "empty", double=True)
    assert "no run to open" in study.notice.text()
    press_row(table, "樫", double=True)
    settle()
    assert stack.isVisible() and f"{stack.result.gain:+z.1%}" == by_name(table)["樫"][-1]
    open_tab(panels, study)
    press_row(table, "a&b")
    qtbot.keyClick(table, Qt.Key.Key_Return)
    settle()
    assert [past.source.name for past in stack.history.runs] == [source.name, "a&b"]
    assert stack.history.runs[0] is own and panels.workspace.source is source


@pytest.mark.slow
def test_a_lost_run_is_made_again_but_only_from_the_same_data(
    window, finished, folder, press_row, settle
):
    shutil.rmtree(store.pieces_folder())
    write_set(folder / "樫.csv", seed=9)
    table = finished.results.table
    press_row(table, "樫", double=True)
    settle()
    assert "has changed since the study" in finished.notice.text() and not window.panels.runs
    press_row(table, "a&b", double=True)
    settle()
    stack = window.panels.stack
    assert stack.isVisible() and f"{stack.result.accuracy:.1%}" == by_name(table)["a&b"][-2]


@pytest.mark.slow
def test_a_pruning_study_opens_its_runs_on_the_prune_tab(
    window, filled, click, look_at, press_row, settle
):
    click(filled.choices.kinds["prune"], QPoint(8, 8))
    click(filled.run_button)
    settle()
    assert "Tick 'Test with noise'" in look_at("noise").message.text()
    table = look_at("results").table
    press_row(table, "樫", double=True)
    settle()
    result = window.panels.prune.result
    assert window.panels.prune.isVisible() and result.settings.pool_size == 6
    assert f"{result.methods['mbpep'].test_error.mean:.1%}" == by_name(table)["樫"][0]


@pytest.mark.slow
def test_the_settings_are_the_stack_tabs_with_no_table_open(window, click):
    panels, choices = window.panels, window.panels.study.choices
    window.show_tab(panels.indexOf(panels.study))
    usual = choices.study(())
    assert usual.sized and not usual.pinned and usual.settings == preset_for_study("recommended")
    pick(choices.preset, "As in")
    assert choices.study(()).settings == PAPER and not choices.study(()).sized
    click(choices.change_button)
    assert panels.stack.isVisible() and panels.stack.choices.preset.currentData() == "paper"
    panels.stack.choices.form.editors["folds"].setValue(4)
    open_tab(panels, panels.study)
    pick(choices.preset, "Recommended")
    panels.stack.choices.form.editors["folds"].setValue(4)
    assert "4-fold" in choices.summary.text() and choices.study(()).pinned == ("folds",)


@pytest.mark.slow
def test_what_fits_only_the_open_table_is_left_out_and_named(window, run):
    panels = window.panels
    own = QUICK.changed(test="file", test_table=panels.workspace.source, positive="樫")
    panels.stack.choices.set_settings(own)
    assert panels.study.choices.study(()).settings == QUICK
    assert "test file and positive class will not" in panels.study.choices.warning.text()


def test_only_old_pieces_make_room(qapp, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 25)
    store.pieces_folder().mkdir()

    def left_of(days):
        for name, age in days.items():
            (store.pieces_folder() / name).write_bytes(bytes(10))
            now = (store.pieces_folder() / name).stat().st_mtime
            os.utime(store.pieces_folder() / name, (now, now - age * 86_400))
        store.make_room()
        return sorted(path.name for path in store.pieces_folder().iterdir())

    assert left_of({"a": 30, "b": 40, "c": 20}) == ["a", "c"]
    assert left_of({"d": 1, "e": 2, "f": 3}) == ["d", "e", "f"]


@pytest.mark.slow
def test_another_base_learner_is_chosen_with_no_new_run(finished, look_at, settle):
    page, rows = look_at("results"), finished.result.rows
    assert not page.base.isVisible()
    pick(page.choice, "Learners by data sets")
    assert page.table.table.header[1] == "Stack"
    member = finished.result.study.settings.members[-1]
    pick(page.base, member.label)
    settle()
    assert page.table.table.header[1] == member.label == page.base.currentText()
    assert finished.result.study.base == member.key and finished.result.rows == rows
    assert page.table.texts()[-1][:2] == ["Wins / ties / losses", "base"]
