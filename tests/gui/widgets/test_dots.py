import math

import numpy as np

from workbench.figures.style import ACCENT, on_screen
from workbench.gui.widgets.dots import axis_of
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Interval, Name, Number, Table


def line(value, low=math.nan, high=math.nan, tone="", form=".1%"):
    ends = Interval(Number(low, form), Number(high, form))
    return Name(str(value), tone=tone), Number(value, form), ends


def test_the_axis_covers_the_contenders_and_leaves_guessing_off():
    rows = [line(0.96, 0.93, 0.98), line(0.94, 0.905, 0.97), line(0.33, 0.2, 0.4, "muted")]
    assert axis_of(rows).labels == ("90%", "92%", "94%", "96%", "98%")
    assert axis_of(rows[1:]).labels == ("20%", "40%", "60%", "80%", "100%")


def test_equal_and_missing_scores_have_a_sound_axis():
    assert axis_of([line(1.0), line(1.0)]).ticks[-1] == 1
    assert axis_of([line(0.0)]).ticks[0] == 0
    assert axis_of([line(math.nan), (Name("waiting"), "")]) is None


def test_any_scores_lie_within_a_few_ticks():
    random = np.random.default_rng(0)
    for _ in range(300):
        values = random.normal(random.normal(), 10 ** random.uniform(-4, 2), 3)
        ticks = axis_of([line(value, form=".3f") for value in values]).ticks
        assert 2 <= len(ticks) <= 6
        assert ticks[0] - 1e-8 <= values.min() and values.max() <= ticks[-1] + 1e-8


def test_close_scores_are_drawn_far_apart(qtbot):
    qtbot.addWidget(table := ResultTable())
    table.resize(600, 120)
    table.show_table(Table("", ("", "Accuracy", ""), [line(0.97), line(0.95)], dots=True))
    table.show()
    picture = table.viewport().grab().toImage()

    def place(row):
        y = table.visualItemRect(table.item(row, 1)).center().y()
        return np.mean([x for x in range(600) if picture.pixelColor(x, y) == on_screen(ACCENT)])

    assert place(0) - place(1) > table.columnWidth(1) / 3
