import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QToolTip


@pytest.fixture
def panel(visit, click, settle):
    prune = visit("prune", example="Balance scale")
    prune.form.editors["pool_size"].setValue(30)
    prune.form.editors["repeats"].setValue(2)
    click(prune.run_button)
    settle()
    return prune


def kept(panel):
    tiles = panel.selection.pool_map.tiles.values()
    return {int(tile.text) - 1 for tile in tiles if "kept" in tile.tip}


def test_keys_walk_the_front_and_the_pool_follows(qtbot, panel):
    front, key = panel.result.pool.front, Qt.Key
    for pressed, position in (
        (key.Key_Right, -1),
        (key.Key_Left, -2),
        (key.Key_Home, 0),
        (key.Key_Left, 0),
        (key.Key_Right, 1),
        (key.Key_End, -1),
    ):
        qtbot.keyClick(QApplication.focusWidget(), pressed)
        assert kept(panel) == set(front[position].members)
    assert len(panel.selection.pool_map.tiles) == 30


def test_only_a_click_near_a_point_selects_it(panel, click):
    front = panel.result.pool.front
    click(panel.front.viewport(), QPoint(5, 5))
    assert panel.front.selected == front[-1]
    click(panel.front.viewport(), panel.front.position_of(front[0]) + QPoint(4, 4))
    assert kept(panel) == set(front[0].members)


def test_the_error_to_expect_is_the_held_out_one(qtbot, panel):
    point = panel.front.selected
    held_out = panel.result.held_out[point.size - 1]
    assert f"Expect {held_out.mean:.1%}" in panel.selection.real_error.text()
    assert f"{point.error:.1%}, is no estimate" in panel.selection.search_error.text()
    assert panel.front.held_out_curve.yData[point.size - 1] == pytest.approx(100 * held_out.mean)

    qtbot.mouseMove(panel.front.viewport(), panel.front.position_of(point))
    qtbot.waitUntil(lambda: f"new rows: {held_out.mean:.1%}" in QToolTip.text())
    QToolTip.hideText()
