import csv
import io
import random
from dataclasses import replace

import arff
import numpy as np
import pytest

from tests.tables import contents
from workbench.engine.data.formulas import guarded, unguarded
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress

WORDS = [
    *("oak", "None", "NA", "?", "a,b", "a;b", 'say "so"', "it's", "'(0-1]'", "c\\d", "50%_a"),
    *("<b>x</b>", "=1+1", "a&b", "樫", "two\nlines", "a\tb", " pad ", "{x}", "# y", "@data", "% z"),
    *("'=1+1", "''@a", "'", "'-5", "-x", "+", " =a", '="007"', "-1+2", "'tis", "=a\nb"),
]


def random_table(seed):
    rng, pick = np.random.default_rng(seed), random.Random(seed)
    rows, columns = pick.randint(3, 25), []
    names = [word for word in WORDS if word == " ".join(word.split()) and word not in ("?", "NA")]
    for place, name in enumerate(pick.sample(names, pick.randint(2, 6))):
        kind = pick.choice(list(Kind)) if place else Kind.NUMERIC
        labels = tuple(pick.sample(WORDS, 4)) if kind in (Kind.NOMINAL, Kind.TEXT) else ()
        if labels:
            values = rng.integers(0, 4, rows).astype(float)
        elif kind is Kind.DATE:
            values = rng.integers(-20_000, 20_000, rows) * pick.choice([86_400.0, 3601.0, 0.125])
        else:
            values = rng.normal(size=rows) * 10.0 ** rng.integers(-20, 20, rows)
        values[rng.random(rows) < 0.15] = np.nan
        columns.append(Column(name, kind, values, labels))
    return Table("odd name", tuple(columns))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".arff", ".csv"])
def test_a_round_trip_changes_no_cell(tmp_path, suffix, count=100):
    path = tmp_path / f"out{suffix}"
    for seed in range(count):
        table = random_table(seed)
        write_table(table, path)
        assert contents(read_table(path)) == contents(table), path.read_text()


def test_a_spreadsheet_runs_no_text_of_a_csv_file(tmp_path):
    text = Column("=name", Kind.NOMINAL, np.arange(4.0), ("=2+2", "'=2+2", "-3", "µ"))
    table = Table("", (text, Column("x", Kind.NUMERIC, np.array([-1.5, -1e-9, 2, 3]))))
    write_table(table, tmp_path / "out.csv")
    lines = ['\ufeff"\'=name",x', '"\'=2+2",-1.5', "\"''=2+2\",-1e-09", "-3,2", "µ,3"]
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == lines
    assert contents(read_table(tmp_path / "out.csv")) == contents(table)


def test_new_rows_are_written_as_they_were_typed(tmp_path):
    numbers = ["1E2", "1.10", "007", "-0", "+5", "7.400", "1,5", "NA", "", "-", "1e400", "3", ".5"]
    others = ["<0.05", "03/04/2024", "TRUE", "25%", "150 g", *WORDS]
    for seed in range(60):
        pick = random.Random(seed)
        pools = [pick.sample(pick.choice([numbers, numbers + others]), 3) for _ in range(4)]
        rows = [["id", *"abcd"]]
        rows += [[f"r{row}", *map(pick.choice, pools)] for row in range(pick.randint(1, 9))]
        text = io.StringIO()
        guarded_rows = (map(guarded, row) for row in rows)
        csv.writer(text, delimiter=pick.choice(",;\t"), quoting=csv.QUOTE_ALL).writerows(
            guarded_rows
        )
        training = [Column(name, Kind.NUMERIC, np.empty(0)) for name in "abcd"]
        table = read_new_rows(text.getvalue(), training, ReadOptions(), Progress())
        write_table(table, tmp_path / "out.csv")
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            assert [list(map(unguarded, row)) for row in csv.reader(file)] == rows, seed


def test_arff_keeps_kinds_weights_and_the_order_of_labels(tmp_path):
    table = random_table(3)
    table = replace(table, weights=np.arange(1, table.rows + 1) / 2)
    assert write_table(table, tmp_path / "out.arff") == []
    again = read_table(tmp_path / "out.arff")
    assert again.weights.tolist() == table.weights.tolist()
    for old, new in zip(table.columns, again.columns, strict=True):
        assert new.kind is old.kind
        assert new.labels == old.labels or old.kind is Kind.TEXT
    assert "weights" in write_table(table, tmp_path / "out.csv")[0]


def test_another_library_reads_our_arff(tmp_path):
    labels = tuple(word for word in WORDS if word != "?")
    column = Column("k", Kind.NOMINAL, np.arange(len(labels), dtype=float), labels)
    write_table(Table("t", (column,)), tmp_path / "out.arff")
    other = arff.loads((tmp_path / "out.arff").read_text("utf-8"))
    assert other["data"] == [[label] for label in labels]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path, progress = tmp_path / "out.csv", Progress()
    path.write_text("old")
    progress.stop()
    with pytest.raises(Stopped):
        write_table(random_table(0), path, progress)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    for wrong, cause in (("out.xls", "must end in"), ("absent/out.csv", "cannot be written")):
        with pytest.raises(UserError, match=cause):
            write_table(random_table(0), tmp_path / wrong)
