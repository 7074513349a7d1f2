import csv

import numpy as np
import pytest

from tests.small_tables import cells, table
from workbench.engine.data.reading import read_table
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.progress import Progress
from workbench.report.held_out import held_out_table
from workbench.report.spreadsheets import clipboard_texts

TYPED = ["=1+1", " @a", "-2+3", "+1.5%", "-0.25", "<b>x</b>", "樫\t1"]
INERT = ["'=1+1", "' @a", "'-2+3", *TYPED[3:]]


def test_no_text_becomes_a_formula_but_numbers_stay(tmp_path):
    awkward = table({"=name": TYPED, "n": [-1.5] * 7})
    expected = [["'=name", "n"], *([text, "-1.5"] for text in INERT)]
    write_table(awkward, tmp_path / "a.csv", Progress())
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())) == expected
    plain, html = clipboard_texts(awkward, Progress())
    assert list(csv.reader(plain.splitlines(), "excel-tab")) == expected
    assert ">=" not in html
    assert all(part in html for part in (">\u2060=1+1<", ">&lt;b&gt;x&lt;/b&gt;<", ">-1.5<"))


@pytest.mark.parametrize("changes", [{}, {"repeats": 2}, {"test": "split"}])
def test_held_out_rows_add_up_to_the_scores(plants, stacked, tmp_path, changes):
    source = plants()
    source.column("kind").values[3] = np.nan
    run = stacked(source, **changes)
    result = run.result
    write_table(held_out_table(run.result), tmp_path / "a.csv", Progress())
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert read_table(tmp_path / "a.csv").columns[0].name == "id"
    assert len(rows) == len(result.plan.rows)
    assert all(row["id"] == cells(source, "id")[int(row["row"]) - 1] for row in rows)
    assert all(row["kind"] == row["true class"] for row in rows)
    scores = {"predicted": result.accuracy, "predicted by NB": result.members.scores[0].accuracy}
    for column, accuracy in scores.items():
        assert np.mean([row[column] == row["kind"] for row in rows]) == pytest.approx(accuracy)
    labels, order = result.plan.problem.target.labels, np.argsort(result.plan.rows, kind="stable")
    exported = sorted(rows, key=lambda row: int(row["row"]))
    for member in result.members.scores:
        by = member.learner.label
        shares = [[float(r[f"probability of {name} by {by}"]) for name in labels] for r in exported]
        np.testing.assert_allclose(shares, member.predictions.probabilities[order], atol=1e-6)
    first = {int(r["row"]) - 1 for r in rows if (r["fold"], r.get("repeat", "1")) == ("1", "1")}
    assert first == set(result.plan.problem.table_rows[result.plan.splits[0].test])


def test_a_pruning_runs_held_out_rows_add_up_to_each_repeats_error(plants, pruned):
    source = plants()
    source.column("kind").values[3] = np.nan
    run = pruned(source)
    rows = held_out_table(run.result)
    assert cells(rows, "kind") == cells(rows, "true class")
    for method, column in (("mbpep", "predicted"), ("bagging", "predicted by bagging")):
        wrong = np.not_equal(cells(rows, column), cells(rows, "kind"))
        errors = [wrong[rows.column("repeat").values == repeat].mean() for repeat in (1, 2)]
        assert errors == pytest.approx(run.result.methods[method].errors)
