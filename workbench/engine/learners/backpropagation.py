"""Trains perceptrons on vector registers, in one of two layouts.

A large network fills the lanes of a vector with its own units. A small one has too few, so up to
sixteen small networks (the folds of one run) train side by side, one in each lane. The layout
follows from a network's own size, so its weights never depend on what it was trained beside.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.vectors import (
    WIDTH,
    Vector,
    aligned_zeros,
    exponential,
    load,
    splat,
    store,
    total,
)
from workbench.engine.runtime.arrays import Bools, Floats, Records, Singles
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.registry import stored

_MOST_WEIGHTS_SIDE_BY_SIDE = 800  # beyond this, sixteen networks overflow the fastest cache
_MOST_CELLS_SIDE_BY_SIDE = 2_000_000  # sixteen copies of the rows are held at once


@stored("network-weights")
class Weights(NamedTuple):
    """Each layer is (sources + 1, units), with the biases last."""

    hidden: Singles
    output: Singles


class TrainingSet(NamedTuple):
    """One network's initial weights, and its rows in the order of training."""

    start: Weights
    inputs: Singles
    observed: Records
    """Classes, for a sigmoid output each, or numbers, for one linear output."""
    rates: Floats


class _Networks(NamedTuple):
    """Every array's last axis is the networks: sixteen side by side, or one."""

    first: Singles
    """(inputs + 1, hidden units, networks)"""
    second: Singles
    """(classes, hidden units, networks)"""
    biases: Singles
    """(classes, networks)"""


class _Course(NamedTuple):
    inputs: Singles
    targets: Singles
    rates: Singles
    present: Singles
    """0 where a network has run out of rows, and waits for the others."""
    real_units: Singles
    """0 for the hidden units that only fill up a vector."""
    hidden: Singles
    hidden_errors: Singles
    outputs: Singles
    linear: bool


def networks_at_once(rows: int, inputs: int, hidden: int, classes: int) -> int:
    """Return how many networks of this size can train side by side."""
    small = (inputs + 1) * hidden + (hidden + 1) * classes <= _MOST_WEIGHTS_SIDE_BY_SIDE
    return WIDTH if small and rows * (inputs + classes) <= _MOST_CELLS_SIDE_BY_SIDE else 1


def train(
    trainings: Sequence[TrainingSet], epochs: int, momentum: float, progress: Progress
) -> list[Weights]:
    """Train a network on each training set, and return their weights."""
    alike = defaultdict(list)
    for index, training in enumerate(trainings):
        rows, inputs = training.inputs.shape
        shape = (inputs, training.start.hidden.shape[1], training.start.output.shape[1])
        alike[networks_at_once(rows, *shape), shape].append(index)
    trained: dict[int, Weights] = {}
    for (lanes, (inputs, hidden, classes)), indices in alike.items():
        for start in range(0, len(indices), lanes):
            batch = indices[start : start + lanes]
            course, networks = _lay_out(
                [trainings[i] for i in batch], lanes, inputs, hidden, classes
            )
            changes = _Networks(*(aligned_zeros(*part.shape) for part in networks))
            _train(course, networks, changes, epochs, float(momentum), progress.stop_flag)
            progress.check()
            first, second, biases = networks
            for lane, index in enumerate(batch):
                output = np.vstack([second[:, :hidden, lane].T, biases[:classes, lane]])
                trained[index] = Weights(first[:, :hidden, lane].copy(), output.copy())
    return [trained[index] for index in range(len(trainings))]


def _lay_out(
    trainings: Sequence[TrainingSet], lanes: int, inputs: int, hidden: int, classes: int
) -> tuple[_Course, _Networks]:
    units, outputs = (count + -count % (WIDTH // lanes) for count in (hidden, classes))
    steps = max(len(training.inputs) for training in trainings)
    course = _Course(
        inputs=aligned_zeros(steps, inputs + 1, lanes),
        targets=aligned_zeros(steps, outputs, lanes),
        rates=aligned_zeros(steps, lanes),
        present=aligned_zeros(steps, lanes),
        real_units=aligned_zeros(units, lanes),
        hidden=aligned_zeros(units, lanes),
        hidden_errors=aligned_zeros(units, lanes),
        outputs=aligned_zeros(outputs, lanes),
        linear=trainings[0].observed.dtype.kind == "f",
    )
    networks = _Networks(
        aligned_zeros(inputs + 1, units, lanes),
        aligned_zeros(classes, units, lanes),
        aligned_zeros(outputs, lanes),
    )
    course.inputs[:, -1] = course.real_units[:hidden] = 1
    for lane, training in enumerate(trainings):
        rows = len(training.inputs)
        course.inputs[:rows, :-1, lane] = training.inputs
        if course.linear:
            course.targets[:rows, 0, lane] = training.observed
        else:
            course.targets[np.arange(rows), training.observed, lane] = 1
        course.rates[:rows, lane], course.present[:rows, lane] = training.rates, 1
        networks.first[:, :hidden, lane] = training.start.hidden
        networks.second[:, :hidden, lane] = training.start.output[:-1].T
        networks.biases[:classes, lane] = training.start.output[-1]
    return course, networks


@kernel
def _train(
    course: _Course,
    networks: _Networks,
    changes: _Networks,
    epochs: int,
    momentum: float,
    stop: Bools,
) -> None:
    side_by_side = course.rates.shape[1] > 1
    for _ in range(epochs):
        # Two calls, so that each is compiled for its layout.
        if side_by_side:
            _epoch(course, networks, changes, momentum, stop, True)
        else:
            _epoch(course, networks, changes, momentum, stop, False)


@inner
def _epoch(
    course: _Course,
    networks: _Networks,
    changes: _Networks,
    momentum: float,
    stop: Bools,
    side_by_side: bool,
) -> None:
    sources, classes, one = networks.first.shape[0], networks.second.shape[0], splat(1.0)
    vectors, output_vectors = course.hidden.size // WIDTH, course.outputs.size // WIDTH
    for step in range(len(course.rates)):
        if is_set(stop):
            return
        for vector in range(vectors):
            even = odd = splat(0.0)  # two sums in turn, so that neither waits for itself
            for source in range(sources):
                value = _read(course.inputs, step * sources + source, side_by_side)
                even, odd = odd, even + value * load(networks.first, source * vectors + vector)
            store(course.hidden, vector, _sigmoid(even + odd) * load(course.real_units, vector))
        for label in range(classes):
            summed = splat(0.0)
            for vector in range(vectors):
                weight = load(networks.second, label * vectors + vector)
                summed = summed + weight * load(course.hidden, vector)
            if side_by_side:
                store(course.outputs, label, summed)
            else:
                course.outputs[label, 0] = total(summed)

        rate = _read(course.rates, step, side_by_side)
        present = _read(course.present, step, side_by_side)
        keep = splat(momentum) * present + (one - present)
        for vector in range(output_vectors):
            output, slope = load(course.outputs, vector) + load(networks.biases, vector), one
            if not course.linear:
                output = _sigmoid(output)
                slope = output * (one - output)
            target = load(course.targets, step * output_vectors + vector)
            error = (target - output) * rate * slope
            store(course.outputs, vector, error)
            _move(networks.biases, changes.biases, vector, error, keep, present)
        for vector in range(vectors):
            unit, blame = load(course.hidden, vector), splat(0.0)
            for label in range(classes):
                error, index = _read(course.outputs, label, side_by_side), label * vectors + vector
                blame = blame + error * load(networks.second, index)
                _move(networks.second, changes.second, index, error * unit, keep, present)
            store(course.hidden_errors, vector, blame * (unit * (one - unit)))
        for source in range(sources):
            value = _read(course.inputs, step * sources + source, side_by_side)
            for vector in range(vectors):
                push = value * load(course.hidden_errors, vector)
                _move(networks.first, changes.first, source * vectors + vector, push, keep, present)


@inner
def _read(array: Singles, index: int, side_by_side: bool) -> Vector:
    """One number for each network, in all of that network's lanes."""
    return load(array, index) if side_by_side else splat(array.flat[index])


@inner
def _move(
    weights: Singles, changes: Singles, index: int, push: Vector, keep: Vector, present: Vector
) -> None:
    change = keep * load(changes, index) + push
    store(changes, index, change)
    store(weights, index, load(weights, index) + present * change)


@inner
def _sigmoid(sums: Vector) -> Vector:
    # Held short of exactly 0 and 1, where changes would decay into slow denormal numbers.
    return splat(1.0) / (splat(1.0) + exponential(splat(0.0) - sums, 16.0))
