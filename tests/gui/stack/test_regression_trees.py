"""The Model tab with the trees of a continuous target."""

import pytest

from tests.crops import harvests
from tests.gui.driving import pick
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.data.writing import write_table


@pytest.mark.slow
def test_trees_show_their_means_and_formulas(
    window, visit, run, open_page, click, settle, qtbot, tmp_path
):
    write_table(harvests(), tmp_path / "crops.csv")
    window.open_file(tmp_path / "crops.csv")
    settle()
    panel, members = visit("stack", None), learners_named("cart,m5", REGRESSORS)
    panel.choices.set_settings(panel.choices.settings().changed(members=members, folds=3))
    rows = len(run(panel).plan.problem.samples.targets)
    view = open_page(panel, "Model").view
    panel.choose(("member", "cart"))
    settle()
    qtbot.waitUntil(lambda: not view.tools["Unfold all"].visibleRegion().isEmpty())
    click(view.tools["Unfold all"])
    [tree] = view.plots
    leaves = [box.lines[1].text for box in tree.boxes if box.key is None]
    counts = [float(leaf.split("(")[1].split()[0]) for leaf in leaves]
    assert sum(counts) == pytest.approx(rows, abs=1), [box.badge for box in tree.boxes]
    panel.choose(("member", "m5"))
    settle()
    assert any(box.lines[1].text.startswith("Formula 1") for box in view.plots[0].boxes)
    pick(view.choice, "As text")
    assert view.text.toPlainText().startswith("Formula 1 = ")
