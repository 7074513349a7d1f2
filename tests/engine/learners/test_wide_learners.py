from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from tests.benchmarks import wide_tables
from tests.samples import samples_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners import pls
from workbench.engine.learners.standard_inputs import standard_inputs
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings

PLS, NET = LEARNERS["pls"], LEARNERS["elastic-net"]
SHRUNK = LEARNERS["discriminant"].changed(shrinkage=AUTO, compress=False)


def made(kind, training_rows, **shape):
    values, classes = kind(np.random.default_rng(0), rows=training_rows + 600, **shape)
    return [
        samples_of(values[rows], classes[rows])
        for rows in (slice(training_rows), slice(training_rows, None))
    ]


def outcome(learner, training, test):
    chosen, model = learner.fit_tuned(training, 1, Progress())
    shares = model.outputs(test.values)
    return chosen, model, (shares.argmax(axis=1) == test.classes).mean(), shares.max(axis=1).mean()


@pytest.mark.parametrize("columns", [8, 200])
def test_the_components_are_those_of_scikit_learn(columns):
    values, classes = wide_tables.many(np.random.default_rng(0), 60, columns)
    centred, marks = values - values.mean(axis=0), np.eye(3)[classes]
    theirs = PLSRegression(5, scale=False, tol=1e-14, max_iter=10_000).fit(values, marks).x_scores_
    ours = centred @ pls.pls_rotations(centred / np.sqrt(60), centred.T @ marks / 60, 5)
    np.testing.assert_allclose(abs(ours), abs(theirs / theirs.std(axis=0)), atol=1e-4)


def test_each_step_of_pls_is_a_linear_discriminant_on_its_components(monkeypatch):
    monkeypatch.setattr(pls, "_RIDGE", 0)
    training, _ = made(wide_tables.many, 90, columns=30)
    values, classes = training.values, training.classes
    [step] = pls._component_path(training, values, [4], np.arange(90))
    components = PLSRegression(4, scale=False, tol=1e-14, max_iter=10_000)
    scores = components.fit(values, np.eye(3)[classes]).transform(values)
    theirs = (
        LinearDiscriminantAnalysis(solver="lsqr").fit(scores, classes).decision_function(scores)
    )
    ours = values @ step.slopes + step.offsets
    np.testing.assert_allclose(np.diff(ours), np.diff(theirs), atol=1e-3)


@pytest.mark.parametrize("kind", [wide_tables.few, wide_tables.many])
@pytest.mark.parametrize("share", [0.3, 1.0])
def test_the_elastic_net_is_that_of_scikit_learn(kind, share):
    training, test = made(kind, 60, columns=150)
    weights = np.random.default_rng(1).uniform(0.5, 2, 60)
    training = replace(training, weights=weights)
    model = NET.changed(penalty=0.3, lasso_share=share).fit(training, 1, Progress())
    rows, marks = model.inputs.of(training.values), np.eye(training.class_count)[training.classes]
    residuals = (marks - np.average(marks, axis=0, weights=weights)) * weights[:, None]
    cost = share / (0.3 * abs(rows.T @ residuals).max())
    oracle = LogisticRegression(C=cost, l1_ratio=share, solver="saga", tol=1e-6, max_iter=10_000)
    oracle.fit(rows, training.classes, weights)
    expected = oracle.predict_proba(model.inputs.of(test.values))
    np.testing.assert_allclose(model.outputs(test.values), expected, atol=0.02)
    assert len(set(model.columns_used) ^ set(np.flatnonzero(oracle.coef_.any(axis=0)))) <= 2


def test_the_elastic_net_finds_a_few_columns_among_thousands():
    _, model, accuracy, _ = outcome(NET, *made(wide_tables.few, 120, columns=2000))
    assert accuracy > 0.82
    assert set(range(5)) <= set(model.columns_used) and len(model.columns_used) < 200


def test_the_elastic_net_goes_on_until_a_shared_background_is_cancelled():
    random, classes = np.random.default_rng(0), np.arange(300) % 2
    values = random.normal(0, 0.002, (300, 80))
    values += random.normal(size=(300, 1)) + 0.02 * np.outer(classes, np.arange(80) < 40)
    training, test = (samples_of(values[at], classes[at]) for at in (slice(100), slice(100, 300)))
    chosen, _, accuracy, _ = outcome(NET, training, test)
    assert accuracy > 0.95 and chosen.penalty < 0.1


@pytest.mark.parametrize("learner", [PLS, SHRUNK], ids=["pls", "discriminant"])
def test_a_small_peak_is_found_under_large_backgrounds(learner):
    chosen, _, accuracy, _ = outcome(learner, *made(wide_tables.smooth, 120, columns=300))
    assert accuracy > 0.8 and not chosen.tuned


@pytest.mark.parametrize("learner", [PLS, SHRUNK, NET], ids=["pls", "discriminant", "net"])
def test_a_model_of_noise_is_not_sure_of_itself(learner):
    values, classes = np.random.default_rng(0).normal(size=(400, 500)), np.arange(400) % 2
    training, test = samples_of(values[:80], classes[:80]), samples_of(values[80:], classes[80:])
    assert outcome(learner, training, test)[3] < 0.65


def test_the_svm_gives_the_same_machine_in_the_space_of_the_rows():
    training, test = made(wide_tables.few, 50, columns=80)
    model = LEARNERS["svm"].fit(training, 1, Progress())
    oracle = SVC(C=10).fit(model.inputs.of(training.values), training.classes)
    shares = model.outputs(test.values)
    ours = np.log(shares[:, 1] / shares[:, 0]) / 2
    np.testing.assert_allclose(
        ours, oracle.decision_function(model.inputs.of(test.values)), atol=0.03
    )


def test_standard_inputs_are_as_numpy_works_them_out():
    values = np.exp(np.random.default_rng(0).normal(0, 3, (200, 7)))
    fitted, rows = standard_inputs(samples_of(values, np.arange(200) % 2), 1000, Progress())
    low, middle, high = np.sort(values, axis=0)[[20, 100, 180]]
    bent = np.arcsinh((values - middle) / np.maximum(high - low, values.std(axis=0) / 4))
    np.testing.assert_allclose(rows, (bent - bent.mean(axis=0)) / bent.std(axis=0), atol=1e-9)
    np.testing.assert_array_equal(fitted.of(values), rows)


@pytest.mark.parametrize(
    ("rows", "columns", "added", "has_bayes"),
    [
        (100, 20, [], True),
        (1000, 100, ["pls", "discriminant-2"], True),
        (200, 100, ["pls", "discriminant-2", "elastic-net"], True),
        (50, 100, ["pls", "discriminant", "elastic-net"], False),
    ],
)
def test_the_preset_picks_its_members_by_the_shape(rows, columns, added, has_bayes):
    table = wide_tables.made_wide("rule", rows=rows, columns=columns)
    members = preset_settings("recommended", table).members
    assert [one.key for one in members if one.tuned and one.name != "boosting"] == added
    assert any(one.name == "nb" for one in members) == has_bayes
