import numpy as np
import pyqtgraph as pg
import pytest

from tests.small_tables import table
from workbench.engine.data.summaries import Colouring, summarise
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.distribution import Distribution
from workbench.figures.plot import Plot
from workbench.figures.response import ResponsePlot
from workbench.figures.scatter import Scatter

ONE_COLOUR = Colouring(("",), np.zeros(4, np.int64))


@pytest.fixture
def shown(qtbot):
    def show(plot):
        qtbot.addWidget(plot)
        plot.resize(400, 400)
        plot.show()
        return plot

    return show


@pytest.mark.parametrize(("size", "tick"), [(1e-300, "2e-300"), (1e100, "2e+100"), (1.0, "2")])
def test_extreme_numbers_are_spread_out_and_read_as_themselves(shown, size, tick):
    column = table(x=np.array([1.1, 1.7, 2.3, 2.9]) * size).columns[0]
    histogram, scatter, response = shown(Distribution()), shown(Scatter()), shown(ResponsePlot())
    histogram.draw(summarise(column, ONE_COLOUR), ONE_COLOUR)
    scatter.draw(column, column, ONE_COLOUR.codes)
    response.show_responses(column, column.values, np.eye(4), "abcd")
    for plot in (histogram, scatter, response):
        plot.grab()
        axis = plot.getAxis("bottom")
        low, high = np.array(axis.range) * axis.unit / size
        assert 0.9 < low < 1.11 and 2.89 < high < 3.5
        assert axis.tickStrings([2 * size / axis.unit], 1, 0.5) == [tick]


def test_the_whole_range_of_floats_can_be_scattered(shown):
    column, scatter = table(x=[-1.7e308, 0.5, 2, 1.7e308]).columns[0], shown(Scatter())
    scatter.draw(column, column, ONE_COLOUR.codes)
    scatter.grab()
    assert scatter.getAxis("left").range == pytest.approx([-1.8, 1.8], abs=0.1)


def test_long_class_names_stay_apart_and_leave_the_plot_in_sight(shown):
    column, plot = table(x=[1, 2, 3, 4]).columns[0], shown(ResponsePlot())
    names = [f"Quercus robur subspecies {'very ' * 3 * n}long {n}" for n in range(4)]
    plot.show_responses(column, column.values, np.eye(4), names)
    plot.grab()
    assert plot.getPlotItem().vb.sceneBoundingRect().right() <= plot.width()
    assert all(f"long {n}" in plot.getPlotItem().titleLabel.text for n in range(4))


@pytest.mark.parametrize(("values", "places"), [(np.arange(60) % 3, 60), (np.arange(60) % 20, 20)])
def test_rows_that_share_a_few_values_do_not_hide_each_other(shown, values, places):
    column, scatter = table(x=10.0 * values).columns[0], shown(Scatter())
    scatter.draw(column, column, np.zeros(60, np.int64))
    drawn = np.concatenate([dots.getData()[0] for dots in scatter.getPlotItem().items])
    assert len(set(drawn)) == places
    assert sorted(np.rint(drawn / 10)) == sorted(values)


def test_lines_keep_their_thickness_on_a_dense_screen(shown, monkeypatch):
    plot = shown(Plot())
    plot.plot([0, 1], [1, 1], pen=pg.mkPen("black", width=2))

    def thickness():
        image = plot.grab().toImage()
        return sum(1 - image.pixelColor(200, y).lightnessF() for y in range(100, 300))

    usual = thickness()
    monkeypatch.setattr(plot, "devicePixelRatioF", lambda: 2)
    assert [thickness(), thickness()] == pytest.approx([2 * usual] * 2, rel=0.05)


def test_crowded_labels_are_all_named_in_two_lines(shown):
    names = [f"A{letter}{letter}" for letter in "abcdefghijklmno"]
    plot, axis = shown(Plot("Labels")), ColumnAxis("bottom")
    plot.setAxisItems({"bottom": axis})
    axis.show_column(table(use=names).columns[0], names, np.arange(15.0))

    def named(pixels):
        [(step, places)] = axis.tickValues(-0.5, 14.5, pixels)
        return axis.tickStrings(places, 1, step)

    assert named(1500) == names
    assert named(370) == ["\n" * (at % 2) + name for at, name in enumerate(names)]
