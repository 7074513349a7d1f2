from itertools import pairwise

from workbench.figures.line_names import LineNames
from workbench.figures.plot import Plot


def test_names_of_close_lines_stay_apart_in_order_and_in_sight(qtbot):
    qtbot.addWidget(plot := Plot())
    levels = {"low": 0.01, "lowest": 0.0, "middle": 5.0, "out of view": 20.0}
    names = LineNames(plot, {name: plot.addLine(y=level) for name, level in levels.items()})
    plot.setYRange(-0.1, 10, padding=0)
    plot.show()
    plot.grab()
    shown, lines, heights = zip(*names.places(), strict=True)
    assert shown == ("middle", "low", "lowest")
    assert heights[0] == lines[0]
    assert all(lower - upper >= 12 for upper, lower in pairwise(heights))
    assert heights[-1] <= names.height() - 6
    assert names.sceneBoundingRect().right() <= plot.width()
