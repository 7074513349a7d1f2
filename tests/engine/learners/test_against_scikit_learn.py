import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from tests.samples import mixed_samples, samples_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners.learner import at_most
from workbench.engine.runtime.progress import Progress


def halves(samples):
    even = np.arange(len(samples.classes)) % 2 == 0
    return samples.take(even), samples.take(~even)


def fitted(name, training, **changes):
    return LEARNERS[name].changed(**changes).fit(training, 1, Progress())


@pytest.mark.parametrize(
    ("name", "changes", "oracle", "tolerance"),
    [
        ("logistic", {}, LogisticRegression(tol=1e-8), 0.02),
        ("discriminant", {"shrinkage": 1e-6}, LinearDiscriminantAnalysis(solver="lsqr"), 0.001),
        (
            "discriminant",
            {"shrinkage": 1e-6, "own_shape": 1},
            QuadraticDiscriminantAnalysis(),
            0.03,
        ),
    ],
)
def test_probabilities_on_the_same_inputs(name, changes, oracle, tolerance):
    numbers = mixed_samples(3000, gaps=0, noise=0.8)
    training, test = halves(samples_of(numbers.values[:, :3], numbers.classes))
    model = fitted(name, training, **changes)
    oracle.fit(model.inputs.of(training.values), training.classes)
    expected = oracle.predict_proba(model.inputs.of(test.values))
    np.testing.assert_allclose(model.outputs(test.values), expected, atol=tolerance)


@pytest.mark.parametrize("rows", [40, 9000], ids=["few rows", "more than its memory holds"])
def test_the_svm_predicts_as_libsvm_does(rows):
    numbers = mixed_samples(2 * rows, gaps=0, noise=0.35)
    training, test = halves(samples_of(numbers.values[:, :3], numbers.classes))
    model = fitted("svm", training)
    oracle = SVC(C=10).fit(model.inputs.of(training.values), training.classes)
    same = model.outputs(test.values).argmax(1) == oracle.predict(model.inputs.of(test.values))
    assert same.mean() > 0.995


def test_decorrelating_finds_a_small_difference_between_twin_columns():
    random, classes = np.random.default_rng(0), np.arange(400) % 2
    values = random.normal(size=(400, 1)) + random.normal(0, 0.02, (400, 6))
    values[:, 0] += 0.1 * classes
    training, test = (
        samples_of(values[part], classes[part]) for part in np.split(np.arange(400), 2)
    )
    plain, turned = (
        (
            fitted("svm", training, cost=1, decorrelate=flag).outputs(test.values).argmax(1)
            == test.classes
        ).mean()
        for flag in (False, True)
    )
    assert plain < 0.8 < 0.93 < turned


def test_neighbours_vote_as_scikit_learns_do():
    training, test = halves(samples_of(*load_wine(return_X_y=True)))
    oracle = make_pipeline(MinMaxScaler(), KNeighborsClassifier(7, weights="distance"))
    expected = oracle.fit(training.values, training.classes).predict_proba(test.values)
    np.testing.assert_allclose(fitted("knn", training).outputs(test.values), expected, atol=1e-4)


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits])
@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("extra-trees", ExtraTreesClassifier(random_state=0)),
        ("boosting", HistGradientBoostingClassifier(max_iter=30)),
    ],
)
def test_ensembles_are_as_accurate_as_scikit_learns(name, oracle, load):
    training, test = halves(samples_of(*load(return_X_y=True)))
    ours = (fitted(name, training).outputs(test.values).argmax(axis=1) == test.classes).mean()
    with threadpool_limits(1):  # its threads crawl on a busy machine
        theirs = oracle.fit(training.values, training.classes).score(test.values, test.classes)
    assert ours > theirs - 0.015


def test_boostings_first_step_is_newtons_and_a_gap_is_a_value():
    training = samples_of([np.nan] * 8 + [1] * 8, [0] * 8 + [1] * 8)
    model = fitted("boosting", training, rounds=1, rate=1)
    step = 8 * 0.5 / (8 * 0.25 + 1)
    assert model.outputs(np.array([[np.nan]]))[0, 0] == pytest.approx(1 / (1 + np.exp(-2 * step)))


def test_a_random_part_keeps_every_class():
    classes = np.repeat([0, 1, 2], [900, 1, 99])
    assert np.bincount(at_most(50, samples_of(classes, classes), 0).classes).tolist() in (
        [45, 1, 4],
        [45, 1, 5],
    )
