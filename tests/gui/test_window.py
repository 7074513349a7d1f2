import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.gui.driving import action, answer, drop, name_file
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.recipe.learned import Standardise
from workbench.gui.help.dialogs import LogDialog
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.log import log_file
from workbench.gui.recent import MOST_RECENT, recent_files, remember_file
from workbench.gui.window import MainWindow

CTRL = Qt.KeyboardModifier.ControlModifier
CELLS = "size,kind\n" + "".join(f"{row % 7 + 0.5},{'ab'[row % 2]}\n" for row in range(20))


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a&b, 樫.csv"
    path.write_text(CELLS)
    return path


def test_from_the_welcome_page_to_a_stack_and_a_pareto_point(qtbot, window, visit, click, settle):
    assert window.welcome.isVisible()
    stack = visit("stack", example="Balance scale")
    click(stack.run_button)
    settle()
    accuracies = {row[0]: row[1] for row in stack.overview.table.texts()}
    assert accuracies["The stack"] == f"{stack.result.accuracy:.1%}"
    assert accuracies["The stack"] in stack.headline.text()
    assert accuracies["Guessing the commonest class"] == f"{288 / 625:.1%}"
    members = len(stack.result.settings.members)
    assert len(stack.overview.pairs.heat_map.tiles) == members * (members - 1)

    prune = visit("prune", example=None)
    click(prune.run_button)
    settle()
    front = prune.result.pool.front
    assert prune.front.selected == prune.result.pool.choice
    click(prune.front.viewport(), prune.front.position_of(front[1]))
    assert prune.front.selected == front[1]
    assert prune.selection.count.text() == f"{front[1].size} of 100 members kept"
    assert window.size().toTuple() == (1366, 700), "The window no longer fits a small laptop."


def test_a_file_opens_from_the_dialog_and_is_offered_at_the_next_launch(
    qtbot, window, jobs, file, click, shown, settle
):
    click(window.welcome.open_button)
    name_file(shown(QFileDialog), file)
    settle()
    assert window.panels.data.isVisible()
    assert "a&b, 樫" in window.windowTitle()

    later = MainWindow(jobs)
    qtbot.addWidget(later)
    later.show()
    (button,) = later.welcome.recent_buttons
    assert button.text().endswith("a&&b, 樫.csv")
    click(button)  # before the panels have loaded
    qtbot.waitUntil(lambda: bool(later.panels and later.panels.workspace.table))
    assert later.panels.workspace.table.rows == 20


def test_recent_files_are_few_distinct_and_newest_first(qtbot, tmp_path):
    for number in (*range(10), 7):
        remember_file(tmp_path / f"{number}.csv")
    assert [file.stem for file in recent_files()] == list("798654")[:MOST_RECENT]


def test_one_dropped_file_opens_and_two_are_refused(window, file, settle, shown):
    drop(window, file)
    settle()
    assert window.panels.workspace.table.rows == 20
    drop(window, file, file)
    assert "just one" in shown().text()


def test_other_import_options_keep_the_recipe(qtbot, window, file, settle, shown, click):
    drop(window, file)
    settle()
    workspace = window.panels.workspace
    workspace.add(Standardise())
    source = workspace.source
    action(window, "&Import Options").trigger()
    dialog = shown(ImportDialog)
    qtbot.waitUntil(dialog.open_button.isEnabled)
    click(dialog.open_button)
    settle()
    assert workspace.source is not source
    assert workspace.recipe.steps == (Standardise(),)


def test_a_missing_file_is_named_and_the_open_table_stays(window, visit, tmp_path, shown):
    visit("stack")
    window.open_file(tmp_path / "gone.csv")
    assert "gone.csv" in shown().text()
    assert window.panels.workspace.table.name == "Iris"


def test_shortcuts_paste_undo_redo_and_change_tabs(qtbot, window, settle, shown):
    assert not action(window, "&Save").isEnabled()
    QApplication.clipboard().setText(CELLS.replace(",", "\t"))
    qtbot.keyClick(window, "v", CTRL)
    settle()
    workspace = window.panels.workspace
    workspace.add(RenameColumn(column="size", name="a&b"))
    assert "a&&b" in action(window, "&Undo").text()
    for modifiers, name in ((CTRL, "size"), (CTRL | Qt.KeyboardModifier.ShiftModifier, "a&b")):
        qtbot.keyClick(window, "z", modifiers)
        settle()
        assert workspace.table.columns[0].name == name
    qtbot.keyClick(window, "3", CTRL)
    assert window.panels.prune.isVisible()
    qtbot.keyClick(window, "i", CTRL)
    shown(ImportDialog).reject()
    action(window, "Save &Data").trigger()
    assert shown(QFileDialog).acceptMode() == QFileDialog.AcceptMode.AcceptSave


def test_a_stray_paste_does_not_cost_a_result(qtbot, window, visit, settle, shown):
    prune = visit("prune")
    qtbot.keyClick(window, "r", CTRL)
    settle()
    QApplication.clipboard().setText(CELLS)
    qtbot.keyClick(window, "v", CTRL)
    answer(shown(), "Cancel")
    settle()
    assert prune.result
    assert window.panels.workspace.table.name == "Iris"


def test_help_shows_the_log_and_the_credits(window, shown):
    log_file().write_text("<b>details</b>")
    action(window, "Show &Log").trigger()
    assert shown(LogDialog).view.toPlainText() == "<b>details</b>"
    action(window, "&About").trigger()
    assert "Lanes" in shown().text()


def test_a_repeated_error_opens_one_box(window):
    for _ in range(3):
        window.complain("<b>Trouble</b>")
    (box,) = window.findChildren(QMessageBox)
    assert box.textFormat() == Qt.TextFormat.PlainText
