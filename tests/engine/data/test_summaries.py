import numpy as np
import pytest

from tests.small_tables import column, dates, table
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.summaries import (
    MOST_BARS,
    colour_by_class,
    even_cuts,
    scatter_rows,
    sort_order,
    summarise,
)


def summary(values, classes):
    plots = guess_roles(table(x=values, y=classes))
    return summarise(plots.columns[0], colour_by_class(plots))


def test_a_numeric_column_by_hand():
    counted = summary([1, 1, 3, None, 3], ["a", "b", "a", "b", None])
    assert counted.statistics == {
        "Missing values": "1 (20.0%)",
        "Different": "2",
        "Least": "1",
        "Median": "2",
        "Greatest": "3",
        "Mean": "2",
        "Std. dev.": "1.1547",
    }
    assert counted.bar_names == ("1", "2", "3")
    assert counted.counts.tolist() == [[1, 1, 0], [0, 0, 0], [1, 0, 1]]


def test_dates_are_summed_up_as_dates():
    counted = summary(dates("x", "2020-01-01", "2020-01-03"), ["a", "b"])
    assert counted.statistics["Median"] == "2020-01-02"


def test_rare_labels_share_a_bar():
    counted = summary([f"v{n}" for n in range(100)] + ["v99"] * 4, ["a", "b"] * 52)
    assert counted.bar_names[-2:] == ("v99", "(41 others)")
    assert counted.counts.sum(axis=1)[-2:].tolist() == [5, 41]


@pytest.mark.parametrize("scale", [0, 1e-9, 1, 1e3, 1e18, 1e150])
@pytest.mark.parametrize("whole", [False, True])
def test_every_row_is_in_one_bar(scale, whole):
    values = np.random.default_rng(1).normal(size=500) * scale
    counted = summary(values.round() if whole else values, ["a", "b"] * 250)
    assert counted.counts.sum(axis=0).tolist() == [250, 250]
    assert len(counted.edges) - 1 == len(counted.counts) <= MOST_BARS
    if not whole and scale:
        assert (
            counted.counts.sum(axis=1).tolist() == np.histogram(values, counted.edges)[0].tolist()
        )


@pytest.mark.parametrize(
    "values", [[10, None, 2, 3], ["pear", None, "apple", "Fig"], ["10", None, "2", "3"]]
)
def test_sorting_puts_gaps_last(values):
    assert sort_order(column("x", values), False).tolist() == [2, 3, 0, 1]
    assert sort_order(column("x", values), True).tolist() == [0, 3, 2, 1]


def test_a_scatter_plot_skips_gaps():
    rows, complete = scatter_rows(column("x", [1, None, 3]), column("y", [1, 2, None]))
    assert (rows.tolist(), complete) == ([0], 1)


def test_suggested_cuts_are_round():
    skewed = column("x", np.linspace(0, 10, 301) ** 2)
    assert even_cuts(skewed, 3, by_rows=True) == (11.1, 44.4)
    assert even_cuts(skewed, 3, by_rows=False) == (33.3, 66.7)


@pytest.mark.parametrize("unit", [1e-300, 1e300, 1e308])
def test_extreme_numbers_have_their_statistics_and_bars(unit):
    plots = guess_roles(table(x=[-unit, 0, unit], y=list("aba")))
    summary = summarise(plots.columns[0], colour_by_class(plots))
    assert (summary.statistics["Mean"], summary.statistics["Std. dev."]) == ("0", f"{unit:g}")
    assert summary.counts.sum(axis=1).tolist() == [1, 0, 1, 0, 1]
