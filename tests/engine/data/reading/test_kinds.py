import pytest

from tests.tables import cells, contents
from workbench.engine.data.reading import ReadError
from workbench.engine.data.table import Kind


def one_column(spellings, delimiter=";"):
    rows = [f"{cell}{delimiter}k" for cell in spellings.split("|")]
    return "\n".join([f"x{delimiter}class", *rows])


@pytest.mark.parametrize(
    ("spellings", "numbers"),
    [
        ("1.5|NA|?|n/a|-|NaN|null|n.d.||2", [1.5, *[None] * 8, 2]),
        ("1.5|#DIV/0!|#N/A|#WERT!|2", [1.5, None, None, None, 2]),
        ("1.5|None|None|2", [1.5, None, None, 2]),
        ("0.12|<0.05|< 0.1|>9|≤2", [0.12, 0.025, 0.05, 9, 1]),
        ("0,12|<0,05|3", [0.12, 0.025, 3]),
        ("1.5|2.5|spilt|3", [1.5, 2.5, None, 3]),
        ("1.5|Inf|-inf|1e999|1e300", [1.5, None, None, None, 1e300]),
        ("−1.5|–2|(3.5)|4.5-|+5|１２", [-1.5, -2, -3.5, -4.5, 5, 12]),
        ("1,234.5|12,000|1,234,567|12,34,567", [1234.5, 12000, 1234567, 1234567]),
        ("1.234,5|12.000|1 234,5|1\u202f234|1'234", [1234.5, 12000, 1234.5, 1234, 1234]),
        ("1,234|5,678", [1.234, 5.678]),
        ("1.234|5.678", [1.234, 5.678]),
        ("1.5|2,5|3.5", [1.5, 2.5, 3.5]),
        ("12%|7.5 %|0", [12, 7.5, 0]),
        ("$1,200.50|-$3|$4", [1200.5, -3, 4]),
        ("317,6 M$|2,5M$|-4 M $", [317.6, 2.5, -4]),
        ("12 k€|1.5 k€|k€ 3|€4k", [12, 1.5, 3, 4]),
        ("$3.5bn|$12 bn|-$1bn", [3.5, 12, -1]),
        ("317,6 €|2,5€|€ 3", [317.6, 2.5, 3]),
        ("R$ 1,5|R$ 20|R$3", [1.5, 20, 3]),
        ("1.5 kg|2 kg|3.25 kg", [1.5, 2, 3.25]),
        ("1E3|1.5D-02|2×10^3|.5|5.", [1000, 0.015, 2000, 0.5, 5]),
        ("0.5|BDL|<LOD|0.75*", [0.5, 0, 0, 0.75]),
        ("6:30|18:15:00|12:30 AM|1:45 p.m.|1 day, 2:00:00", [6.5, 18.25, 0.5, 13.75, 26]),
        ("0:00:04.5|00:09.0", [4.5 / 3600, 9 / 3600]),
        ("1h 30m|45m|2h|1 d 4 h|1 hour and 15 minutes|1h45", [1.5, 0.75, 2, 28, 1.25, 1.75]),
        ("90 min|2 h|90 min|1,5 hrs|1 day", [1.5, 2, 1.5, 1.5, 24]),
        ("90 min|2 h|90 min|45|1:15", [90, 120, 90, 45, 75]),
        ("1 day|2 days|3 Days", [1, 2, 3]),
        ("9 am|12 PM|3pm|9.30 a.m.|18:15", [9, 12, 15, 9.5, 18.25]),
        ("1.5 pM|9 pM|2.25 pM", [1.5, 9, 2.25]),
        ("6 months|2 yr|18 months|1 y 3 mo|6 months", [6, 24, 18, 15, 6]),
        ("90 min|90 min|45|2h 5m", [90, 90, 45, 125]),
        ("-0:30|1:15 h|-1h 30m|90 Minutes", [-0.5, 1.25, -1.5, 1.5]),
        ("90 min|45 min|120 min", [90, 45, 120]),
        ("PT1H30M|PT1.5H|P1DT4H|PT100M|P1W", [1.5, 1.5, 28, 100 / 60, 168]),
        ("09:30:00Z|11:30:00+02:00|04:00:00-05:30|00:30+0100|9:30 UTC", [9.5] * 3 + [23.5, 9.5]),
        ("70:30|45:05|36:15", [70.5, 45 + 5 / 60, 36.25]),
        ("10:30|11:45|12:15", [10.5, 11.75, 12.25]),
        ("1.5 mL/min|2.5 mL/min|30 mL/h", [1.5, 2.5, 0.5]),
        ("1.5 ± 0.2|2.5+/-0.1", [1.5, 2.5]),
        ("45%|0.29|12%|0.8", [45, 29, 12, 80]),
        ("0.3|0.5|1.2%", [0.3, 0.5, 1.2]),
        ("45%|30|0.5|80", [45, 30, 0.5, 80]),
        ("0.5|n.q.|0.75", [0.5, 0, 0.75]),
        ("0|1|0", [0, 1, 0]),
        ("0.1234567890123456789|5e-324", [0.1234567890123456789, 5e-324]),
    ],
)
def test_numbers_in_any_spelling(read, spellings, numbers):
    assert cells(read(one_column(spellings)).columns[0]) == numbers


@pytest.mark.parametrize(
    "spellings",
    [
        "007|7|012",
        "9007199254740993|9007199254740992",
        "123456789012345678901|123456789012345678902",
        "None|Mild|None",
        "NA|EU|AS|NA",
        "True|False|TRUE",
        "2|4|more|2|4|more|2|4|2|4|2",
        "<30|30-40|>40",
        "<5|>=5|<5",
        "1.5 kg|200 ml|3.5 kg",
        "+|-|+",
        "1:10|1:20|1:40",
        "70:30|50:50|80:20",
        "70:30|60:40|30:70|55:45|80:20|90:10",
        "2:10|3:20|4:1|5:30|6:10",
        "70:20:10|60:30:10",
        "9:30-10:00|10:00-10:30",
        "2D|3D|16S",
        "P1M|P2M",
        "-1 day, 23:30:00|-2 days, 1:00:00",
        "1A2|1E3|2E4|1E5|1E6|1E7",
        "Jan 2024|Feb 2024",
        "1.2.10|1.3.11",
    ],
)
def test_labels_stay_as_typed(read, spellings):
    column = read(one_column(spellings)).columns[0]
    assert (column.kind, cells(column)) == (Kind.NOMINAL, spellings.split("|"))


def test_a_class_of_codes_and_one_word_loses_no_row(read):
    assert contents(read("x,y\n1,1\n2,2\n3,None\n4,1\n"))["y"] == ["1", "2", "None", "1"]


def test_na_among_labels_is_a_gap_where_the_file_writes_its_gaps_so(read):
    assert contents(read("n,sex\nNA,male\n2,NA\n3,male\n"))["sex"] == ["male", None, "male"]
    assert contents(read('"n","sex"\n1,"male"\n2,NA\n'))["sex"] == ["male", None]
    assert contents(read("n,area\nNA,EU\n2,NA\n3,EU\n"))["area"] == ["EU", "NA", "EU"]


def test_na_is_no_class(read):
    assert contents(read("n,ill\n1,yes\n2,NA\n3,no\n"))["ill"] == ["yes", None, "no"]


def test_counts_with_a_word_in_many_cells_are_numbers(read):
    column = read(one_column("|".join([*map(str, range(40)), *["TNTC"] * 9]))).columns[0]
    assert cells(column) == [*range(40), *[None] * 9]


@pytest.mark.parametrize("odd", ["low", "3 lb"])
def test_numbers_never_become_labels_in_silence(read, odd):
    table = read(one_column(f"1.5 g|2.5 g|{odd}|{odd}|3.5 g"))
    assert table.columns[0].kind is Kind.NOMINAL
    assert table.notes[-1].endswith(f"'x' ('{odd}').")


def test_wells_that_spell_numbers_get_a_note_that_says_how_to_keep_them(read):
    text = one_column("1E2|4E7")
    assert "as labels, as typed" in read(text).notes[-1]
    assert contents(read(text, as_labels="x"))["x"] == ["1E2", "4E7"]
    assert "as labels" not in read(one_column("1E2|4.5")).notes[-1]


def test_wells_are_labels_in_a_column_that_is_named_so(read):
    assert contents(read("well,n\n1E2,1\n4E7,2\n"))["well"] == ["1E2", "4E7"]


def test_numbers_far_below_many_words_are_noticed(read):
    spellings = [*(f"lost {n}" for n in range(220)), *(f"{n}.5" for n in range(600))]
    assert "Numbers were read as labels" in read(one_column("|".join(spellings))).notes[-1]


@pytest.mark.parametrize("lettered", [2, 12])
def test_ids_with_letters_stay_and_are_not_called_missing(read, lettered):
    ids = [f"{200 + n}{'b' * (n < lettered)}" for n in range(40)]
    found = read("Sample,n\n" + "".join(f"{one},1\n" for one in ids))
    assert contents(found)["Sample"] == ids
    assert "as ids do" in found.notes[-1] and "missing" not in found.notes[-1]


def test_advice_on_words_among_numbers_names_no_flag(read):
    note = read(one_column("1.5|2.5|3.5|lost|broken|spilt")).notes[-1]
    assert "missing value codes" in note and "--" not in note


def test_minutes_beside_hours_are_refused(read):
    with pytest.raises(ReadError, match=r"'58:10' .* minutes and seconds"):
        read(one_column("58:10|1:02:05"))


@pytest.mark.parametrize(
    ("spellings", "dates"),
    [
        ("2023-12-04|13.04.2023", ["2023-04-12", "2023-04-13"]),
        ("98/06/14|01/02/03", ["1998-06-14", "2001-02-03"]),
        ("2023-11-04|2023-12-04|13/04/2023", ["2023-04-11", "2023-04-12", "2023-04-13"]),
        ("2023-04-11|2023-04-12|13/04/2023", ["2023-04-11", "2023-04-12", "2023-04-13"]),
    ],
)
def test_the_column_shows_how_to_read_each_date(read, spellings, dates):
    assert contents(read(one_column(spellings)))["x"] == dates


def test_dates_that_are_far_closer_with_the_year_first_are_put_to_the_user(read):
    text = one_column("21.03.09|21.03.10|21.04.20")
    with pytest.raises(ReadError, match="year first or last"):
        read(text)
    assert contents(read(text, date_order="year"))["x"][0] == "2021-03-09"
    assert contents(read(text, date_order="day"))["x"][0] == "2009-03-21"


def test_labels_have_one_order_and_one_spelling(read):
    spellings = ["plot 10", " Plot 3", "plot\xa02", "e\u0301", "é"]
    for order in (spellings, spellings[::-1]):
        labels = read(one_column("|".join(order))).columns[0].labels
        assert labels == ("plot 2", "Plot 3", "plot 10", "é")


@pytest.mark.parametrize(("choice", "value"), [("limit", 0.5), ("zero", 0), ("gap", None)])
def test_the_user_chooses_what_a_value_below_the_limit_becomes(read, choice, value):
    assert contents(read(one_column("1.5|<0.5"), below_limit=choice))["x"] == [1.5, value]


def test_an_odd_cell_far_down_is_treated_like_one_at_the_top(read):
    table = read("code,lead,n\n" + "12,0.50,1\n" * 170_000 + "007,<0.1,2\n")
    assert table.columns[0].labels == ("007", "12")
    assert table.columns[1].values[[0, -1]].tolist() == [0.5, 0.05]
    assert "'lead' ('<0.1'; line 170002)" in table.notes[-1]


@pytest.mark.parametrize(
    "spellings",
    [
        "2024-03-04|2024-03-15",
        "2024/3/4|2024.03.15",
        "04/03/2024|15/03/2024",
        "3/4/24|3/15/24",
        "4.3.2024|15.03.24",
        "04-Mar-24|15MAR2024",
        "March 4th, 2024|Fri, 15 March 2024",
        "04MAR2024:00:00:00|2024/03/15 2:00:00 AM GMT+2",
        "2024年3月4日|2024-03-15 00:00:00",
        "2024-03-04T01:00:00+01:00|3/15/2024 12:00 AM",
    ],
)
def test_dates_in_any_spelling(read, spellings):
    column = read(one_column(spellings + "|NA")).columns[0]
    assert (column.kind, cells(column)) == (Kind.DATE, ["2024-03-04", "2024-03-15", None])


def test_what_spreadsheets_leave_in_an_export(read):
    table = read('tag,visit date,count\n="007",45366,45366\n')
    assert contents(table) == {"tag": ["007"], "visit date": ["2024-03-15"], "count": [45366]}


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("visitDate", "45355|45366.5"),
        ("DOB", "45355|45366,5"),
        ("x", "2024-03-04|45366.5"),
        ("x", "45355|15/03/2024 12:00"),
        ("x", "45385|15/03/2024 12:00"),  # 04/03/2024, as a month-first spreadsheet stored it
    ],
)
def test_day_numbers_are_dates_where_the_name_or_other_cells_show_it(read, name, spellings):
    table = read(name + one_column(f"{spellings}|NA")[1:])
    assert contents(table)[name] == ["2024-03-04", "2024-03-15T12:00:00", None]


@pytest.mark.parametrize("name", ["income", "speed", "birth weight", "candidate", "days"])
def test_measurements_near_day_numbers_stay_numbers_unless_the_user_says_so(read, name):
    text = name + one_column("45355|45366")[1:]
    assert contents(read(text))[name] == [45355, 45366]
    assert "a spreadsheet's dates" in read(text).notes[-1]
    assert contents(read(text, as_dates=name))[name] == ["2024-03-04", "2024-03-15"]


@pytest.mark.parametrize(("name", "last"), [("sampled", "45400"), ("x", "2024-04-18")])
def test_day_numbers_in_doubt_are_put_to_the_user(read, name, last):
    text = name + one_column("|".join([*map(str, range(45355, 45365)), last]))[1:]
    with pytest.raises(ReadError, match=f"'{name}' could hold measurements, or dates") as refusal:
        read(text)
    tables = [read(text, **{fix.option: fix.value}) for fix in refusal.value.fixes]
    assert [contents(table)[name][0] for table in tables] == ["2024-03-04", 45355]


def test_one_column_settles_the_order_of_dates_in_another(read):
    table = read("sown,cut\n03/04/2024,09/25/2024 6:30 pm\n")
    assert contents(table) == {"sown": ["2024-03-04"], "cut": ["2024-09-25T18:30:00"]}


@pytest.mark.parametrize(
    ("spellings", "readings"),
    [
        ("03/04/2024|05/06/2024", ["2024-04-03", "2024-03-04"]),
        ("03/04/2024|25/06/2024|06/25/2024", ["2024-04-03", "2024-03-04"]),
        ('"1,234"|"5,678"', [1234, 1.234]),
    ],
)
def test_what_has_two_readings_is_put_to_the_user(read, spellings, readings):
    text = one_column(spellings, ",")
    with pytest.raises(ReadError, match=r"Line 2: .* in column 'x' could have") as refusal:
        read(text)
    tables = [read(text, **{fix.option: fix.value}) for fix in refusal.value.fixes]
    assert [contents(table)["x"][0] for table in tables] == readings
