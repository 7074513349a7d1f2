"""The threshold that is shown is the one at which the model changes its prediction."""

import numpy as np
import pytest

from tests.gui.driving import open_tab, pick
from tests.gui.forest import QUICK
from tests.small_tables import table
from workbench.cli.json_results import prune_json, stack_json
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.threshold import Origin, Threshold
from workbench.engine.runtime.progress import Progress
from workbench.report.methods import run_methods
from workbench.report.views.registry import report_blocks


@pytest.fixture
def run(window, click, settle, tmp_path):
    """Call it for a run with balanced classes, on a table in which 21 of 250 rows are ill."""
    ill, random = np.arange(250) % 12 == 1, np.random.default_rng(0)
    cells = {name: random.normal(size=250) + ill for name in "abc"}
    states = ["ill" if one else "well" for one in ill]
    write_table(table(cells, state=states), tmp_path / "patients.csv")
    window.open_file(tmp_path / "patients.csv")
    settle()
    window.panels.stack.choices.set_settings(QUICK)
    window.panels.prune.choices.change(repeats=2, pool_size=8)

    def run_panel(name, **changes):
        panel = getattr(window.panels, name)
        window.show_tab(window.panels.indexOf(panel))
        panel.choices.change(**{"balance": True} | changes)
        click(panel.run_button)
        settle()
        open_tab(panel.tabs, panel.curves)
        settle()
        return panel

    return run_panel


def cuts_at(trained, threshold):
    shares = np.array([[p, 1 - p] for p in (threshold - 1e-4, threshold + 1e-4)])
    order = [("ill", "well").index(label) for label in trained.schema.target.labels]
    predicted = trained.model.decide(shares[:, order])
    return [trained.schema.target.labels[at] for at in predicted] == ["well", "ill"]


@pytest.mark.parametrize(
    ("kind", "changes", "expected", "origin"),
    [
        ("stack", {}, 0.084, "from balancing the classes"),
        ("stack", {"balance": False}, 0.5, "the likelier class wins"),
        ("stack", {"tune_threshold": True}, None, "chosen in training"),
        ("prune", {}, 0.5, "a majority of the votes"),
    ],
)
def test_every_place_states_the_real_threshold(
    window, run, click, settle, kind, changes, expected, origin
):
    panel = run(kind, **changes)
    result = panel.result
    expected = expected or result.threshold
    assert panel.curves.threshold.isVisible() and panel.curves.origin.text() == f"({origin})"
    assert panel.curves.threshold.value() == pytest.approx(expected, abs=5e-4)
    as_json = stack_json if kind == "stack" else prune_json
    assert as_json(result, ())["detection"]["threshold"] == pytest.approx(expected)
    assert f"{expected:.3f}" in str(run_methods(panel.history.current))
    click(window.run_actions.predict_button)
    settle()
    view = window.panels.predict.view
    for words in (view.summary.text(), str(report_blocks(result, Progress()))):
        assert f"the threshold of {expected:.3f} ({origin})" in words
    assert view.model.threshold == pytest.approx(expected) and cuts_at(view.model, expected)


def test_a_member_alone_states_its_own_threshold(window, run, click, settle):
    run("stack")
    click(window.run_actions.predict_button)
    view = window.panels.predict.view
    pick(view.part, "Naive Bayes")
    settle()
    assert view.model.threshold < 0.3 and cuts_at(view.model, view.model.threshold)
    assert f"the threshold of {view.model.threshold:.3f}" in view.summary.text()


@pytest.mark.parametrize(
    ("value", "text"), [(0.00042, "0.00042"), (0.9996, "0.99960"), (0, "0.000")]
)
def test_an_extreme_threshold_keeps_its_digits(value, text):
    assert Threshold("ill", value, Origin.BALANCE).text == text
