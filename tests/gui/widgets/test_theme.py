from itertools import combinations

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QApplication, QListWidget, QMenu, QMenuBar, QMessageBox, QToolTip

from tests.gui.driving import action
from workbench.figures import style
from workbench.figures.drawing import Drawing
from workbench.figures.front import CURVE_COLOURS
from workbench.figures.plot import Plot
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.theme import choose_theme, chosen_theme, colours
from workbench.report.document import Name, Table

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
EYES = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    low, high = sorted(linear(colour) @ XYZ[1] + 0.05 for colour in (one, other))
    return high / low


def distance(one, other, eye):
    """In CIELAB, where 2 is just noticeable."""
    seen = np.clip(np.array([linear(one), linear(other)]) @ np.transpose(EYES[eye]), 0, 1)
    x, y, z = np.cbrt(np.maximum(seen @ XYZ.T / XYZ.sum(axis=1), 0.008856)).T
    return np.linalg.norm(np.diff([116 * y, 500 * (x - y), 200 * (y - z)]))


def pixels(widget):
    image = widget.grab().toImage()
    return {image.pixel(x, y) for x in range(image.width()) for y in range(image.height())}


@pytest.fixture(params=[False, True], ids=["light", "dark"])
def either_theme(request):
    style.set_dark(request.param)
    yield
    style.set_dark(False)


@pytest.fixture
def light_again(qapp):
    yield
    choose_theme("System")


def test_the_measures_agree_with_known_cases():
    assert contrast("black", "white") == pytest.approx(21)
    assert contrast("#767676", "white") == pytest.approx(4.54, abs=0.01)
    assert distance("#b06030", "#708020", "typical") > 40
    assert distance("#b06030", "#708020", "deuteranopia") < 10


def test_words_can_be_read_on_every_background(either_theme):
    named = colours()
    for ground in ("paper", "canvas", "stripe", "tint", "warning", "error"):
        for ink in ("ink", "muted", "accent"):
            assert contrast(named[ink], named[ground]) >= 4.5, (ink, ground)
    assert contrast(style.on_screen(style.CONTRAST), named["paper"]) >= 4.5
    assert contrast(named["paper"], named["pressed"]) >= 4.5
    assert contrast(named["ink"], named["mark"]) >= 4.5


@pytest.mark.parametrize(
    "together", [style.CLASS_COLOURS, (style.ACCENT, style.CONTRAST, *CURVE_COLOURS.values())]
)
def test_colours_of_one_plot_stay_apart_for_colour_blind_eyes(either_theme, together):
    shown = [style.on_screen(colour) for colour in together]
    assert min(contrast(colour, colours()["paper"]) for colour in shown) >= 2.2
    for eye in EYES:
        assert min(distance(*pair, eye) for pair in combinations(shown, 2)) >= 15, eye


def test_a_plot_and_a_table_turn_dark_but_a_saved_figure_does_not(qtbot, light_again):
    plot, table = Plot(), ResultTable()
    for place, colour in enumerate(style.CLASS_COLOURS):
        plot.addItem(pg.BarGraphItem(x=[place], height=1, width=0.9, brush=colour))
    table.show_table(Table("", ("", ""), [(Name("", bar=1), "")], strong=0))
    for widget in (plot, table):
        qtbot.addWidget(widget)
        widget.resize(200, 100)
        widget.show()
    assert QColor(style.ACCENT).rgb() in pixels(table)
    plot.grab()
    light = Drawing(plot).svg()

    choose_theme("Dark")
    assert style.on_screen(style.ACCENT).rgb() in pixels(table)
    drawn = np.array([QColor(rgb).getRgb() for rgb in pixels(plot)])
    for colour in (style.PAPER, *style.CLASS_COLOURS):
        assert np.abs(drawn - style.on_screen(colour).getRgb()).max(axis=1).min() <= 1
    assert plot.grab().toImage().pixelColor(0, 0).lightness() < 50
    assert Drawing(plot).svg() == light


def test_the_theme_follows_the_system_until_one_is_chosen(qapp, light_again):
    def system_turns(scheme):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        return "dark" if QApplication.palette().base().color().lightness() < 128 else "light"

    assert system_turns(Qt.ColorScheme.Dark) == "dark"
    assert system_turns(Qt.ColorScheme.Light) == "light"
    choose_theme("Light")
    assert system_turns(Qt.ColorScheme.Dark) == "light"


@pytest.mark.slow
def test_the_chosen_theme_is_remembered(window, light_again):
    action(window, "&Dark").trigger()
    assert (chosen_theme(), style.is_dark()) == ("Dark", True)


def test_tables_lists_and_menus_keep_the_bundled_font(qapp, qtbot, monkeypatch, light_again):
    def as_windows_does(sheet, original=qapp.setStyleSheet):
        original(sheet)
        for kind in ("QAbstractItemView", "QMenu"):
            QApplication.setFont(QFont("Segoe UI", 9), kind)

    def made():
        widgets = [ResultTable(), QListWidget(), QMenu(), QMenuBar(), QMessageBox()]
        for widget in widgets:
            qtbot.addWidget(widget)
            widget.ensurePolished()
        return [*widgets, widgets[0].horizontalHeader()]

    monkeypatch.setattr(qapp, "setStyleSheet", as_windows_does)
    earlier = made()
    choose_theme("Dark")
    fonts = [QToolTip.font(), *(widget.font() for widget in (*earlier, *made()))]
    assert [(font.family(), font.pixelSize()) for font in fonts] == [("Inter", 13)] * len(fonts)
