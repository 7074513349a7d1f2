from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.runtime.progress import Progress

KINDS = LEARNERS | {"tuned discriminant": LEARNERS["discriminant"].changed(shrinkage=AUTO)}
every_learner = pytest.mark.parametrize("learner", KINDS.values(), ids=KINDS)


def probabilities(learner, training, values, seed=1):
    shares = learner.fit_tuned(training, seed, Progress()).model.outputs(values)
    assert shares.shape == (len(values), training.class_count)
    assert (shares >= 0).all()
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-6)
    return shares


@every_learner
def test_learns_from_numbers_labels_and_missing_values(learner):
    test = mixed_samples(seed=1)
    predicted = probabilities(learner, mixed_samples(), test.values).argmax(axis=1)
    assert (predicted == test.classes).mean() > 0.7


@every_learner
def test_a_seed_gives_one_model_alone_or_in_a_batch(learner):
    learner = learner.untuned
    tables = [mixed_samples(rows, seed=rows) for rows in (40, 55, 47)]
    models = learner.fit_batch(tables, [1, 2, 3], Progress())
    for seed, (table, model) in enumerate(zip(tables, models, strict=True), 1):
        alone = probabilities(learner, table, table.values, seed)
        np.testing.assert_array_equal(model.outputs(table.values), alone)


@every_learner
def test_a_prediction_does_not_depend_on_the_rows_beside_it(learner):
    model = learner.fit_tuned(mixed_samples(), 1, Progress()).model
    values = mixed_samples(600, 1, 0.4).values
    apart = np.vstack([model.outputs(row[None]) for row in values[::40]])
    np.testing.assert_allclose(model.outputs(values)[::40], apart, atol=1e-6)


@every_learner
def test_heavier_rows_win_a_dispute(learner):
    classes = np.arange(60) % 2
    for favoured in (0, 1):
        weights = np.where(classes == favoured, 3, 1)
        training = samples_of(np.arange(60) // 30, classes, weights=weights)
        assert (probabilities(learner, training, training.values).argmax(axis=1) == favoured).all()


@every_learner
@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e300])
def test_the_unit_of_a_column_does_not_matter(learner, scale):
    training = mixed_samples()
    scaled = replace(training, values=training.values * [scale, scale, scale, 1, 1])
    plain = probabilities(learner, training, training.values).argmax(axis=1)
    assert (probabilities(learner, scaled, scaled.values).argmax(axis=1) == plain).mean() > 0.97


@every_learner
def test_a_class_with_no_training_rows_is_not_predicted(learner):
    training = mixed_samples()
    training = replace(training, classes=training.classes + 1, class_count=5)
    assert set(probabilities(learner, training, training.values).argmax(axis=1)) == {1, 2, 3}


@every_learner
@pytest.mark.parametrize("seed", range(12))
def test_odd_little_tables_give_probabilities(learner, seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, 12), random.integers(1, 4)
    label_counts = random.choice([0, 0, 1, 2, 5], columns)

    def cells():
        numbers = random.choice([0, 1, 1e300, -1e300, 1e-300, 2.5], (rows, columns))
        labels = random.integers(np.maximum(label_counts, 1), size=(rows, columns))
        gaps = random.random((rows, columns)) < random.choice([0, 0.5, 1])
        return np.where(gaps, np.nan, np.where(label_counts, labels, numbers))

    classes = random.integers(random.integers(1, 4), size=rows)
    weights = random.choice([0.01, 1, 50], rows)
    probabilities(learner, samples_of(cells(), classes, list(label_counts), weights, 3), cells())


@every_learner
def test_a_stopped_fit_gives_no_model(learner):
    progress = Progress()
    progress.stop()
    with pytest.raises(Stopped):
        learner.fit_tuned(mixed_samples(), 1, progress)


@every_learner
def test_parameters_are_explained_and_checked(learner):
    for name, declared in learner.parameters().items():
        assert declared.help.endswith(".")
        with pytest.raises(UserError, match="must be"):
            learner.changed(**{name: -1})


def test_an_unknown_name_lists_the_known_ones():
    assert [one.key for one in learners_named(" RF ,nb,rf")] == ["rf", "nb", "rf-2"]
    with pytest.raises(UserError, match="mlp, smo"):
        learners_named("j48")


@pytest.mark.parametrize(
    "name", ["mlp", "smo", "svm", "logistic", "discriminant", "pls", "elastic-net"]
)
def test_thousands_of_labels_do_not_become_thousands_of_inputs(name):
    learner, random = LEARNERS[name], np.random.default_rng(0)
    values = np.column_stack((random.integers(0, 5000, 200), random.normal(size=200)))
    training = samples_of(values, 1 * (values[:, 1] > 0))
    training = replace(training, label_counts=np.array([5000, 0]))
    shares = probabilities(learner, training, values)
    assert (shares.argmax(axis=1) == training.classes).mean() > 0.9
    np.testing.assert_array_equal(probabilities(learner, training, values * [0, 1]), shares)
