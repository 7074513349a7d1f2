"""What Stack and Prune have in common, tried on Prune."""

import sys

import psutil
import pytest

from tests.gui.driving import answer
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.recipe.cells import MarkMissing
from workbench.engine.data.recipe.columns import RemoveColumns
from workbench.engine.data.recipe.learned import Standardise
from workbench.engine.native import compiling


@pytest.fixture
def panel(visit):
    prune = visit("prune")
    prune.form.editors["repeats"].setValue(2)
    return prune


@pytest.fixture
def compile_with(window, monkeypatch):
    """Starts first-use compiling, with the given code in the compiler's place."""

    def start(code):
        monkeypatch.setattr(compiling, "missing", list)
        monkeypatch.setattr(compiling, "COMMAND", (sys.executable, "-c", code))
        window.compiler.start()

    return start


@pytest.mark.slow
def test_a_result_says_when_the_data_has_changed_until_that_is_undone(window, panel, click, settle):
    click(panel.run_button)
    settle()
    assert not panel.stale.isVisible()
    window.panels.workspace.add(RemoveColumns(("sepal width (cm)",)))
    assert panel.stale.isVisible()
    window.panels.workspace.undo_stack.undo()
    assert not panel.stale.isVisible()


@pytest.mark.slow
def test_an_edit_during_a_run_marks_its_result(window, panel, click, settle):
    click(panel.run_button)
    window.panels.workspace.add(Standardise())
    settle()
    assert panel.stale.isVisible()
    click(panel.run_button)
    settle()
    assert not panel.stale.isVisible()
    assert panel.result.settings.steps == (Standardise(),)


@pytest.mark.slow
def test_another_table_puts_the_result_away_and_ends_the_run(
    window, panel, visit, click, settle, shown
):
    click(panel.run_button)
    settle()
    panel.form.editors["repeats"].setValue(1000)
    click(panel.run_button)
    window.open_example(EXAMPLES[1])
    answer(shown(), "Stop It")
    settle()
    visit("prune", example=None)
    assert panel.result is None
    assert not any(w.isVisible() for w in (panel.front, panel.stale, panel.notice))


def test_stop_brings_back_the_earlier_result(qtbot, panel, click, settle):
    click(panel.run_button)
    settle()
    earlier, verdict = panel.result, panel.headline.text()
    panel.form.editors["repeats"].setValue(1000)
    panel.form.editors["seed"].setValue(2)
    click(panel.run_button)
    qtbot.waitUntil(lambda: bool(panel.front.front))
    click(panel.stop_button)
    assert (panel.front.front, panel.headline.text()) == (earlier.pool.front, verdict)
    assert "earlier result" in panel.notice.text()
    assert panel.run_button.isEnabled()


@pytest.mark.slow
def test_the_window_closes_during_a_run(qtbot, window, jobs, panel, click, shown):
    panel.form.editors["repeats"].setValue(1000)
    click(panel.run_button)
    qtbot.waitUntil(lambda: bool(panel.front.front))
    assert not window.close()
    answer(shown(), "Stop It")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert not jobs.running


@pytest.mark.slow
def test_a_table_that_cannot_be_run_gets_a_sentence(window, visit, click, settle, tmp_path):
    (tmp_path / "two.csv").write_text("size,kind\n1.5,a\n2.5,b\n")
    window.open_file(tmp_path / "two.csv")
    settle()
    panel = visit("prune", example=None)
    click(panel.run_button)
    settle()
    assert "rows" in panel.notice.text()
    assert panel.result is None


@pytest.mark.slow
def test_a_run_waits_for_the_compiler_and_can_be_stopped_meanwhile(
    qtbot, window, panel, click, settle, compile_with, tmp_path
):
    done = tmp_path / "done"
    compile_with(f"import os, time\nwhile not os.path.exists({str(done)!r}): time.sleep(0.02)")
    click(panel.run_button)
    qtbot.waitUntil(lambda: panel.details.text() == compiling.PREPARING)
    click(window.job_status.stop_button)
    assert panel.job is None
    click(panel.run_button)
    qtbot.waitUntil(lambda: panel.details.text() == compiling.PREPARING)
    done.touch()
    settle()
    assert panel.result


@pytest.mark.slow
def test_a_failed_compiler_is_logged_and_the_run_goes_ahead(
    panel, click, settle, compile_with, caplog
):
    compile_with("raise SystemExit('disk full')")
    click(panel.run_button)
    settle()
    assert panel.result
    assert "disk full" in caplog.text


@pytest.mark.slow
def test_closing_ends_the_compiler(qtbot, window, jobs, compile_with, tmp_path):
    # It outlasts every wait here, so only the window can end it. Its file is named by its id.
    compile_with(
        f"import os, threading; os.chdir({str(tmp_path)!r}); open(str(os.getpid()), 'w').close()\n"
        "threading.Event().wait(600)"
    )
    qtbot.waitUntil(lambda: any(tmp_path.iterdir()))
    window.close()
    assert jobs.shut_down()
    assert not any(psutil.pid_exists(int(file.name)) for file in tmp_path.iterdir())


def test_the_invitation_counts_only_rows_that_have_a_class(window, panel, settle):
    workspace = window.panels.workspace
    target = workspace.table.columns[-1]
    workspace.add(MarkMissing(target.name, target.labels[0]))
    settle()
    assert panel.invitation.task.text().endswith("from 100 rows.")
