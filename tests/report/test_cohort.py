import numpy as np
import pandas as pd
import pytest

from tests.small_tables import dates, table, text
from workbench.engine.catalogue import LEARNERS_FOR, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.cohort import describe_cohort
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.words import Words
from workbench.engine.data.roles import with_named_roles
from workbench.engine.data.summaries import colour_by_class
from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.report.document import Table
from workbench.report.runs import report_on
from workbench.report.views.cohort import cohort_table
from workbench.report.writing import write_report


def cohort_of(source, group=None):
    source = with_named_roles(source, "fate", group)
    return cohort_table(source, colour_by_class(source), Progress())


def lines(cohort):
    """An indented row goes by its column's name and its own."""
    found, column = {}, ""
    for name, *cells in cohort.rows:
        if str(name)[0].isspace():
            found[f"{column}: {str(name).strip()}"] = cells
        else:
            found[column := str(name)] = cells
    return found


def cohorts_in(report):
    parts = [part for _, part in report.walk() if isinstance(part, Table)]
    return [part for part in parts if part.title.startswith("Cohort")]


def test_a_cohort_worked_by_hand():
    cohort = cohort_of(
        table(
            patient=["QZ1", "QZ1", "QZ2", "QZ2", "QZ3", "QZ3"],
            age=[10, 20, 30, 40, 50, None],
            change=[-2, -1, 0, 1, 2, 3],
            smokes=[1, 0, 0, None, None, None],
            sex=["f", "f", "m", "f", "m", "m"],
            seen=dates("seen", *(f"2020-01-0{day}" for day in range(1, 7))),
            fate=["well"] * 3 + ["ill"] * 3,
        ),
        group="patient",
    )
    assert cohort.header == ("Column", "All rows", "well", "ill")
    assert lines(cohort) == {
        "Rows": ["6 (100.0%)", "3 (50.0%)", "3 (50.0%)"],
        "Groups": ["3", "2", "2"],
        "age": ["30 (20–40)", "20 (15–25)", "45 (42.5–47.5)"],
        "age: (missing)": ["1 (16.7%)", "0 (0.0%)", "1 (33.3%)"],
        "change": ["0.5 (-0.75 to 1.75)", "-1 (-1.5 to -0.5)", "2 (1.5 to 2.5)"],
        "smokes = 1": ["1 (33.3%)", "1 (33.3%)", "–"],
        "smokes = 1: (missing)": ["3 (50.0%)", "0 (0.0%)", "3 (100.0%)"],
        "sex": ["", "", ""],
        "sex: f": ["3 (50.0%)", "2 (66.7%)", "1 (33.3%)"],
        "sex: m": ["3 (50.0%)", "1 (33.3%)", "2 (66.7%)"],
        "seen": [
            "2020-01-03 (2020-01-02 to 2020-01-04)",
            "2020-01-02 (2020-01-01 to 2020-01-02)",
            "2020-01-05 (2020-01-04 to 2020-01-05)",
        ],
    }


def test_quartiles_are_those_of_pandas():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.lognormal(size=(101, 7))).mask(random.random((101, 7)) < 0.2)
    classes = np.arange(101) % 3
    source = with_named_roles(table({str(n): frame[n] for n in frame}, y=classes), "y", None)
    cohort = describe_cohort(source.predictors, colour_by_class(source), None, Progress())
    for position, described in enumerate(cohort.columns):
        parts = [frame[position], *(part for _, part in frame[position].groupby(classes))]
        expected = np.array([part.quantile([0.25, 0.5, 0.75]) for part in parts])
        assert described.quartiles == pytest.approx(expected)
        assert described.known.tolist() == [part.count() for part in parts]


def test_a_column_of_many_labels_is_only_counted():
    cohort = cohort_of(table(code=[f"QZ{n % 30}" for n in range(60)], fate=["a", "b"] * 30))
    assert lines(cohort)["code"] == ["30 labels", "15 labels", "15 labels"]
    assert "QZ" not in repr(cohort)


def test_with_no_usable_class_all_rows_are_described():
    cohort = cohort_of(table(x=range(40), empty=[None] * 40, fate=[1] * 40))
    assert cohort.header == ("Column", "All rows")
    assert list(lines(cohort)) == ["Rows", "x", "empty", "empty: (missing)"]


def test_a_continuous_target_is_described_first_and_parts_the_rows_into_thirds():
    source = assign_roles(table(x=np.arange(31) % 2, fate=np.arange(31) / 2))
    cohort = cohort_of(source)
    assert cohort.header == ("Column", "All rows", "up to 5", "5 to 10", "over 10")
    assert list(lines(cohort)) == ["Rows", "fate", "x = 1"]
    assert lines(cohort)["fate"][1] == "2.5 (1.25–3.75)"


def test_pages_cut_many_classes_and_columns_to_size():
    values = np.random.default_rng(0).normal(size=(300, 60))
    fate = [f"kind {row % 20}" for row in range(60)]
    cohort = cohort_of(table({f"g{n}": row for n, row in enumerate(values)}, fate=fate))
    assert len(cohort.rows) == 301 and cohort.header[-1] == "(9 others)"
    assert all(len(part.header) <= 4 and len(part.rows) == 20 for part in cohort.page_parts())


def test_each_test_file_has_its_own_cohort_in_a_report(qapp, stacked, plants, tmp_path):
    source = plants()
    tests = [assign_roles(plants(rows=rows, seed=rows)) for rows in (30, 40)]
    runs = [stacked(source, test="file", test_table=test) for test in tests]
    report = report_on(runs, Progress())
    cohorts = cohorts_in(report)
    assert [lines(cohort)["Rows"][0].split()[0] for cohort in cohorts] == ["90", "30", "90", "40"]
    median = float(lines(cohorts[1])["leaf size"][0].split()[0])
    assert median == pytest.approx(np.median(tests[0].column("leaf size").values), abs=0.01)
    assert "plant " not in repr(cohorts)
    write_report(report, tmp_path / "report.html", Progress())
    assert "Cohort of the test file" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_soil_survey_has_one_summary_and_no_advice_that_it_has_followed(qapp, stacked):
    x, y, zinc = np.random.default_rng(0).uniform(1, 9, (3, 60))
    source, task = assign_roles(table(longitude=x, latitude=y, zinc=zinc)), Task.REGRESSION
    for test, advised in (({}, True), ({"test": "place"}, False)):
        members, metas = learners_named("ridge,cart", LEARNERS_FOR[task]), metas_named("mean", task)
        run = stacked(source, members=members, metas=metas, **test)
        parts = [part for _, part in report_on([run], Progress()).walk()]
        assert ("look like coordinates" in repr(parts)) is advised
    [summary] = [p for p in parts if isinstance(p, Table) and p.title == "Summary, by 'zinc'"]
    assert [len(part.header) for part in summary.page_parts()] == [5]
    assert "cohort" not in repr(parts).lower()


def test_texts_that_a_run_learned_from_are_not_printed(qapp, stacked):
    notes = [f"QZ{row % 7} felt {('fine', 'sick')[row % 2]}" for row in range(42)]
    source = table(note=text("note", notes), x=np.sin(range(42)), fate=["well", "ill"] * 21)
    recipe = Recipe((SetRole(("note",), "predictor"), Words("note")))
    [cohort] = cohorts_in(report_on([stacked(source, recipe)], Progress()))
    assert lines(cohort)["note"] == ["14 labels", "7 labels", "7 labels"]
    assert "QZ" not in repr(cohort)
