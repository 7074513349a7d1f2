import gzip
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.tables import contents
from workbench.engine.data.new_rows import NewRows, as_reference, matches_in
from workbench.engine.data.reading import (
    ReadError,
    Reading,
    ReadOptions,
    read_new_rows,
    read_table,
    readstat,
)
from workbench.engine.data.reading.package_dates import as_time
from workbench.engine.data.reading.variables import Variable, columns_of
from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress

NAN = np.nan
slow = pytest.mark.slow
WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": lambda *given, **more: pyreadstat.write_sav(*given, compress=True, **more),
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "old-dta": lambda *given, **more: pyreadstat.write_dta(*given, version=10, **more),
    "sas7bdat": pyreadstat.write_sas7bdat,
    "xpt": pyreadstat.write_xport,
}


@pytest.fixture
def write(tmp_path):
    def write_file(form, cells, **more):
        path = tmp_path / f"été-{form}"  # no suffix: the content decides
        WRITERS[form](pd.DataFrame(cells), path, **more)
        return path

    return write_file


def column_of(cells, labels=None, missing=(), stored_as="double", **options):
    variable = Variable("x", pd.Series(cells), stored_as, "", "", labels or {}, missing)
    reading = Reading(ReadOptions(**options))
    (column,) = columns_of([variable], "SPSS", reading)
    return column, [column.text(row) for row in range(len(cells))], reading.notes


@slow
@pytest.mark.parametrize("form", WRITERS)
def test_numbers_strings_dates_and_variable_labels_are_read(write, form):
    days = pd.to_datetime(["2024-03-15 08:30", None, "1955-01-02 00:00"])
    cells = {"DOSE": [1.5, NAN, -2.0], "SITE": ["oak", "", "ash"], "SEEN": days}
    table = read_table(write(form, cells, column_labels={"DOSE": "Dose in mg"}))
    assert contents(table) == {
        "DOSE": [1.5, None, -2],
        "SITE": ["oak", None, "ash"],
        "SEEN": ["2024-03-15T08:30:00", None, "1955-01-02"],
    }
    assert [column.notation.description for column in table.columns] == ["Dose in mg", "", ""]


@slow
def test_spss_s_value_labels_and_missing_codes_are_read_from_gzip(write):
    path = write(
        "sav",
        {"pain": [3.0, 1, 9, 2], "age": [41.0, 998, 67, 999], "sex": ["m", "f", "x", "f"]},
        variable_value_labels={
            "pain": {3: "high", 1: "low", 2: "fair", 9: "Not asked"},
            "age": {999: "Declined"},
            "sex": {"m": "Male", "f": "Female"},
        },
        missing_ranges={"pain": [9], "age": [{"lo": 990, "hi": 999}], "sex": ["x"]},
    )
    path.write_bytes(gzip.compress(path.read_bytes()))
    table = read_table(path)
    assert contents(table) == {
        "pain": ["high", "low", None, "fair"],
        "age": [41, None, 67, None],
        "sex": ["Male", "Female", None, "Female"],
    }
    assert table.column("pain").labels == ("low", "fair", "high")
    assert "'pain' (9), 'age' (998, 999), 'sex' (x)" in table.notes[0]


@slow
def test_stata_s_lettered_missing_values_leave_a_measurement_numeric(write):
    path = write(
        "dta",
        {"age": [41, "a", 67], "arm": [2, 1, 2]},
        variable_value_labels={"age": {"a": "Declined"}, "arm": {1: "placebo", 2: "drug"}},
        missing_user_values={"age": ["a"]},
    )
    assert contents(read_table(path)) == {"age": [41, None, 67], "arm": ["drug", "placebo", "drug"]}


@slow
def test_sas_s_value_labels_come_from_the_catalog_beside_it(write, monkeypatch):
    path = write("sas7bdat", {"arm": [2.0, 1.0]}, variable_format={"arm": "ARMS"})
    path.with_name("formats.sas7bcat").touch()
    # pyreadstat cannot write a catalog.
    catalog, parse = SimpleNamespace(value_labels={"ARMS": {1.0: "a", 2.0: "b"}}), readstat.parse
    monkeypatch.setattr(
        readstat, "parse", lambda *given: (None, catalog) if "sas7bcat" in given else parse(*given)
    )
    assert contents(read_table(path)) == {"arm": ["b", "a"]}


@slow
def test_a_file_that_does_not_name_its_encoding_is_taken_as_western(write):
    path = write("xpt", {"site": ["caf#"]})
    path.write_bytes(path.read_bytes().replace(b"caf#", b"caf\xe9"))
    assert contents(table := read_table(path)) == {"site": ["café"]}
    assert "cp1252" in table.notes[0]
    assert contents(read_table(path, ReadOptions(encoding="cp1251"))) == {"site": ["cafй"]}


@pytest.mark.parametrize(
    ("cells", "labels", "kind", "texts"),
    [
        ([1, 2, 7], {1: "no", 2: "yes"}, Kind.NOMINAL, ["no", "yes", "7"]),
        ([1, 2, 3], {1: "a", 2: "b", 3: "b"}, Kind.NOMINAL, ["a", "b (2)", "b (3)"]),
        ([1, 2, 3, 7], {1: "never", 7: "always"}, Kind.NUMERIC, ["1", "2", "3", "7"]),
        ([-2, -1, 0, 2], {-2: "worse", 2: "better"}, Kind.NUMERIC, ["-2", "-1", "0", "2"]),
        ([30, 41, 90], {90: "90 or older"}, Kind.NUMERIC, ["30", "41", "90"]),
        ([30, 41, 999, -1], {999: "k. A.", -1: "Filter"}, Kind.NUMERIC, ["30", "41", "", ""]),
        ([30, 41, 0], {0: "Not measured"}, Kind.NUMERIC, ["30", "41", ""]),
    ],
)
def test_a_column_is_labels_if_most_of_its_values_have_one(cells, labels, kind, texts):
    column, read, _ = column_of(cells, labels)
    assert (column.kind, read) == (kind, texts)


def test_four_byte_numbers_are_read_as_they_were_typed():
    cells = np.array([58.8, 123456792, NAN], np.float32).astype(np.float64)
    assert column_of(cells, stored_as="float")[1] == ["58.8", "123456792", ""]


def test_strings_are_read_like_typed_cells_unless_they_are_codes():
    assert column_of(["0.5", "<0.2", "1.25"], stored_as="string")[1] == ["0.5", "0.1", "1.25"]
    assert column_of(["10", "2", "2"], stored_as="string")[0].labels == ("2", "10")


@pytest.mark.parametrize(
    ("package", "shown_as", "stored", "text"),
    [
        ("SPSS", "EDATE10", 12_219_379_200 + 86_400, "1970-01-02"),
        ("SPSS", "MOYR8", 12_219_379_200, "1970-01-01"),
        ("SPSS", "TIME8", 30_600, "8.5"),
        ("Stata", "%tdNN/DD/CCYY", 366, "1961-01-01"),
        ("Stata", "%tc", 1500, "1960-01-01T00:00:01.500"),
        ("Stata", "%tcHH:MM", 30_600_000, "8.5"),
        ("Stata", "%tw", 53, "1961-01-08"),
        ("Stata", "%tm", -1, "1959-12-01"),
        ("Stata", "%tq", 5, "1961-04-01"),
        ("Stata", "%td", 1e300, ""),
        ("SAS", "YYMMDD10", 31, "1960-02-01"),
        ("SAS", "DATETIME20.", 60, "1960-01-01T00:01:00"),
        ("SAS", "TIME5", 108_000, "30"),
    ],
)
def test_the_display_format_tells_dates_and_times(package, shown_as, stored, text):
    assert Column("x", *as_time(np.array([stored], float), package, shown_as)).text(0) == text


def new_cells(path, like):
    table = read_new_rows(path, [like], ReadOptions(), Progress())
    like = as_reference(like)
    column = NewRows(table, matches_in(table, [like]), {}).read(like)
    return [column.text(row) for row in range(table.rows)]


def test_new_rows_may_have_the_codes_or_their_labels():
    arm = column_of([1, 2], {1: "placebo", 2: "drug"}, [(9, 9)])[0]
    assert new_cells("x,y\n2,0\n1.0,0\n9,0\n", arm) == ["drug", "placebo", ""]
    assert new_cells("x,y\ndrug,0\nplacebo,0\n", arm) == ["drug", "placebo"]
    # R exports a factor of 0 and 1 like this.
    factor = column_of([1, 2], {1: "0", 2: "1"})[0]
    assert new_cells("x,y\n1,0\n0,0\n", factor) == ["1", "0"]
    assert new_cells("x,y\n1,0\n2,0\n", factor) == ["0", "1"]
    age = column_of([41, 67], missing=[(990, 999)])[0]
    assert new_cells("x,y\n50,0\n998,0\n", age) == ["50", ""]


@slow
def test_labelled_new_rows_meet_a_training_file_of_codes_or_of_labels(write):
    path = write("sav", {"x": [1.0, 0.0]}, variable_value_labels={"x": {0: "alive", 1: "died"}})
    numbers = Column("x", Kind.NUMERIC, np.array([0.0, 1.0]))
    assert new_cells(path, numbers) == new_cells(path, numbers.as_nominal()) == ["1", "0"]
    words = Column("x", Kind.NOMINAL, numbers.values, ("alive", "died"))
    assert new_cells(path, words) == ["died", "alive"]


@slow
@pytest.mark.parametrize("form", WRITERS)
def test_a_file_that_is_cut_short_is_refused(write, form):
    path = write(form, {"x": np.arange(3000) / 7})
    path.write_bytes((whole := path.read_bytes())[: len(whole) * 2 // 3 | 1])
    with pytest.raises(ReadError, match="damaged or cut short"):
        read_table(path)


@pytest.mark.parametrize(("helper", "patience"), [("os._exit(139)", 60), ("time.sleep(600)", 0.1)])
def test_a_helper_that_dies_or_hangs_is_a_refusal(write, monkeypatch, helper, patience):
    monkeypatch.setattr(readstat, "COMMAND", (sys.executable, "-c", f"import os, time; {helper}"))
    monkeypatch.setattr(readstat, "LEAST_PATIENCE", patience)
    with pytest.raises(ReadError, match="a file of SPSS, but it is damaged"):
        read_table(write("sav", {"x": [1.0]}))


def test_stop_ends_the_helper(write, monkeypatch):
    monkeypatch.setattr(readstat, "COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
    progress = Progress(lambda _: progress.stop())
    with pytest.raises(Stopped):
        read_table(write("sav", {"x": [1.0]}), progress=progress)


def test_a_relative_that_cannot_be_read_is_named(read):
    with pytest.raises(ReadError, match="PROC CPORT"):
        read("**COMPRESSED** **COMPRESSED**")
