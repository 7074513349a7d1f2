import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from tests.gui.driving import centre_of
from workbench.figures.confusion import MOST_CELLS, ConfusionMatrix
from workbench.figures.style import ACCENT, BLANK, CONTRAST


def test_a_shade_is_the_share_of_the_true_class(qtbot):
    qtbot.addWidget(matrix := ConfusionMatrix())
    matrix.show_counts("abc", np.array([[0.5, 0, 0], [7, 0, 0], [0, 0, 0]]))
    colours = [matrix.tiles[row, 0].colour.name() for row in range(3)]
    assert colours == [ACCENT, CONTRAST, BLANK]
    assert [matrix.tiles[row, 0].text for row in range(3)] == ["0.5", "7", "0"]


def test_many_classes_keep_the_diagonal_and_the_strongest_mistakes_in_sight(qtbot):
    counts = np.full((300, 300), 2.0) - np.eye(300)
    counts[250, 40] = 1e9
    qtbot.addWidget(matrix := ConfusionMatrix())
    matrix.resize(700, 650)
    matrix.show()
    matrix.show_counts([str(number) for number in range(300)], counts)
    assert len(matrix.tiles) == MOST_CELLS
    assert all((place, place) in matrix.tiles for place in range(300))
    matrix.grab()
    QApplication.processEvents()
    drawn = matrix.grab().toImage().pixelColor(centre_of(matrix, 250, 40))
    assert abs(drawn.hue() - QColor(CONTRAST).hue()) < 5 and drawn.saturation() > 60
