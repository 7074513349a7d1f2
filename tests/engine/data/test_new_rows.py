"""A training file, a new file, and what the first column of the new one must mean."""

from datetime import UTC, date, datetime

import numpy as np
import pytest
import xlsxwriter

from workbench.engine.data.matching import find_columns
from workbench.engine.data.new_rows import NewRows, as_reference
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

MG = "mass,b\n362 mg,1.5\n120.5 mg,2.5\n801 mg,3.5\n"
MG_IN_NAME = "mass (mg),b\n362,1.5\n120,2.5\n801,3.5\n"
MG_IN_ROW = "mass,b\nmg,cm\n362,1.5\n120,2.5\n801,3.5\n"
GERMAN = "cells;b\n2.839;4,1\n7.561;4,63\n120;8,1\n"
ENGLISH = 'cells,b\n"2,839",4.1\n"7,561",4.63\n120,8.1\n'
PERCENT = "cover,b\n26%,1.5\n73%,2.5\n40%,3.5\n"
DAY_FIRST = "day,b\n01/02/2023,1.5\n25/09/2023,2.5\n"
LOG = "conc,b\n-2.5,1\n-5.25,2\n0.5,3\n"
FLAGS = "wet,b\n0,1.5\n1,2.5\n1,3.5\n"


class Percent(float):
    """A workbook's cell that is shown as a percentage."""


def save(content, path):
    """Text as it is, and a list of rows as a workbook."""
    if isinstance(content, str):
        path.write_text(content, "utf-8")
        return path
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover")
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0.0%"})
        for row, cells in enumerate(content, 1):
            for place, cell in enumerate(cells, 2):
                shown = isinstance(cell, Percent)
                sheet.write(row, place, *((float(cell), percent) if shown else (cell,)))
    return path


@pytest.fixture
def meaning(tmp_path):
    def read(training, new, training_options=None, **options):
        source = read_table(save(training, tmp_path / "a"), ReadOptions(**training_options or {}))
        likes = list(map(as_reference, source.columns))
        table = read_new_rows(save(new, tmp_path / "b"), likes, ReadOptions(**options), Progress())
        matches = dict(zip(likes, find_columns(table, likes), strict=True))
        column = NewRows(table, matches, source.read_options).read(likes[0])
        return [column.text(row) for row in range(table.rows)]

    return read


CASES = {
    "times": ("at,b\n06:30,1\n18:15,2\n", "at,b\n7:45:00 PM,1\n", "19.75"),
    "durations": ("t,b\n1h 30m,1\n45 min,2\n", "t,b\n90 min,1\nPT2H,1\n15m,1\n", "1.5|2|0.25"),
    "durations in minutes": ("t,b\n90 min,1\n45 min,2\n", "t,b\n1h 10m,1\n2 h,1\n", "70|120"),
    "minutes in the name": ("t (min),b\n90,1\n45,2\n", "t (min),b\n1h 50m,1\n", "110"),
    "a time zone": ("at,b\n06:30Z,1\n18:15Z,2\n", "at,b\n08:30:00+02:00,1\n", "6.5"),
    "ratios": ("mix,b\n70:30,1\n50:50,2\n", "mix,b\n50:50,1\n", "50:50"),
    "fractions among percents": (PERCENT, "cover,b\n0.29,1\n<5%,1\n60%,1\n", "29|2.5|60"),
    "year first": ("day,b\n98/06/14,1\n99/07/01,2\n", "day,b\n01/02/13,1\n", "2001-02-13"),
    "half converted": (DAY_FIRST, "day,b\n2023-12-04,1\n13/04/2023,1\n", "2023-04-12|2023-04-13"),
    "unit in the cells": (MG, "mass,b\n0.15 g,1\n250 µg,1\n7 mg,1\n", "150|0.25|7"),
    "no unit in the new cells": (MG, "mass,b\n150,1\n", "150"),
    "bare among another unit": (MG, "mass,b\n0.1 g,1\n0.2 g,1\n0.3,1\n", "100|200|300"),
    "limit in another unit": (MG, "mass,b\n<0.1 g,1\n", "50"),
    "unit in the name": (MG_IN_NAME, "b,Mass [g]\n1,0.15\n", "150"),
    "unit after an underscore": ("x_mm,b\n5,1\n9,2\n", "x_cm,b\n0.7,1\n", "7"),
    "unit in name and cells": (MG_IN_NAME, "mass (mg),b\n0.15 g,1\n", "150"),
    "unit in a row": (MG_IN_ROW, "mass,b\ng,cm\n0.15,1\n", "150"),
    "unit in a row and cells": (MG_IN_ROW, "mass,b\n0.15 g,1\n", "150"),
    "doses as labels": ("dose,b\n5 mg,1\n500 mg,2\n", "dose,b\n0.5 g,1\n", "500 mg"),
    "thousands point": (GERMAN, "cells;b\n2.400;4\n7.400;5\n", "2400|7400"),
    "thousands point, one row": (GERMAN, "cells,b\n7.400,4\n", "7400"),
    "thousands comma": (ENGLISH, "cells;b\n7,400;4\n", "7400"),
    "point shown in the column": (GERMAN, "cells,b\n7.400,4\n2.5,4\n", "7.4|2.5"),
    "point shown in the file": (GERMAN, "cells,b\n7.400,4.5\n", "7.4"),
    "comma shown in the file": (ENGLISH, "cells;b\n7.400;4,5\n", "7400"),
    "a carried column shows nothing": (GERMAN, "cells;b;version\n7.400;4;1.10\n", "7400"),
    "only one reading is near training": ("x;b\n1,5;1\n3,25;2\n", "x,b\n2.125,1\n", "2.125"),
    "stored number": (GERMAN, [["cells", "b"], [7.125, 4]], "7.125"),
    "stored beside text": (GERMAN, [["cells", "b"], [7.125, 4], ["<0,5", 4]], "7.125|0.25"),
    "text in a workbook": (GERMAN, [["cells", "b"], ["7.400", 4.5]], "7400"),
    "number in ARFF": (GERMAN, "@attribute cells real\n@attribute b real\n@data\n7.400,4", "7.4"),
    "percent cells": (PERCENT, [["cover", "b"], [Percent(0.07), 1], [Percent(0.005), 1]], "7|0.5"),
    "trained on percent cells": (
        [["cover", "b"], [Percent(0.26), 1], [0.5, 2], [Percent(0.73), 3]],
        "cover,b\n25%,1\n",
        "25",
    ),
    "percent saved as fractions": (PERCENT, "cover,b\n0.25,1\n0.72,1\n", "25|72"),
    "percent without its sign": (PERCENT, "cover,b\n25,1\n0.5,1\n", "25|0.5"),
    "a small percentage": ("c,b\n1.2%,1\n95%,2\n", "c,b\n0.9,1\n", "0.9"),
    "trained on fractions": ("cover,b\n0.26,1\n0.73,2\n", "cover,b\n25%,1\n", "0.25"),
    "trained on bare percent": ("cover,b\n26,1\n73,2\n", "cover,b\n25%,1\n", "25"),
    "day first": (DAY_FIRST, "day,b\n09/02/2023,1\n", "2023-02-09"),
    "month first": ("day,b\n09/25/2023,1\n", "day,b\n09/02/2023,1\n", "2023-09-02"),
    "month shown": (DAY_FIRST, "day,b\n09/02/2023,1\n09/30/2023,1\n", "2023-09-02|2023-09-30"),
    "day numbers": (DAY_FIRST, "day,b\n45366,1\n", "2024-03-15"),
    "day numbers among dates": (
        DAY_FIRST,
        "day;b\n45366,5;1\n12000;1\n09/02/2023;1\n",
        "2024-03-15T12:00:00|1932-11-07|2023-02-09",
    ),
    "date cells": (DAY_FIRST, [["day", "b"], [date(2023, 2, 9), 1]], "2023-02-09"),
    "NA as a label": ("region,b\nNA,1\nEU,2\n", "region,b\nNA,NA\nNA,3.5\n", "NA|NA"),
    "NA as missing": ("soil,b\nclay,1\nsand,2\n", "soil,b\nNA,1\nclay,3\n", "|clay"),
    "a slip of typing": ("soil,b\nclay,1\nsand,2\n", "soil,b\nClay.,1\nｓａｎｄ,3\n", "clay|sand"),
    "a dash as a label": ("gram,b\n+,1\n-,2\n", "gram,b\n-,1\n", "-"),
    "labels like numbers": ("v,b\n1.1,1\n1.10,2\nx,3\ny,3\n", "v,b\n1.10,1\n1.1,1\n", "1.10|1.1"),
    "log scale": (LOG, "conc,b\nBDL,1\n<-4,1\n<0.5,1\n", "-5.25|-4|0.25"),
    "no stated limit": ("c,b\n0.5,1\n-999,2\n2.5,3\n", "c,b\nBDL,1\n", "0"),
    "a usual code": (LOG, "conc,b\n-999,1\n-9999.0,1\n-99,1\n", "||-99"),
    "no code at that depth": ("z,b\n-400,1\n-999,2\n", "z,b\n-999,1\n", "-999"),
    "truths for numbers": (FLAGS, "wet,b\nTRUE,1\nfalse,1\n", "1|0"),
    "truths in a workbook": (FLAGS, [["wet", "b"], [True, 1]], "1"),
    "numbers for truths": ("wet,b\nTRUE,1\nFALSE,2\n", "wet,b\n0,1\n1,1\n", "FALSE|TRUE"),
    "a word of training": (LOG + "lost,4\n" + "1.5,1\n" * 5, "conc,b\nlost,1\n", ""),
    "words in the first row": (LOG, "id,conc,b\nq1,lost,lost\nq2,-3,1\n", "|-3"),
    "names like data": ("7,3\n1.5,a\n", "7,3\n2.5,a\n", "2.5"),
    "no names": ("red,big\nred,small\nblue,big\n", "blue,small\nred,big\n", "blue|red"),
}


@pytest.mark.parametrize("case", CASES)
def test_new_cells_mean_what_they_would_in_training(meaning, case):
    training, new, expected = CASES[case]
    options = {"header": "yes"} if case == "names like data" else {}
    assert meaning(training, new, options) == expected.split("|")


@pytest.mark.parametrize(
    ("training", "new", "cause"),
    [
        (MG, "mass,b\n2 lb,1\n", "'mass' is in lb here, but was in mg"),
        (MG_IN_NAME, "mass (oz),b\n2,1\n", "is in oz here, but was in mg"),
        ("mass,b\n362,1\n801,2\n", "mass,b\n0.15 g,1\n", "'mass' is in g here"),
        ("mass,b\n362,1\n801,2\n", "mass,b\n150 g,1\n150 mg,1\n", "several units"),
        ("day,b\n2023-01-02,1\n", "day,b\n09/02/2023,1\n", "its day or its month first"),
        ("n,b\n1,1\n900,2\n", 'n,b\n"1,200",1\n', "decimal comma or a thousands comma"),
        (LOG, "conc,b\nhigh,1\nlow,2\n", "'conc' is numeric in training, but has 'high'"),
    ],
)
def test_what_cannot_be_settled_is_refused_by_name(meaning, training, new, cause):
    with pytest.raises(UserError, match=cause):
        meaning(training, new)


def test_options_of_the_new_file_come_before_those_of_training(meaning):
    assert meaning(GERMAN, "cells;b\n7.400;4\n", decimal="point") == ["7.4"]
    assert meaning(DAY_FIRST, "day,b\n09/02/2023,1\n", date_order="month") == ["2023-09-02"]
    trained = {"missing": "-7", "below_limit": "limit"}
    new = "conc,b\n-7.0,1\n<2,1\n9,1\n"
    assert meaning(LOG, new, trained) == ["", "2", "9"]
    assert meaning(LOG, new, trained, missing="9", below_limit="zero") == ["", "0", ""]


def test_a_training_file_on_a_log_scale_keeps_its_limits(tmp_path):
    text = LOG + "<-4,4\nBDL,5\n<-6,6\n1.5,7\n"
    column = read_table(save(text, tmp_path / "a")).columns[0]
    assert column.values.tolist() == [-2.5, -5.25, 0.5, -4, -6, -6, 1.5]


def test_a_usual_code_is_missing_only_far_below_the_other_numbers(tmp_path):
    table = read_table(save("a,b,c\n-999,-999,-9999\n4,-400,<2\n5,-20,2.5\n", tmp_path / "a"))
    assert [column.text(0) for column in table.columns] == ["", "-999", ""]
    assert "read as missing: 'a' ('-999'), 'c' ('-9999')" in table.notes[0]


def test_percent_cells_and_typed_percentages_share_one_scale(tmp_path):
    rows = [["stained", "b"], [Percent(0.45), 1], ["<5%", 2], [Percent(0.12345), 3], [">90%", 4]]
    column = read_table(save(rows, tmp_path / "a")).columns[0]
    assert (column.values.tolist(), column.notation.unit) == ([45, 2.5, 12.345, 90], "%")


def spelled_at_random(rng, masses, days, certain):
    """The same values in one of many notations. `certain` adds a row that shows which."""
    comma, day_first = rng.random(2) < 0.5 if certain is True else certain
    unit, power = [("mg", 0), ("g", -3), ("ug", 3)][rng.integers(3) * (certain is not True)]
    lines = []
    for mass, day in zip(masses, days, strict=True):
        number = f"{mass * 10.0**power:,.{max(0, -power) + 2 * (mass % 1 > 0)}f}"
        number = number.translate(str.maketrans(",.", ".,")) if comma else number
        moment = datetime.fromtimestamp(day, UTC)
        lines.append(f"{number} {unit}\t{moment:{'%d/%m/%Y' if day_first else '%m/%d/%Y'}}")
    return "\n".join(["mass\tday", *lines]), (comma, day_first)


def test_any_few_rows_in_the_notation_of_training_give_their_values(tmp_path):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        masses = np.append(rng.integers(100, 9000, 12), 1234.25)
        days = np.append(rng.integers(19_000, 20_000, 12), 19_020) * 86_400
        text, notation = spelled_at_random(rng, masses, days, True)
        likes = list(map(as_reference, read_table(save(text, tmp_path / "a")).columns))
        rows = rng.choice(13, rng.integers(1, 4))
        text = spelled_at_random(rng, masses[rows], days[rows], notation)[0]
        table = read_new_rows(text, likes, ReadOptions(), Progress())
        new = NewRows(table, dict(zip(likes, table.columns, strict=True)), {})
        read = [new.read(like).values.tolist() for like in likes]
        assert read == [masses[rows].tolist(), days[rows].tolist()], text


def test_lines_that_were_pointed_out_do_not_cut_a_longer_new_file(meaning):
    def export(masses):
        rows = "".join(f"{mass},1.5\n" for mass in masses)
        return f"Lamp,on\nmass,b\nraw,raw\n{rows}\nRun ended: no faults\n"

    lines = {"first_line": 2, "header": "yes", "first_row": 4, "last_row": 6}
    assert meaning(export([1, 2, 3]), export(range(9)), lines) == list("012345678")
    assert meaning(export([1, 2, 3]), "Gain,3\n" + export([7]), lines) == ["7"]


def days(*texts):
    return "born,b\n" + "".join(f"{text},1.5\n" for text in texts)


@pytest.mark.parametrize(
    ("typed", "years"),
    [
        ("55 68 99 04", [1955, 1968, 1999, 2004]),
        ("24 27 31", [2024, 2027, 2031]),
        ("28 38 41 77 02", [1928, 1938, 1941, 1977, 2002]),
    ],
)
def test_two_digit_years_get_the_century_that_suits_their_column(tmp_path, typed, years):
    path = save(days(*(f"25/12/{y}" for y in typed.split())), tmp_path / "a")
    born = read_table(path, ReadOptions(date_order="day")).columns[0]
    assert [born.text(row) for row in range(len(years))] == [f"{y}-12-25" for y in years]


@pytest.mark.parametrize(
    ("training", "typed", "year"),
    [((1925, 1990), "31", 1931), ((1969, 2068), "66", 2066), ((1925, 2020), "22", 2022)],
)
def test_new_two_digit_years_get_the_century_of_training(tmp_path, training, typed, year):
    [like, _] = read_table(save(days(*(f"25/12/{y}" for y in training)), tmp_path / "a")).columns
    new = read_new_rows(
        save(days(f"25/12/{typed}"), tmp_path / "b"), [like], ReadOptions(), Progress()
    )
    assert NewRows(new, {like: new.columns[0]}, {}).read(like).text(0) == f"{year}-12-25"
