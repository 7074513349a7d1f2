from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from tests.small_tables import table, text
from workbench.engine.data.recipe.learned import Impute
from workbench.figures.style import class_colour
from workbench.gui.data.views import ALL_COLUMNS, COLUMN, SCATTER
from workbench.gui.data.whole_table import WorkedPage

MASS = "<b>mass</b> a&b"
RANDOM = np.random.default_rng(0)
WAVELENGTHS = np.arange(1100, 1180, 4)
SPECTRA = np.sin(WAVELENGTHS / 30) * RANDOM.normal(5, 1, (12, 1)) + RANDOM.normal(0, 0.02, (12, 20))
MEASURES = RANDOM.normal(size=(40, 3)) @ [[1, 5, 0], [0, 9, 200], [1, 0, 300]]


def spectra(**more):
    columns = {f"nm{at}": cells for at, cells in zip(WAVELENGTHS, SPECTRA.T, strict=True)}
    return table(columns, **more, oil=["corn", "olive"] * 6)


def offered(user, tab):
    user.show_tab(tab)
    choice = user.panel.views.choices[tab].choice
    return [choice.itemText(at) for at in range(choice.count())]


def show(user, title, tab=ALL_COLUMNS):
    assert title in offered(user, tab)
    views = user.panel.views.choices[tab]
    user.pick(views.choice, title)
    assert views.current.page().isVisible()
    return views.current.page()


def dots(page):
    """In the order of their first coordinate."""
    places = np.hstack([item.getData() for item in page.plot.getPlotItem().items]).T
    return places[np.argsort(places[:, 0])]


def components(values):
    places = PCA(2).fit_transform(values)
    return places[np.argsort(places[:, 0])]


def test_views_are_offered_only_when_the_table_calls_for_them(user):
    always = ["A small plot of each", "Cohort table"]
    assert offered(user, ALL_COLUMNS) == [*always, "Ranking", "Map of missing values"]
    user.open(table(x=[1, 5, 2], y=["same"] * 3))
    assert offered(user, ALL_COLUMNS) == always
    assert offered(user, SCATTER) == ["Two columns"]
    user.open(spectra())
    assert offered(user, ALL_COLUMNS) == ["Spectra", *always, "Ranking"]
    assert offered(user, SCATTER) == ["Two columns", "Principal components"]


def test_each_spectrum_is_a_line_in_the_colour_of_its_class(user):
    user.open(spectra())
    user.show_tab(ALL_COLUMNS)
    plot = user.panel.views.spectra_page.plot
    assert plot.isVisible() and user.panel.views.legend.isVisible()
    lines = {tuple(line.yData): line for line in plot.getPlotItem().items}
    assert len(lines) == 12
    for row, values in enumerate(SPECTRA):
        line = lines[tuple(values)]
        assert line.xData.tolist() == WAVELENGTHS.tolist()
        assert line.opts["pen"].color().name() == class_colour(row % 2).name()


def test_the_map_is_that_of_scikit_learn_with_or_without_standardising(user, qtbot):
    user.open(table(dict(zip("abc", MEASURES.T, strict=True)), y=["p", "q"] * 20))
    page = show(user, "Principal components", SCATTER)
    assert dots(page) == pytest.approx(components(scale(MEASURES)))
    share = PCA().fit(scale(MEASURES)).explained_variance_ratio_[0]
    assert f"{share:.1%}" in page.plot.getAxis("bottom").labelText
    qtbot.mouseClick(page.standardise, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    user.settle()
    assert dots(page) == pytest.approx(components(MEASURES))


def test_a_spectrum_is_standardised_only_beside_columns_in_other_units(user):
    user.open(spectra())
    page = show(user, "Principal components", SCATTER)
    assert dots(page) == pytest.approx(components(SPECTRA))
    user.open(spectra(weight=MEASURES[:12, 2]))
    assert page.standardise.isChecked()


def test_the_ranking_gives_bits_with_a_warning_and_leads_to_a_column(user):
    # 'half' settles half of the rows, and says nothing of the others.
    columns = {"none": list("aabb") * 10, "half": list("abcc") * 10, MASS: list("abab") * 10}
    user.open(table(columns, y=list("pqpq") * 10))
    user.select(MASS)
    user.choose(user.panel.column_button.menu(), "Use as predictor")
    page = show(user, "Ranking")
    assert page.table.texts() == [
        [MASS, "1.000", "1"],
        ["half", "0.500", "2"],
        ["none", "0.000", "3"],
    ]
    assert "For the eye only" in page.remark.text()
    user.click_cell(page.table, 1)
    assert user.panel.views.tabs.currentIndex() == COLUMN
    assert user.panel.views.column_page.plot.summary.column.name == "half"


def test_the_map_of_missing_values_puts_the_rows_class_by_class(user):
    user.open(table({"few": [1, 2, 3, None], MASS: [None, 5, None, 7]}, y=list("pqpq")))
    page = show(user, "Map of missing values")
    [ticks] = page.plot.getAxis("left")._tickLevels
    assert ticks == [(1, f"{MASS} (50.0%)"), (2, "few (25.0%)")]
    picture = page.plot.grab().toImage()

    def colours(line):
        places = (page.plot.getViewBox().mapViewToScene(pg.Point(n, line)) for n in range(1, 5))
        return [picture.pixelColor(page.plot.mapFromScene(place)).name() for place in places]

    first, second, blank = class_colour(0).name(), class_colour(1).name(), colours(2)[0]
    assert [colours(1), colours(2)] == [[first, first, blank, blank], [blank] * 3 + [second]]
    assert page.remark.text() == "Colour marks the 3 missing values, in 2 of 3 columns."


def test_the_cohort_follows_the_class_and_keeps_its_order(user, qtbot):
    page = show(user, "Cohort table")
    before = page.table.texts()
    assert before[0] == ["Rows", "60 (100.0%)", "30 (50.0%)", "30 (50.0%)"]
    header = page.table.horizontalHeader().viewport()
    qtbot.mouseClick(header, Qt.MouseButton.LeftButton, pos=QPoint(15, 10))
    assert page.table.texts() == before
    user.pick(user.panel.class_choice, "habitat")
    assert "marsh" in page.table.table.header and "by 'habitat'" in page.remark.text()
    assert page.remark.textFormat() is Qt.TextFormat.PlainText


def test_the_cohort_shows_the_quartiles_of_dates_whole(user):
    cohort = show(user, "Cohort table").table
    [dates] = (row for row in cohort.texts() if row[0] == "seen")
    for place, words in enumerate(dates):
        assert cohort.columnWidth(place) > cohort.fontMetrics().horizontalAdvance(words) + 8


def test_numbers_that_do_not_vary_get_a_sentence_in_place_of_a_map(user):
    user.open(table(a=[1.5], b=[2.5], c=[None], y=["p"]))
    page = show(user, "Principal components", SCATTER)
    assert "do not vary" in page.remark.text() and not page.plot.isVisible()


ODD = {
    "one cell": table(only=[1]),
    "constant": table(a=[1.5] * 4, b=[2.5] * 4, c=[None, 3.5] * 2, y=list("pqpq")),
    "all missing": table({name: [None] * 5 for name in "abcy"}),
    "continuous": table(dict(zip("abcy", RANDOM.normal(size=(4, 50)), strict=True))),
    "only text": table(note=text("note", [f"a b {n}" for n in range(6)]), y=list("pq") * 3),
    "on a line": table({name: np.arange(8) % 3 * 1.5 for name in "abc"}, y=list("pq") * 4),
    "extreme": table(
        {"x" * 300: [1e300, -1e300, 0.5, None], "tiny": np.array([1, 3, 2, 5]) * 1e-300},
        big=[1.7e150, -1.7e150, 1.6e150, 1.5e150],
        y=["樫" * 200, "<i>"] * 2,
    ),
    "wide": table(
        {f"g{n}": [None, *row] for n, row in enumerate(RANDOM.normal(size=(700, 5)))},
        y=list("pq") * 3,
    ),
}


@pytest.mark.parametrize("odd", ODD.values(), ids=list(ODD))
def test_every_view_of_an_odd_table_ends_in_a_sentence(user, odd):
    user.open(odd)
    assert user.table.rows == odd.rows
    for tab in (ALL_COLUMNS, SCATTER):
        for title in offered(user, tab):
            page = show(user, title, tab)
            user.panel.grab()
            assert user.panel.width() == 1366
            if isinstance(page, WorkedPage):
                assert page.remark.text().endswith(".")


def test_a_chosen_view_outlasts_edits_but_not_its_table(user):
    show(user, "Cohort table")
    views = user.panel.views.choices[ALL_COLUMNS]
    user.workspace.add(Impute())
    user.settle()
    assert views.current.title == "Cohort table"
    user.open(replace(spectra(), name="oils"))
    assert views.current.title == "Spectra"
