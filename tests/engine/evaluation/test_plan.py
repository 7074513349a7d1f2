import numpy as np
import pytest

from tests.samples import mixed_samples, table_of
from tests.small_tables import table
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.runtime.errors import UserError

GROUPS = np.arange(150) // 5


def plan(data=None, **options):
    return make_plan(data or table_of(mixed_samples()), EvaluationSettings(**options))


@pytest.mark.parametrize("test", ["folds", "leave-one-out", "split", "time"])
def test_no_group_is_on_both_sides(test):
    for _, training, tested in plan(table_of(mixed_samples(), GROUPS), test=test).splits:
        assert len(training) > len(tested) > 0
        assert not set(GROUPS[training]) & set(GROUPS[tested])


def test_repeats_test_every_row_on_new_folds():
    repeated = plan(folds=5, repeats=3)
    assert (np.bincount(repeated.rows) == 3).all()
    assert len({tuple(split.test) for split in repeated.splits}) == 15


def test_leaving_one_out_is_for_small_tables():
    assert [split.test.tolist() for split in plan(test="leave-one-out").splits] == [
        [i] for i in range(150)
    ]
    with pytest.raises(UserError, match="up to 500 rows"):
        plan(table_of(mixed_samples(501)), test="leave-one-out")


def test_a_split_takes_its_share_of_each_class():
    made = plan(table_of(mixed_samples(3000)), test="split", test_percent=20)
    assert np.bincount(made.problem.samples.classes[made.rows]).tolist() == [200] * 3


def test_later_rows_are_tested_and_equal_times_stay_together():
    data = assign_roles(table(year=[5, 1, 4, 4, None, 2, 3, 4, 1], y=list("abababaab")))
    made = plan(data, test="time", time_column="year", test_percent=25)
    assert [rows.tolist() for rows in made.splits[0][1:]] == [[1, 5, 6, 8], [0, 2, 3, 7]]
    assert "1 row with no time" in made.notes[0]
    with pytest.raises(UserError, match="cannot order the rows"):
        plan(data, test="time", time_column="y")


TRAINING = assign_roles(
    table(depth=[1, 2, 2, 4], soil=["loam", "clay", "007", "loam"], y=["oak", "ash", "oak", "ash"])
)


def plan_on_file(test):
    test = test and prepared(test, TRAINING, Recipe(), TRAINING)
    return plan(TRAINING, test="file", test_table=test)


def test_a_test_file_is_matched_by_names_and_labels():
    test = table(
        Y=["ash", "Oak ", "elm", None],
        extra=[0] * 4,
        soil=["7", "peat", "clay", "clay"],
        depth=["1.5", "2", None, "3"],
    )
    made = plan_on_file(test)
    tested = made.problem.samples.take(made.rows)
    np.testing.assert_array_equal(tested.values, [[1.5, 2], [2, np.nan], [np.nan, 1]])
    assert [made.problem.target.labels[code] for code in tested.classes] == ["ash", "oak", "elm"]
    assert all(word in " ".join(made.notes) for word in ("1 row with no class", "'peat'", "'elm'"))


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (table(depth=[1], soil=["clay"]), "lacks 1 column: 'y'"),
        (table(depth=["deep"], soil=["clay"], y=["oak"]), "numeric in training, but has 'deep'"),
        (table(depth=[1], soil=["clay"], y=[None]), "No row"),
        (None, "Choose the file"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused_by_name(test, message):
    with pytest.raises(UserError, match=message):
        plan_on_file(test)


def test_a_test_files_rows_from_trained_groups_are_not_tested():
    training = assign_roles(table(who=list("abcd"), x=[1, 2, 2, 4], y=[0, 1, 0, 1]), group="who")
    made = plan(training, test="file", test_table=table(who=list("aee"), x=[1, 2, 3], y=[0, 1, 1]))
    assert made.problem.table_rows[made.rows].tolist() == [1, 2]
    assert "1 row whose 'who'" in made.notes[0]


def test_training_rows_in_the_test_file_are_not_tested():
    everything = table_of(mixed_samples(150))
    training = everything.take(np.arange(100))
    made = plan(training, test="file", test_table=everything)
    assert made.problem.table_rows[made.rows].tolist() == list(range(100, 150))
    assert "100 rows that the training table has too" in made.notes[0]
    with pytest.raises(UserError, match="Choose a file of new rows"):
        plan(training, test="file", test_table=training)


@pytest.mark.parametrize("labels", [2, 5, 10, 30])
def test_rows_that_repeat_by_chance_are_tested(labels):
    def drawn(seed):
        a, b, y = np.random.default_rng(seed).integers(0, (labels, labels, 2), (200, 3)).T
        return assign_roles(table(a=a, b=b, y=y))

    assert len(plan(drawn(1), test="file", test_table=drawn(2)).rows) == 200


def test_rows_that_are_all_alike_are_refused():
    alike = {"same": [1] * 6, "empty": [None] * 6}
    with pytest.raises(UserError, match=r"constant or empty \('same' and 'empty'\)"):
        plan(assign_roles(table(**alike, y=list("ababab"))))
    assert plan(assign_roles(table(**alike, ticked=["x", None] * 3, y=list("ababab")))).splits


def test_leaving_a_group_out_does_not_call_common_classes_rare():
    made = plan(table_of(mixed_samples(), np.arange(150) // 2), test="leave-one-out")
    assert made.notes == ()
