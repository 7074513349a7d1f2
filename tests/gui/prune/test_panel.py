import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QToolTip

from tests.gui.driving import name_file, open_tab, pick
from workbench.engine.data.recipe.columns import RemoveColumns
from workbench.engine.data.writing import write_table
from workbench.engine.pruning.front import best_of_at_most, knee, smallest_within
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.progress import Progress
from workbench.gui.prune.members import MemberDialog
from workbench.gui.shell.window import MainWindow
from workbench.report.held_out import held_out_table
from workbench.report.rerun import command
from workbench.report.runs import report_on
from workbench.report.views.subset import Subset, profile_table

Key = Qt.Key


@pytest.fixture
def ready(visit):
    prune = visit("prune", example="Balance scale")
    prune.form.editors["pool_size"].setValue(30)
    prune.form.editors["repeats"].setValue(2)
    return prune


@pytest.fixture
def panel(ready, click, settle):
    click(ready.run_button)
    settle()
    return ready


@pytest.fixture
def go_to(settle):
    def press_tab(panel, view):
        open_tab(panel.tabs, view)
        settle()
        return view

    return press_tab


def kept(panel):
    tiles = panel.selection.pool_map.tiles.values()
    return {int(tile.text) - 1 for tile in tiles if "kept" in tile.tip}


def spot(plot, x, y):
    return plot.mapFromScene(plot.getViewBox().mapViewToScene(pg.Point(x, y)))


def test_keys_and_clicks_walk_the_front_and_the_pool_follows(qtbot, panel, click):
    front = panel.result.pool.front
    assert kept(panel) == set(panel.result.pool.choice.members)
    for pressed, position in (
        (Key.Key_End, -1),
        (Key.Key_Right, -1),
        (Key.Key_Left, -2),
        (Key.Key_Home, 0),
        (Key.Key_Left, 0),
        (Key.Key_Right, 1),
    ):
        qtbot.keyClick(QApplication.focusWidget(), pressed)
        assert kept(panel) == set(front[position].members)
    click(panel.front.viewport(), QPoint(5, 5))
    assert panel.front.selected == front[1]
    click(panel.front.viewport(), panel.front.position_of(front[0]) + QPoint(4, 4))
    assert kept(panel) == set(front[0].members)
    assert len(panel.selection.pool_map.tiles) == 30


@pytest.mark.slow
def test_the_error_to_expect_is_the_held_out_one(qtbot, panel):
    point = panel.front.selected
    held_out = panel.result.held_out[point.size - 1]
    assert f"Expect {held_out.mean:.1%}" in panel.selection.real_error.text()
    assert f"{point.error:.2%} (not a test)" in panel.selection.search_error.text()
    assert panel.front.held_out_curve.yData[point.size - 1] == pytest.approx(100 * held_out.mean)
    bagging = panel.result.methods["bagging"].test_error.mean
    assert panel.front.baselines["bagging"].value() == pytest.approx(100 * bagging)

    qtbot.mouseMove(panel.front.viewport(), panel.front.position_of(point))
    qtbot.waitUntil(lambda: f"new rows: {held_out.mean:.1%}" in QToolTip.text())
    QToolTip.hideText()


@pytest.mark.slow
def test_rules_choose_points_and_zoom_and_rivals_switch_on_and_off(qtbot, panel, click):
    view, front = panel.front_view, panel.result.pool.front
    view.most.setValue(4)
    assert panel.front.selected == best_of_at_most(front, 4)
    for expected in (smallest_within(front, 0.005), knee(front), front[-1]):
        qtbot.keyClick(view.rule, Key.Key_Down)
        assert panel.front.selected == expected
    qtbot.keyClick(panel.front, Key.Key_Home)
    assert view.rule.currentIndex() == -1

    whole = panel.front.viewRange()
    qtbot.keyClick(panel.front, Key.Key_Plus)
    assert np.ptp(panel.front.viewRange()[0]) < np.ptp(whole[0])
    click(view.reset_zoom)
    assert panel.front.viewRange() == whole
    view.curve_actions["kappa"].trigger()
    curve = panel.front.curves["kappa"]
    assert curve.isVisible()
    assert curve.yData / 100 == pytest.approx(panel.result.methods["kappa"].by_size)


@pytest.mark.slow
def test_a_toggled_member_moves_the_point_and_forfeits_the_estimate(qtbot, panel, click):
    tiles, front = panel.selection.pool_map, panel.result.pool.front
    chosen = panel.front.selected
    other = min(set(range(30)) - set(front[-1].members) - set(chosen.members))
    for expected in ({*chosen.members, other}, set(chosen.members)):
        click(tiles.viewport(), spot(tiles, other % 6 + 0.5, other // 6 + 0.5))
        assert kept(panel) == set(panel.front.selected.members) == expected
        assert ("by hand" in panel.selection.real_error.text()) == (other in expected)
    assert panel.front.selected == chosen

    qtbot.keyClick(panel.front, Key.Key_Home)
    (last,) = front[0].members
    click(tiles.viewport(), spot(tiles, last % 6 + 0.5, last // 6 + 0.5))
    assert kept(panel) == {last}


@pytest.mark.slow
def test_the_members_sort_tick_and_open(qtbot, panel, click, go_to, shown, settle):
    view, pool = go_to(panel, panel.members), panel.result.pool.final
    header, before = view.table.horizontalHeader(), kept(panel)

    def order():
        return list(map(view.table.key_at, range(30)))

    assert set(order()[: len(before)]) == before
    for _ in range(2):
        click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 30, 10))
    assert (np.diff(pool.scores[order()]) >= 0).all()
    worst, box = order()[0], view.table.visualItemRect(view.table.item(0, 0))
    click(view.table.viewport(), QPoint(box.left() + 10, box.center().y()))
    qtbot.waitUntil(lambda: kept(panel) == before ^ {worst})
    settle()
    assert order()[0] == worst and view.table.rows[0][0].ticked == (worst not in before)
    click(view.open_button)
    dialog = shown(MemberDialog)
    assert dialog.windowTitle().startswith(f"Member {worst + 1}:")
    pick(dialog.view.choice, "As text")
    assert dialog.view.text.toPlainText().count("→") == pool.leaves[worst]
    dialog.close()


@pytest.mark.slow
def test_a_row_is_explained(qtbot, panel, click, go_to):
    view, pool = go_to(panel, panel.explain), panel.result.pool.final
    assert "indecision region" in view.story.text()
    click(view.safe)
    assert "safe region" in view.story.text()
    view.number.setValue(17)
    assert view.story.text().startswith("Row 17 ")
    told = pool.explain(panel.front.selected.members, 16)
    ticks = [view.grid.tiles[8, column].text == "✓" for column in range(len(told.consulted))]
    assert ticks == told.consulted.tolist()
    assert len(view.map.region.data) == 8
    corner = pool.places[:, 0].argmax()
    click(view.map.viewport(), spot(view.map, *pool.places[corner]))
    assert pool.places[view.number.value() - 1] == pytest.approx(pool.places[corner], abs=0.05)


@pytest.mark.slow
def test_the_paper_preset_and_a_selectors_variants_are_compared(qtbot, ready, click, settle, go_to):
    choices = ready.choices
    pick(choices.preset, "As in the paper")
    assert choices.settings() == PRESETS["paper"]
    for name, value in (("pool_size", 30), ("repeats", 2)):
        choices.form.editors[name].setValue(value)
    assert choices.preset.currentIndex() == -1
    click(choices.form.advanced_button)
    for name in ("rrc", "pareto+", "kappa"):
        qtbot.keyClick(choices.ticks[name], Key.Key_Space)
    click(ready.run_button)
    settle()
    result, view = ready.result, go_to(ready, ready.scores)
    assert result.settings == PRESETS["paper"].changed(
        pool_size=30, repeats=2, methods=result.settings.methods
    )
    pick(view.choice, "Errors and sizes")
    rows = {row[0]: row[1] for row in view.table.texts()}
    assert rows["MCP + RRC"] == f"{result.methods['mcp+rrc'].test_error.mean:.1%}"
    assert not {"Kappa", "Pareto + RRC"} & rows.keys()
    pick(view.choice, "What MCP does to F1: RRC")
    f1s = [f"{result.methods[name].f1[0]:.3f}" for name in ("rrc", "mcp+rrc")]
    assert view.table.texts()[0][1:3] == f1s


@pytest.mark.slow
def test_a_pool_of_learners_and_its_way_back_from_the_history(qtbot, ready, click, settle):
    qtbot.keyClick(ready.form.editors["pool"], Key.Key_End)
    assert ready.choices.learners.isVisible()
    click(ready.run_button)
    settle()
    assert set(ready.result.pool.final.validated.kinds) == {"NB", "C4.5"}
    first = ready.history.current
    qtbot.keyClick(ready.choices.learners.ticks["nb"], Key.Key_Space)
    pick(ready.form.editors["pool"], "Bagged CARTs")
    click(ready.run_button)
    settle()
    assert ready.result.settings.pool == "cart"
    ready.history.select(first)
    ready.history.restore_requested.emit()
    assert ready.front.selected == first.result.pool.choice
    assert ready.choices.settings() == first.result.settings


def test_every_method_is_scored_and_the_classes_and_curves_are_mbpeps(ready, click, settle, go_to):
    click(ready.form.advanced_button)
    pick(ready.form.editors["metric"], "Kappa")
    click(ready.run_button)
    settle()
    result, table = ready.result, go_to(ready, ready.scores).table
    titles = ["Kappa", "95% interval", "p against whole pool", "p against full bagging"]
    assert table.table.header[1:5] == titles
    rows = {row[0]: row[1:] for row in table.texts()}
    p_values = [f"{result.comparisons[key].p_value:.2g}" for key in ("pool", "bagging")]
    own = rows["The pruned model"]
    assert own[0] == f"{result.score.mean:.3f}" and own[2:4] == p_values
    assert len(rows) == len(result.methods) + 1 and not ready.selection.isVisible()

    own, matrix = result.main.predictions, go_to(ready, ready.classes).matrix
    assert matrix.tiles[0, 0].text == str(np.sum((own.classes == 0) & own.hits))
    curves = go_to(ready, ready.curves)
    assert curves.table.texts()[0][1] == f"{own.hits[own.classes == 0].mean():.1%}"
    assert not curves.slider.isVisible() and ready.tabs.count() <= 7


@pytest.mark.slow
def test_a_run_on_a_test_file_is_saved_restored_and_exported(
    window, ready, click, settle, shown, tmp_path
):
    source = window.panels.workspace.source
    for name, first in (("early", 0), ("late", 1)):
        write_table(source.take(np.arange(first, source.rows, 2)), tmp_path / f"{name}.csv")
    window.open_file(tmp_path / "early.csv")
    settle()
    window.panels.workspace.add(RemoveColumns((source.columns[0].name,)))
    settle()
    open_tab(window.panels, ready)
    pick(ready.form.editors["test"], "A separate test file")
    click(ready.choices.file_button)
    name_file(shown(QFileDialog), tmp_path / "late.csv")
    settle()
    click(ready.run_button)
    settle()
    assert ready.result.plan.source.name == "late", ready.notice.text()
    verdict = ready.headline.text()

    window.projects.save()
    name_file(shown(QFileDialog), tmp_path / "work.ewproject")
    settle()
    window.open_file(tmp_path / "work.ewproject")
    settle()
    assert ready.headline.text() == verdict
    pick(ready.form.editors["test"], "Cross-validation")
    ready.history.restore_requested.emit()
    assert len(ready.choices.settings().test_table.columns) == len(source.columns)
    run = ready.history.current
    assert "--test-file=late.csv" in command(run)
    assert held_out_table(run.result).rows == len(run.result.plan.rows)
    assert "late" in str(report_on([run], Progress()))


@pytest.mark.slow
def test_a_reopened_run_has_its_pool_beside_the_front(qtbot, window, panel, jobs, settle, tmp_path):
    window.projects.path = tmp_path / "work.ewproject"
    window.projects.save()
    settle()
    qtbot.addWidget(other := MainWindow(jobs))
    other.resize(1280, 640)
    other.show()
    qtbot.waitUntil(lambda: other.panels is not None)
    other.open_file(window.projects.path)
    settle()
    open_tab(other.panels, other.panels.prune)
    settle()
    assert other.panels.prune.result and not other.panels.prune.views.folded


def test_a_large_pools_size_leaves_room_for_the_names(panel, monkeypatch):
    search = panel.result.pool
    large = search.final.profile((0,), False)._replace(bytes=108_510_300)
    monkeypatch.setattr(type(search.final), "profile", lambda *_: large)
    assert (
        str(profile_table(Subset(search, (0,)), search.final.settings.task).rows[1][1]) == "108,510"
    )
