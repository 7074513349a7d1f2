import json
from dataclasses import replace

import numpy as np
import pytest

from tests.samples import number_samples, numbers_of
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.learners.learner import columns_used, listed_settings
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.codec import Decoder, Encoder
from workbench.report.citations import WORKS

KINDS = {
    name: learner.changed(trees=10) if hasattr(learner, "trees") else learner
    for name, learner in REGRESSORS.items()
}
KINDS |= {
    "decorrelated svm": KINDS["svm"].changed(decorrelate=True),
    "sparse svm": KINDS["svm"].changed(centres=10),
}
every_learner = pytest.mark.parametrize("learner", KINDS.values(), ids=KINDS)


def predicted(learner, training, values, seed=1):
    outputs = learner.fit_tuned(training, seed, Progress()).model.outputs(values)
    assert (outputs.shape, outputs.dtype) == ((len(values), 1), np.float64)
    assert np.isfinite(outputs).all()
    return outputs[:, 0]


@every_learner
@pytest.mark.parametrize("log_scale", [False, True])
def test_learns_from_numbers_labels_and_missing_values(learner, log_scale):
    training, test = replace(number_samples(), log_scale=log_scale), number_samples(seed=1)
    errors = predicted(learner, training, test.values) - test.targets
    assert np.mean(errors**2) < 0.6 * test.targets.var()


@every_learner
def test_a_seed_gives_one_model_alone_or_in_a_batch(learner):
    learner = learner.untuned
    tables = [replace(number_samples(rows, rows), log_scale=rows > 50) for rows in (40, 55, 47)]
    models = learner.fit_batch(tables, [1, 2, 3], Progress())
    for seed, (table, model) in enumerate(zip(tables, models, strict=True), 1):
        alone = predicted(learner, table, table.values, seed)
        np.testing.assert_array_equal(model.outputs(table.values)[:, 0], alone)


@every_learner
def test_a_prediction_does_not_depend_on_the_rows_beside_it(learner):
    model = learner.fit_tuned(number_samples(60), 1, Progress()).model
    values = number_samples(600, 1, 0.4).values
    apart = np.vstack([model.outputs(row[None]) for row in values[::40]])
    np.testing.assert_allclose(model.outputs(values)[::40], apart, atol=1e-6)


@every_learner
def test_heavier_rows_pull_the_prediction_their_way(learner):
    targets = np.arange(60) % 2
    for favoured in (0, 1):
        training = numbers_of(np.arange(60) // 30, targets, None, 1 + 8 * (targets == favoured))
        assert abs(predicted(learner, training, training.values).mean() - favoured) < 0.2


@every_learner
def test_the_units_of_the_target_do_not_matter(learner):
    training, values = number_samples(80), number_samples(80, 1).values
    plain = predicted(learner, training, values)
    for offset, scale in [(0, 1e-9), (-3e10, 1e9), (1e6, 0.01)]:
        moved = training.with_targets(offset + scale * training.targets)
        found = (predicted(learner, moved, values) - offset) / scale
        assert np.quantile(abs(found - plain), 0.9) < 0.01


@every_learner
def test_the_unit_of_a_column_does_not_matter(learner):
    training = number_samples(80)
    scaled = replace(training, values=training.values * [1e-300, 1e-9, 1e300, 1, 1])
    plain = predicted(learner, training, training.values)
    assert np.quantile(abs(predicted(learner, scaled, scaled.values) - plain), 0.9) < 0.01


@every_learner
def test_a_constant_target_is_predicted_as_it_is(learner):
    training = number_samples(20).with_targets(np.full(20, 0.1))
    np.testing.assert_allclose(predicted(learner, training, number_samples(9, 1).values), 0.1)


@every_learner
def test_a_row_far_from_all_others_cannot_explode_on_a_log_scale(learner):
    inputs = np.linspace(0, 5, 40)
    training = replace(numbers_of(inputs, np.exp(inputs)), log_scale=True)
    found = predicted(learner, training, np.array([[-1e6], [50.0], [1e6]]))
    assert ((found > 0) & (found <= 20 * np.exp(5))).all()


def test_beyond_the_largest_value_a_prediction_on_a_log_scale_rises_slowly():
    inputs = np.linspace(0, 5, 40)
    training = replace(numbers_of(inputs, np.exp(inputs)), log_scale=True)
    found = predicted(KINDS["ridge"], training, 5 + np.log([[0.5], [1], [2], [100]]))
    np.testing.assert_allclose(found / np.exp(5), [0.5, 1, 1.527, 2.724], atol=1e-3)


@every_learner
def test_odd_little_tables_give_numbers(learner):
    for random in map(np.random.default_rng, range(15)):
        rows, columns = random.integers(1, 12), random.integers(1, 4)
        label_counts = random.choice([0, 0, 1, 2, 5], columns)
        shape = (2, rows, columns)
        numbers = random.choice([0, 1, 1e300, -1e300, 1e-300, 2.5], shape)
        labels = random.integers(np.maximum(label_counts, 1), size=shape)
        gaps = random.random(shape) < random.choice([0, 0.5, 1])
        cells = np.where(gaps, np.nan, np.where(label_counts, labels, numbers))
        targets, weights = random.choice([0, 1, -7, 1e12], rows), random.choice([0.01, 1, 50], rows)
        training = numbers_of(cells[0], targets, list(label_counts), weights)
        groups = random.integers(2, size=rows) if random.random() < 0.3 else None
        predicted(learner, replace(training, groups=groups), cells[1])


@every_learner
def test_more_columns_than_rows_and_thousands_of_labels(learner):
    random = np.random.default_rng(0)
    targets = random.normal(size=60)
    values = 3 * targets[:, None] + random.normal(size=(60, 80))
    values[:, 0] = random.integers(5000, size=60)
    training = numbers_of(values[:40], targets[:40], [5000] + [0] * 79)
    assert np.corrcoef(predicted(learner, training, values[40:]), targets[40:])[0, 1] > 0.7


@every_learner
def test_a_stored_model_is_checked_and_predicts_the_same(learner):
    training, encoder = replace(number_samples(60), log_scale=True), Encoder()
    fitted = learner.fit_tuned(training, 1, Progress())
    text = json.dumps(encoder.encode(tuple(fitted)))
    chosen, model = Decoder(3, encoder.arrays.__getitem__).decode(json.loads(text))
    assert chosen == fitted.learner
    model.check_model(training.label_counts, 1)
    expected = fitted.model.outputs(training.values)
    np.testing.assert_array_equal(model.outputs(training.values), expected)
    for labels, outputs in [(training.label_counts, 2), (training.label_counts[:0], 1)]:
        with pytest.raises((ValueError, IndexError)):
            model.check_model(labels, outputs)
    if (used := columns_used([model])) is not None:
        only_those = np.where(np.isin(np.arange(5), used), training.values, np.nan)
        np.testing.assert_array_equal(model.outputs(only_those), expected)


@every_learner
def test_a_stopped_fit_gives_no_model(learner):
    progress = Progress()
    progress.stop()
    with pytest.raises(Stopped):
        learner.fit_tuned(number_samples(), 1, progress)


@every_learner
def test_parameters_are_checked_and_no_words_are_for_classes(learner):
    words = [learner.title, learner.summary, learner.noun, learner.tuning, listed_settings(learner)]
    words += learner.untuned.account
    for name, declared in learner.parameters().items():
        assert declared.help.endswith(".")
        words += [declared.label, declared.help]
        with pytest.raises(UserError, match="must be"):
            learner.changed(**{name: -1})
    text = " ".join(words).lower().replace("classification and regression tree", "")
    assert not [word for word in ("class", "vote", "probabilit", "brier", "accura") if word in text]
    assert learner.citation in WORKS
