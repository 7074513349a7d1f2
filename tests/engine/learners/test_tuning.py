from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.size import size_of
from workbench.engine.learners.tuning import brier_score, tuning_folds
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

NOT_CHOSEN = ("most_rows", "most_labels", "most_layers", "height", "width")
KNN = LEARNERS["knn"].changed(neighbours=AUTO, by_distance=False)
NUMBERS = [
    pytest.param(learner, name, id=f"{learner.name}.{name}")
    for learner in METAS.values()
    for name, declared in learner.parameters().items()
    if type(declared.usual) in (int, float) and name not in NOT_CHOSEN
]


@pytest.mark.parametrize(("learner", "name"), NUMBERS)
def test_any_number_can_be_chosen_from_its_declared_range(learner, name):
    declared, samples = learner.parameters()[name], mixed_samples(15, gaps=0)
    if learner.name == "blend":
        samples = samples_of(np.random.default_rng(0).dirichlet([1] * 3, 15), samples.classes)
    tuned = learner.changed(**{name: declared.parse("auto")})
    assert name in tuned.tuned and tuned.peak_bytes(size_of(samples)) > 0
    assert all(map(declared.accepts, declared.candidates()))
    chosen, model = tuned.fit_tuned(samples, 1, Progress())
    value = getattr(chosen, name)
    assert value == declared.usual or declared.search[0] <= value <= declared.search[1]
    assert not chosen.tuned and model.outputs(samples.values).shape == (15, 3)


def test_a_limit_cannot_be_chosen():
    with pytest.raises(UserError, match="must be a whole number"):
        LEARNERS["svm"].changed(most_rows=AUTO)


@pytest.mark.parametrize("noise", [0.02, 0.5])
def test_the_choice_is_that_of_a_grid_search_on_the_same_folds(noise):
    random = np.random.default_rng(0)
    values = random.random((300, 1))
    classes = (np.sin(12 * values[:, 0]) + random.normal(0, 3 * noise, 300) > 0).astype(int)
    samples = samples_of(values, classes)
    grid = {"n_neighbors": [7, *KNN.parameters()["neighbours"].candidates()]}
    folds = tuning_folds(samples, 1)
    oracle = GridSearchCV(KNeighborsClassifier(), grid, scoring="neg_brier_score", cv=folds)
    best = oracle.fit(values, classes).best_params_["n_neighbors"]
    assert KNN.fit_tuned(samples, 1, Progress()).learner.neighbours == best


def test_the_brier_score_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    samples = samples_of(np.zeros(30), np.arange(30) % 3, weights=random.random(30) + 0.1)
    shares = random.dirichlet([1] * 3, 30)
    expected = brier_score_loss(samples.classes, shares, sample_weight=samples.weights)
    assert brier_score(shares, samples) == pytest.approx(expected)


def test_replicates_do_not_make_one_neighbour_look_best():
    random, groups = np.random.default_rng(0), np.arange(240) // 4
    values = random.normal(size=(60, 3))[groups] + random.normal(0, 0.001, (240, 3))
    samples = samples_of(values, random.integers(2, size=60)[groups])
    assert KNN.fit_tuned(samples, 1, Progress()).learner.neighbours <= 2
    assert KNN.fit_tuned(replace(samples, groups=groups), 1, Progress()).learner.neighbours >= 16


def test_one_group_leaves_the_usual_value():
    samples = replace(mixed_samples(), groups=np.zeros(150, np.int64))
    assert KNN.fit_tuned(samples, 1, Progress()).learner.neighbours == 7


def test_no_test_row_has_a_part_in_a_choice():
    members = (KNN, LEARNERS["pls"], LEARNERS["elastic-net"])
    members += (LEARNERS["discriminant"].changed(shrinkage=AUTO),)
    settings = StackSettings(members=members, metas=(METAS["blend"],), folds=3, jobs=1)
    samples = mixed_samples(90, noise=1)
    first = run_stack(table_of(samples), settings, Progress())
    test, values = first.plan.splits[0].test, samples.values.copy()
    values[test[1:], :3] = 50 * values[test[1:], 2::-1]
    second = run_stack(table_of(replace(samples, values=values)), settings, Progress())
    for before, after in zip(first.runs, second.runs, strict=True):
        assert len(before.chosen) == 3 and before.chosen[0] == after.chosen[0]
        np.testing.assert_array_equal(before.outer[0], after.outer[0])
        assert not np.array_equal(before.outer[-1], after.outer[-1])
