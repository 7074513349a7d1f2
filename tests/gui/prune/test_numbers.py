"""The Prune panel for a continuous target."""

import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel

from tests.gui.driving import action, centre_of, drop, name_file, open_tab, pick
from tests.samples import number_samples, table_of
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.progress import Progress
from workbench.gui.prune.members import MemberDialog
from workbench.report.rerun import command

_OF_CLASSES = re.compile(r"\bclass(es)?\b|accura|probabilit|\bvot|MCP|Brier", re.IGNORECASE)


def words_of_classes(panel):
    widgets = [w for kind in (QLabel, QAbstractButton) for w in panel.findChildren(kind)]
    texts = [text for w in widgets if w.isVisible() for text in (w.text(), w.toolTip())]
    texts += [tile.tip for tile in panel.selection.pool_map.tiles.values()]
    return list(filter(_OF_CLASSES.search, texts))


@pytest.mark.slow
def test_a_run_is_made_read_and_edited_in_the_targets_units(
    window, visit, click, settle, shown, tmp_path
):
    samples, path = number_samples(90), tmp_path / "tiny.csv"
    write_table(table_of(samples.with_targets(1e-9 * samples.targets)), path, Progress())
    drop(window, path)
    settle()
    panel = visit("prune", example=None)
    choices, pools = panel.choices, panel.form.editors["pool"]
    click(choices.advanced_button)
    assert [name for name, tick in choices.ticks.items() if tick.isVisible()] == ["reduced-error"]
    assert pools.findData("deep-forest") < 0 and choices.preset.currentText() == "Recommended"
    assert not words_of_classes(panel)
    panel.form.editors["pool_size"].setValue(12)
    panel.form.editors["repeats"].setValue(4)
    click(panel.run_button)
    settle()

    result, plot = panel.result, panel.front
    assert not words_of_classes(panel)
    assert not panel.tabs.isTabVisible(panel.tabs.indexOf(panel.explain))
    assert f"an RMSE of {result.score.mean:.2e}" in panel.selection.real_error.text()
    assert "RMSE (× 1e-9)" in plot.getAxis("left").labelText
    low, high = plot.viewRange()[1]
    assert -10 < low < 1e9 * result.selected.error < high < 100
    assert "--preset=recommended" in command(panel.history.current)

    click(plot.viewport(), plot.position_of(result.pool.front[0]))
    assert panel.result.selected.size == 1
    pick(panel.front_view.rule, "The smallest within")
    assert panel.front_view.excess.text() == "0.50% of the best"
    assert result.selected.error <= panel.result.selected.error <= 1.005 * result.selected.error
    kept, tiles = set(panel.result.selected.members), panel.selection.pool_map
    click(tiles.viewport(), centre_of(tiles, 0, 0))
    assert set(panel.result.selected.members) == kept ^ {0}

    open_tab(panel.tabs, panel.members)
    settle()
    panel.members.opened.emit(3)
    dialog = shown(MemberDialog)
    assert dialog.windowTitle() == "Member 4: Ridge + tree"
    dialog.close()
    assert not words_of_classes(panel)

    edited = panel.result
    action(window, "&Save Project").trigger()
    name_file(shown(QFileDialog), tmp_path / "tiny")
    settle()
    window.open_file(tmp_path / "tiny.ewproject")
    settle()
    assert panel.result is not edited and panel.result.verdict == edited.verdict
