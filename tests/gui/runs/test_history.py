import pytest
from PySide6.QtCore import Qt

from workbench.engine.data.examples import EXAMPLES
from workbench.gui.runs.comparison import Comparison

pytestmark = pytest.mark.slow


@pytest.fixture
def panel(visit, click, settle):
    """Prune, after runs with the seeds 1 and 2."""
    prune = visit("prune")
    prune.form.editors["repeats"].setValue(2)
    for seed in (1, 2):
        prune.form.editors["seed"].setValue(seed)
        click(prune.run_button)
        settle()
    return prune


@pytest.fixture
def pick(click):
    def click_row(history, row):
        place = history.list.visualItemRect(history.list.topLevelItem(row)).center()
        click(history.list.viewport(), place)

    return click_row


@pytest.fixture
def choose(qtbot):
    def walk_menu(history, *path):
        menu = history.menu
        menu.popup(history.mapToGlobal(history.rect().center()))
        for words in path:
            action = next(a for a in menu.actions() if a.text() == words)
            menu.setActiveAction(action)
            qtbot.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu()

    return walk_menu


def test_a_run_is_shown_restored_renamed_compared_and_deleted(qtbot, panel, pick, choose, shown):
    history = panel.history
    first, second = history.runs
    pick(history, 1)
    assert panel.front.front == first.result.pool.front
    choose(history, "Restore its settings")
    assert panel.form.settings.seed == 1

    choose(history, "Rename")
    qtbot.keyClicks(history.list.focusWidget(), "<b>a&b</b>")
    qtbot.keyClick(history.list.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: history.runs[0] is not first)
    assert [run.name for run in history.runs] == ["<b>a&b</b>", "seed 2"]

    choose(history, "Compare with", "seed 2")
    dialog = shown(Comparison)
    assert dialog.table.texts()[-2:] == [["Settings that differ"], ["Random seed", "1", "2"]]
    dialog.reject()

    choose(history, "Delete")
    assert history.runs == [second]
    assert panel.front.front == second.result.pool.front


def test_runs_outlive_their_table_and_carry_its_name(window, panel, visit, pick, settle):
    window.open_example(EXAMPLES[1])
    settle()
    visit("prune", example=None)
    assert panel.history.list.topLevelItem(0).text(1).startswith("Iris")
    pick(panel.history, 0)
    assert panel.front.isVisible()
    assert "from Iris" in panel.stale.text()
