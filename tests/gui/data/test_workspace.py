import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tests.small_tables import roles, table
from workbench.engine.data.recipe.columns import PredictNumber, RemoveColumns
from workbench.gui.data.workspace import Workspace

NOISE = np.random.default_rng(1).normal(size=60)
VISITS = table(subject=np.arange(60) // 3, x=NOISE, z=-NOISE, y=np.arange(60) // 3 % 2)
SIMPLE = table(x=NOISE, z=-NOISE, y=[0, 1] * 30)


@pytest.fixture
def workspace(jobs):
    return Workspace(jobs)


@pytest.fixture
def run(qtbot, workspace, settle):
    """Presses Run, and returns the tables that runs have started on."""
    parent, started = QWidget(), []
    qtbot.addWidget(parent)

    def press():
        workspace.when_ready(parent, lambda: started.append(workspace.table))
        settle()
        return started

    return press


def test_a_run_waits_for_the_last_edit(workspace, run):
    workspace.open(SIMPLE)
    workspace.add(RemoveColumns(("z",)))
    assert [roles(table) for table in run()] == [{"x": "predictor", "y": "class"}]


def test_a_run_takes_up_stopped_work(workspace, run, jobs, qtbot):
    workspace.open(SIMPLE)
    with qtbot.waitSignal(workspace.stalled):
        jobs.stop_all()
    assert workspace.table is None
    assert [table.rows for table in run()] == [60]


@pytest.mark.parametrize(
    ("answer", "role"),
    [("Keep them together", "group"), ("Rows are independent", "identifier"), ("Cancel", None)],
)
def test_grouping_is_asked_about_once(workspace, run, shown, settle, qtbot, answer, role):
    workspace.open(VISITS)
    started = run()
    assert not started
    button = next(b for b in shown().buttons() if b.text().replace("&", "") == answer)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    settle()
    assert [roles(table)["subject"] for table in run()] == ([role] * 2 if role else [])


def test_nothing_runs_on_a_log_scale_that_does_not_fit(workspace, run, shown):
    workspace.open(table(x=np.roll(NOISE, 1), y=NOISE))
    workspace.add(PredictNumber("y", log_scale=True))
    assert not run()
    assert "no logarithm" in shown().text()


def test_nothing_runs_on_a_recipe_that_does_not_fit(workspace, run, shown):
    workspace.open(SIMPLE)
    workspace.add(RemoveColumns(("ph",)))
    assert not run()
    assert "no column 'ph'" in shown().text()
