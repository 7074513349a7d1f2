import numpy as np
import pytest

from tests.samples import samples_of
from workbench.engine.learners.backpropagation import TrainingSet, Weights, networks_at_once, train
from workbench.engine.learners.inputs import fit_inputs
from workbench.engine.learners.mlp import Mlp
from workbench.engine.runtime.progress import Progress


def plain_backpropagation(lesson, epochs, momentum):
    first, second = (weights.astype(float) for weights in lesson.start)
    first_change, second_change = np.zeros_like(first), np.zeros_like(second)
    for _ in range(epochs):
        for row, label, rate in zip(lesson.inputs, lesson.observed, lesson.rates, strict=True):
            inputs = np.append(row, 1)
            hidden = np.append(1 / (1 + np.exp(-inputs @ first)), 1)
            output = 1 / (1 + np.exp(-hidden @ second))
            error = (np.eye(len(output))[label] - output) * output * (1 - output)
            blame = (second @ error * hidden * (1 - hidden))[:-1]
            second_change = momentum * second_change + rate * np.outer(hidden, error)
            first_change = momentum * first_change + rate * np.outer(inputs, blame)
            first, second = first + first_change, second + second_change
    return first, second


@pytest.mark.parametrize(("shape", "at_once"), [((4, 3, 3), 16), ((40, 21, 18), 1)])
def test_both_layouts_equal_plain_backpropagation(shape, at_once):
    (inputs, hidden, classes), random = shape, np.random.default_rng(0)
    assert networks_at_once(30, *shape) == at_once

    def lesson(rows):
        sizes = (inputs + 1, hidden), (hidden + 1, classes)
        start = Weights(*(random.uniform(-0.5, 0.5, size).astype("f4") for size in sizes))
        values = random.uniform(-1, 1, (rows, inputs)).astype("f4")
        return TrainingSet(start, values, random.integers(classes, size=rows), random.random(rows))

    lessons = [lesson(rows) for rows in (30, 22, 27)]
    for one, trained in zip(lessons, train(lessons, 4, 0.2, Progress()), strict=True):
        for ours, expected in zip(trained, plain_backpropagation(one, 4, 0.2), strict=True):
            np.testing.assert_allclose(ours, expected, atol=2e-3)


def test_inputs_are_one_hot_and_scaled_with_gaps_at_zero():
    training = samples_of([[2, 0, 0, 5], [6, 1, 2, 5], [3, 1, 1, 5]], [0, 1, 1], [0, 2, 3, 0])
    new = np.array([[8, 0, 2, 9], [np.nan] * 4])
    assert fit_inputs(training).of(new).tolist() == [[2, -1, -1, -1, 1, 0], [0] * 6]


def test_the_hidden_layer_is_half_of_inputs_and_classes():
    training = samples_of([[2, 0, 0], [6, 1, 2], [3, 1, 1]], [0, 1, 2], [0, 2, 3])
    assert Mlp(epochs=1).fit(training, 1, Progress()).weights.hidden.shape == (5 + 1, 4)
