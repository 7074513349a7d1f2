from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.samples import mixed_samples, samples_of
from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.table import Column, Kind
from workbench.engine.learners.adaboost import AdaBoost
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.oner import OneR
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Table
from workbench.report.models.registry import Setting, Submodels, model_parts

NOTHING = np.empty(0)
WORDS = Vocabulary(
    [
        ScaledColumn(Column("dose", Kind.NUMERIC, NOTHING)),
        ScaledColumn(Column("site", Kind.NOMINAL, NOTHING, ("x", "y", "z"))),
    ],
    ("no", "yes"),
)


def fit(learner, samples):
    return learner.fit(samples, 1, Progress())


def test_oner_cuts_a_number_as_worked_by_hand():
    """With buckets of 3: 1 to 5 has four no, 6 to 9 three yes, and the last may be small."""
    doses = [*range(1, 12), np.nan]
    training = samples_of(doses, [0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1])
    assert fit(OneR(least_bucket=3), training).as_text(WORDS).splitlines() == [
        "If dose ≤ 5.5  →  no (80% of 5)",
        "If dose > 5.5 and dose ≤ 9.5  →  yes (75% of 4)",
        "If dose > 9.5  →  no (100% of 2)",
        "If dose is missing  →  yes (100% of 1)",
    ]
    assert len(fit(OneR(), training).cuts) == 0


def test_oner_picks_the_column_of_fewest_errors_and_gives_unseen_values_the_commonest_class():
    values = np.array([[1, 0], [2, 1], [3, 0], [4, 1], [5, 1]])
    model = fit(OneR(), samples_of(values, [0, 1, 0, 1, 1], [0, 3]))
    new = np.array([[9, 0], [9, 1], [9, 2], [9, np.nan]])
    assert model.columns_used.tolist() == [1]
    np.testing.assert_allclose(model.outputs(new)[:, 1], [0, 1, 0.6, 0.6])
    table = model_parts(model, Setting(WORDS))[0]
    assert [row[1] for row in table.rows] == ["no", "yes", "yes", "yes"]


def test_two_rounds_of_boosting_worked_by_hand():
    """The first stump misses one row of seven. With half of the weight, it wins the second stump,
    which misses the two rows of 1/12 beside it."""
    model = fit(AdaBoost(rounds=2), samples_of(np.arange(7), [0, 0, 0, 0, 1, 1, 0]))
    assert [stump.cuts.tolist() for stump in model.models] == [[3.5], [5.5]]
    np.testing.assert_allclose(model.weights, np.log([6, 5]))
    yes = model.outputs(np.array([[0.0], [5.0]]))[:, 1]
    np.testing.assert_allclose(yes, [1 / 31, 6 / 11])
    assert "Round 2, weight 1.61\nIf dose ≤ 5.5  →  no" in model.as_text(WORDS)


@pytest.mark.parametrize("seed", range(5))
def test_boosted_stumps_are_scikit_learns_for_two_classes(seed):
    random = np.random.default_rng(seed)
    values, weights = random.normal(size=(200, 4)).astype(np.float32), random.uniform(1, 3, 200)
    classes = 1 * (values.sum(axis=1) + random.normal(size=200) > 0)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    peer = AdaBoostClassifier(stump, n_estimators=10).fit(values, classes, weights)
    training = samples_of(values, classes, weights=weights)
    model = fit(AdaBoost(), training)
    np.testing.assert_allclose(model.weights, peer.estimator_weights_)
    assert (model.outputs(training.values).argmax(axis=1) == peer.predict(values)).all()


def test_a_stump_sets_one_label_against_the_rest_and_missing_values_apart():
    values = np.column_stack((np.zeros(8), [0, 0, 1, 1, 2, 2, np.nan, np.nan]))
    model = fit(AdaBoost(), samples_of(values, [0, 0, 1, 1, 0, 0, 1, 1], [0, 3]))
    assert model.as_text(WORDS).splitlines()[-3:] == [
        "If site = y  →  yes (100% of 2)",
        "If site ≠ y  →  no (100% of 4)",
        "If site is missing  →  yes (100% of 2)",
    ]


def test_a_first_model_that_is_wrong_on_half_of_the_rows_stands_alone_and_says_so():
    model = fit(AdaBoost(), samples_of(np.arange(20), np.arange(20) // 4))
    assert len(model.models) == 1 and "nothing was boosted" in model.explanation


def test_boosted_trees_start_from_the_plain_tree_and_each_can_be_shown(qapp):
    training = mixed_samples()
    model = fit(AdaBoost(base="c45"), training)
    first, plain = (m.outputs(training.values) for m in (model.models[0], fit(C45(), training)))
    np.testing.assert_array_equal(first, plain)
    assert len(model.models) > 1
    assert (model.outputs(training.values).argmax(axis=1) == training.classes).all()
    columns = [
        replace(WORDS.columns[count > 0].column, labels=tuple("abcdefgh"[:count]))
        for count in training.label_counts.tolist()
    ]
    words = Vocabulary([ScaledColumn(column) for column in columns], tuple("pqr"))
    _, table, rounds = model_parts(model, Setting(words))
    assert isinstance(table, Table) and isinstance(rounds, Submodels)
    assert len(table.rows) == rounds.size == len(model.models) and rounds.parts(1)
