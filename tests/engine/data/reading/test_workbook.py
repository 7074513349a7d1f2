import io
import random
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest

from tests.tables import contents
from workbench.engine.data.reading import ReadError


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_cells_keep_their_types(read):
    rows = [
        ["tag", "seen", "dry\nmass", "typed", "alive", "note"],
        ["007", date(2024, 3, 4), 1.234, "1,5", True, "a\tb"],
        ["012", datetime(2024, 3, 5, 6, 30), "#DIV/0!", "2,25", False, "#N/A"],
        ["013", None, 1e-30, 1.125, True, "None"],
    ]
    assert contents(read(workbook(Birds=rows))) == {
        "tag": ["007", "012", "013"],
        "seen": ["2024-03-04", "2024-03-05T06:30:00", None],
        "dry mass": [1.234, None, 1e-30],
        "typed": [1.5, 2.25, 1.125],
        "alive": ["TRUE", "FALSE", "TRUE"],
        "note": ["a\tb", None, "None"],
    }


def test_a_table_anywhere_on_the_sheet_with_merged_cells(read):
    rows = [[], ["Nest boxes"], [], ["wood", "eggs", "mass"], [None, "n", "g"]]
    rows += [["east", 4, 1.5], [None, 5, 2], ["west", 6, 3]]
    data = workbook(["B2:D2", "B4:B5", "B6:B7"], Boxes=[[None, *row] for row in rows])
    table = read(data)
    assert contents(table) == {
        "wood": ["east", "east", "west"],
        "eggs": [4, 5, 6],
        "mass": [1.5, 2, 3],
    }
    assert "Text above the table was left out: line 2." in table.notes


def test_times_are_hours(read):
    rows = [["start", "n"], [time(6, 30), 1], [time(18, 15), 2]]
    assert contents(read(workbook(Runs=rows)))["start"] == [6.5, 18.25]


def open_document(cells):
    """An .ods file of one column."""
    kinds = {str: 'string" office:string-value', float: 'percentage" office:value'}
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="{kinds[type(cell)]}="{cell}"/>'
        "</table:table-row>"
        for cell in cells
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="One">{rows}</table:table>')
    return data.getvalue()


def test_percents_have_one_scale_where_formats_cannot_be_seen(read):
    table = read(open_document(["cover", 0.455, "&lt;5%", 1.2, 0.3]))
    assert contents(table) == {"cover": [45.5, 2.5, 120, 30]}
    table = read(open_document(["cover", 0.45, "&lt;0.1%", 0.3]))
    assert contents(table) == {"cover": [0.45, 0.05, 0.3]}
    assert "Numbers without % were taken for percents" in table.notes[0]


def test_the_choice_of_sheet(read):
    data = workbook(
        About=[["Read me"]], Empty=[], May=[["a", "b"], [1, 2]], June=[["c", "d"], [3, 4], [5, 6]]
    )
    assert contents(read(data)) == {"a": [1], "b": [2]}
    assert read(data).notes == ("Sheet 'May' was read. There is also 'About' and 'June'.",)
    assert read(data, sheet="June").rows == 2
    with pytest.raises(ReadError, match="'About', 'May' and 'June'"):
        read(data, sheet="July")


def test_a_damaged_workbook_gives_a_table_or_our_own_error(read, count=150):
    rng, refused = random.Random(1), 0
    whole = workbook(["A2:A3"], One=[["a", "b"], ["x", 1], [None, date(2024, 1, 2)]])
    for _ in range(count):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert read(bytes(data)).rows
        except ReadError:
            refused += 1
    assert 0 < refused < count


def test_a_stray_cell_in_the_far_corner_is_refused_before_loading(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(data := io.BytesIO())
    with pytest.raises(ReadError, match="limit"):
        read(data.getvalue())
