import numpy as np
import pytest

from tests.small_tables import roles, table, text
from workbench.engine.checks.examine import examine
from workbench.engine.checks.target import class_fixes
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.roles import guess_roles

RANDOM = np.random.default_rng(1)
NOISE = RANDOM.normal(size=120)
CLASSES = ["ill"] * 60 + ["well"] * 60
ILL = np.arange(120) < 60


def findings(plots):
    return examine(plots).advice


def test_a_sound_table_sorted_by_class_has_no_findings():
    ties = RANDOM.integers(0, 2, 120)
    assert findings(table(x=NOISE, ties=ties, strong=NOISE + 3 * ILL, y=CLASSES)) == []


@pytest.mark.parametrize(
    ("columns", "title", "words"),
    [
        ({"id": np.arange(120)}, "1 identifier left out", "'id'"),
        ({"c": [7] * 120, "d": ["a"] * 120}, "2 constant columns", "'c' and 'd'"),
        ({"c": [None] * 120}, "1 empty column", "no value in 'c'"),
        ({"y": ["odd", "odder", *CLASSES[2:]]}, "2 rare classes", "'odd' and 'odder'"),
        ({"y": [None, None, *CLASSES[2:]]}, "2 rows with no class", "'y'"),
        (
            {"c": ["red", "Red ", "red", "blue"] * 30},
            "Labels differ only in case or spaces",
            "'red' and 'Red '",
        ),
        ({"c": text("c", ["a", "b"] * 60)}, "1 text column", "'c'"),
    ],
)
def test_each_fault_is_found_and_its_fix_cures_it(columns, title, words):
    columns = {"x": NOISE, **columns}
    plots = table(columns | {"y": columns.get("y", CLASSES)})
    [finding] = findings(plots)
    assert finding.title == title
    assert words in finding.text
    edit = next(fix for fix in finding.fixes.values() if isinstance(fix, Edit))
    assert findings(edit.apply(plots)) == []


def test_unbalanced_classes_are_found():
    [finding] = findings(table(x=NOISE, y=["ill"] * 12 + ["well"] * 108))
    assert "9 to 1" in finding.text
    assert [step.balances for step in finding.fixes.values()] == [True]


def test_a_class_from_one_group_is_named_and_not_offered_balancing():
    plots = table(vole=np.arange(120) // 6, x=NOISE, y=["lame"] * 6 + CLASSES[6:])
    plots = SetRole(("vole",), "group").apply(plots)
    [finding] = findings(plots)
    assert "All rows of 'lame' have one 'vole'" in finding.text
    assert findings(finding.fixes["Drop their rows"].apply(plots)) == []


def test_duplicates_are_seen_behind_row_numbers():
    plots = table(id=np.arange(120), x=[NOISE[1], *NOISE[1:]], z=[NOISE[1], *NOISE[1:]], y=CLASSES)
    assert findings(plots)[0].fixes["Drop the copies"].apply(plots).rows == 119


def test_a_leak_is_still_shown_when_the_group_is_waved_away():
    plots = table(subject=np.arange(120) // 4, x=NOISE, y=CLASSES)
    finding = findings(GroupRows(together=False).apply(plots))[0]
    assert finding.serious
    assert list(finding.fixes.values()) == [GroupRows(together=True)]


def test_a_last_column_that_counts_the_rows_can_be_predicted_or_swapped():
    fixes = class_fixes(guess_roles(table(state=CLASSES, x=np.arange(120))))
    assert list(fixes) == ["Predict as a number", "Predict 'state'"]


def test_a_guessed_group_that_is_independent_goes_back_to_predicting():
    kinds = np.arange(120) % 12
    plots = table(genotype=[f"g{kind}" for kind in kinds], x=NOISE, y=["ab"[k % 2] for k in kinds])
    assert roles(examine(plots).table)["genotype"] == "group"
    independent = findings(plots)[0].fixes["Treat the rows as independent"].apply(plots)
    assert roles(examine(independent).table)["genotype"] in ("predictor", "left-out")
