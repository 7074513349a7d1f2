import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import action, name_file, pick
from workbench.engine.projects.files import MODEL
from workbench.gui.predict.saving import SaveModelDialog
from workbench.gui.preferences import recent_files

pytestmark = pytest.mark.slow


@pytest.fixture
def save(click, settle, shown, tmp_path):
    def finish(dialog):
        click(dialog.save_button)
        name_file(shown(QFileDialog), tmp_path / "kept")
        settle()
        return MODEL.load(tmp_path / "kept.ewmodel")

    return finish


def test_a_member_is_saved_alone_and_the_dialog_says_which_models_hold_rows(
    window, run, click, shown, settle, save
):
    assert not window.run_actions.save_button.isVisible()
    assert not action(window, "Save &Model").isEnabled()
    run("stack")
    click(window.run_actions.save_button)
    dialog = shown(SaveModelDialog)
    settle()
    assert "will hold rows of your data" in dialog.notice.text()  # those of its nearest neighbours
    pick(dialog.view.part, "Naive Bayes")
    assert not dialog.save_button.isEnabled()
    settle()
    assert "will hold no rows" in dialog.notice.text()
    kept = save(dialog)
    assert kept.title.startswith("Naive Bayes")
    assert len(kept.model.members) == 1
    assert recent_files()[0].name == "kept.ewmodel"


def test_the_selected_point_or_a_hand_made_subset_is_saved(window, run, click, shown, settle, save):
    window.panels.prune.form.editors["pool_size"].setValue(12)
    prune = run("prune")
    first = prune.result.pool.front[0]
    click(prune.front.viewport(), prune.front.position_of(first))
    assert prune.result.selected == first
    others = sorted(set(range(12)) - set(first.members))[-2:]
    for member in others:
        prune.selection.pool_map.toggled.emit(member)
    action(window, "Save &Model").trigger()
    dialog = shown(SaveModelDialog)
    settle()
    assert dialog.view.part.currentText() == "Your own subset: 3 members"
    assert dialog.save_button.isDefault()
    kept = save(dialog)
    assert (len(kept.model.members), kept.scores) == (3, {})


def test_a_stopped_fit_and_a_failed_write_can_be_tried_again(
    qtbot, window, run, click, shown, settle, save, tmp_path
):
    run("stack")
    qtbot.mouseClick(window.run_actions.save_button, Qt.MouseButton.LeftButton)
    window.job_status.stop()
    dialog = shown(SaveModelDialog)
    click(dialog.view.retry_button)
    settle()
    click(dialog.save_button)
    name_file(shown(QFileDialog), tmp_path / "gone" / "kept.ewmodel")
    settle()
    assert "cannot be written" in dialog.notice.text()
    assert save(dialog).title == "Stack of 3 learners"
