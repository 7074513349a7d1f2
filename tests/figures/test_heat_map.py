import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from workbench.engine.evaluation.diversity import MEASURES, measure_diversity
from workbench.figures.heat_map import HeatMap

# A and B always agree; C is their opposite; D is always right.
HITS = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]], bool)


@pytest.fixture
def draw(qtbot):
    def heat_map(key, members="ABCD"):
        figure = HeatMap()
        qtbot.addWidget(figure)
        hits = HITS[["ABCD".index(member) for member in members]]
        figure.show_pairs(members, measure_diversity(hits, np.ones(4)), MEASURES[key])
        figure.resize(400, 300)
        with qtbot.waitExposed(figure):
            figure.show()
        QApplication.processEvents()
        return figure

    return heat_map


@pytest.mark.parametrize(
    ("key", "alike", "opposite"), [("dis", "0.00", "1.00"), ("q", "1.00", "-1.00")]
)
def test_the_more_diverse_pair_is_darker_whichever_way_the_measure_runs(draw, key, alike, opposite):
    tiles = draw(key).tiles
    assert (tiles[0, 1].text, tiles[0, 2].text) == (alike, opposite)
    assert tiles[0, 2].colour.lightness() < tiles[0, 1].colour.lightness()


@pytest.mark.parametrize("members", ["ABCD", "AD"])
def test_an_undefined_pair_is_shown_so_with_its_reason(draw, members):
    top_right = draw("q", members).tile_at(QPoint(390, 40))
    assert top_right.text == "undefined"
    assert top_right.tip.startswith("A and D")
    assert "divides by zero" in top_right.tip
