import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QMainWindow,
    QMenu,
    QMessageBox,
    QToolButton,
)

from tests.gui.driving import action, answer, drop, name_file
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.recipe.learned import Standardise
from workbench.gui.help.dialogs import LogDialog
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.log import log_file
from workbench.gui.preferences import MOST_RECENT, preferences, recent_files, remember_file
from workbench.gui.shell.window import MainWindow

CTRL = Qt.KeyboardModifier.ControlModifier
CELLS = "size,kind\n" + "".join(f"{row % 7 + 0.5},{'ab'[row % 2]}\n" for row in range(20))


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a&b, 樫.csv"
    path.write_text(CELLS)
    return path


@pytest.mark.slow
def test_from_the_welcome_page_to_a_stack_and_a_pareto_point(qtbot, window, visit, click, settle):
    assert window.welcome.isVisible()
    stack = visit("stack", example="Balance scale")
    click(stack.run_button)
    settle()
    accuracies = {row[0]: row[1] for row in stack.overview.table.texts()}
    assert accuracies["The stack"] == f"{stack.result.accuracy:.1%}"
    assert accuracies["The stack"] in stack.details.text()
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
    assert prune.selection.count.text() == f"Your model keeps {front[1].size} of 100"
    assert window.size().toTuple() == (1366, 700), "The window no longer fits a small laptop."


@pytest.mark.slow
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


@pytest.mark.slow
def test_one_dropped_file_opens_and_several_start_a_study(window, file, tmp_path, settle, shown):
    drop(window, file)
    settle()
    assert window.panels.workspace.table.rows == 20
    others = [tmp_path / f"{name}.csv" for name in "xy"]
    for other in others:
        other.write_text(CELLS)
    for dropped, count in ((others, 2), ([file], 3)):
        drop(window, *dropped)
        settle()
        assert window.panels.study.isVisible()
        assert len(window.panels.study.files.files) == count
    drop(window, file, tmp_path / "work.ewproject")
    assert "just one" in shown().text()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["drop", "menu", "welcome page"])
def test_a_folder_is_studied_with_no_table_open(window, file, click, settle, shown, way):
    if way == "menu":
        action(window, "Study a &Folder").trigger()
        name_file(shown(QFileDialog), file.parent)
    else:
        if way == "welcome page":
            click(window.welcome.study_button)
            assert window.panels.study.isVisible()
        drop(window, file.parent)
    settle()
    assert window.panels.study.isVisible()
    assert len(window.panels.study.files.files) == 1
    assert action(window, "&Run").isEnabled() and action(window, "&Save Project").isEnabled()


@pytest.mark.slow
def test_the_size_and_the_last_folder_are_remembered(qtbot, window, jobs, file, settle, shown):
    (elsewhere := file.parent / "elsewhere").mkdir()
    drop(window, file)
    settle()
    action(window, "Save &Data").trigger()
    assert shown(QFileDialog).directory().path() == str(file.parent)
    name_file(shown(QFileDialog), elsewhere / "copy.csv")
    settle()
    window.close()
    assert preferences().value("geometry") == window.saveGeometry()

    qtbot.addWidget(small := QMainWindow())  # The screen of these tests is too small for ours.
    small.setGeometry(10, 40, 700, 555)
    preferences().setValue("geometry", small.saveGeometry())
    qtbot.addWidget(later := MainWindow(jobs))
    assert later.height() == 555
    later.choose_file()
    assert shown(QFileDialog).directory().path() == str(elsewhere)


def test_the_toolbar_undoes_runs_and_says_why_not(window, visit, click, settle):
    buttons = {button.text(): button for button in window.menuBar().findChildren(QToolButton)}
    assert "Open a data file" in buttons["Run"].toolTip()
    visit("data")
    window.panels.workspace.add(Standardise())
    click(buttons["Undo"])
    settle()
    stack = visit("stack", example=None)
    assert not window.panels.workspace.recipe.steps
    click(buttons["Run"])
    click(buttons["Stop"])
    settle()
    assert stack.notice.text() == "Stopped."
    assert "Nothing is running" in buttons["Stop"].toolTip()
    assert window.menuBar().height() <= 28


def test_no_two_commands_share_a_shortcut_or_a_letter(window):
    keys = [
        key
        for one in window.menuBar().actions()
        for a in one.menu().actions()
        for key in a.shortcuts()
    ]
    keys = [key.toString() for key in keys if not key.isEmpty()]
    assert len(keys) == len(set(keys)) > 15
    for menu in (window.menuBar(), *window.menuBar().findChildren(QMenu)):
        letters = [
            a.text().partition("&")[2][:1].lower() for a in menu.actions() if "&" in a.text()
        ]
        assert len(letters) == len(set(letters)), letters


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_missing_file_is_named_and_the_open_table_stays(window, visit, tmp_path, shown):
    visit("stack")
    window.open_file(tmp_path / "gone.csv")
    assert "gone.csv" in shown().text()
    assert window.panels.workspace.table.name == "Iris"


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
