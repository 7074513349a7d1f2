"""A report names every file and sheet, and every member in one way."""

from dataclasses import replace

import pandas as pd

from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.writing import write_table
from workbench.engine.learners.svm import Svm
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import full_title, member_title
from workbench.report.runs import report_on


def test_the_rows_of_every_file_add_up(plants, stacked, tmp_path):
    for seed, rows in enumerate((30, 20, 25)):
        write_table(plants(rows=rows, seed=seed), tmp_path / f"day{seed}.csv")
    plots = pd.DataFrame({"plot": [f"p{n}" for n in range(12)], "slope": range(12)})
    plots.to_excel(tmp_path / "plots.xlsx", sheet_name="Soil", index=False)
    source = read_table(tmp_path / "day0.csv")
    append = Append((OtherTable("day1.csv"), OtherTable("day2.csv")))
    join = Join(OtherTable("plots.xlsx", {"sheet": "Soil"}), "plot", "plot")
    run = stacked(source, Recipe((append, join)).holding_tables(source))
    report = report_on([run], Progress())
    assert report.title == "Stacking on day0, day1, day2 and plots"
    assert (
        "As read, 'day0.csv' has 30 rows and 5 columns. Appending 'day1.csv' (20 rows) and "
        "'day2.csv' (25 rows) made 75 rows. Joining sheet 'Soil' of 'plots.xlsx' added 1 column "
        "and no rows. The run used 75 rows"
    ) in repr(report.parts)
    for name in ("'day0.csv'", "'day2.csv'", "sheet 'Soil' of 'plots.xlsx'"):
        assert f"Table as read from {name} (SHA-256)" in repr(report.parts)


def test_the_leaderboard_only_adds_a_short_name_to_that_in_the_settings():
    firsts = [*LEARNERS.values(), Svm(decorrelate=True)]
    for learner in (*firsts, *(replace(one, copy=2) for one in firsts)):
        assert member_title(learner).startswith(full_title(learner).removesuffix(")"))
        assert learner.label in member_title(learner)
    assert member_title(LEARNERS["logistic"]) == "Logistic regression (ridge, LR)"
