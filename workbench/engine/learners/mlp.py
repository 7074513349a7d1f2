"""A multilayer perceptron: one hidden layer of sigmoids, trained row by row with momentum."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size, size_of
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import AS_MIDDLE, Account, range_scaled
from workbench.engine.learners.backpropagation import TrainingSet, Weights, networks_at_once, train
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.learners.learner import Learner
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.parameters import AUTOMATIC, parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

_MOST_AUTOMATIC_UNITS = 200  # or the work would grow with the square of the columns


@stored("network")
class MlpModel(NamedTuple):
    inputs: Inputs
    weights: Weights

    def outputs(self, values: Floats) -> Floats:
        outputs = np.empty((len(values), self.weights.output.shape[1]))
        _respond(self.weights, self.inputs.of(values), outputs)
        outputs /= outputs.sum(axis=1, keepdims=True)
        return outputs

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.weights.hidden, "f4", self.inputs.checked_width(labels) + 1, None)
        shaped(self.weights.output, "f4", self.weights.hidden.shape[1] + 1, classes)


@dataclass(frozen=True)
class Mlp(Learner):
    name = "mlp"
    title = "Neural network (MLP)"
    short_title = "MLP"
    summary = "A network with one hidden layer, which can learn nonlinear boundaries."
    noun = "multilayer perceptron"
    citation = "Rumelhart et al. 1986"
    passes_confidence = False

    hidden: int = parameter(
        0,
        "Hidden units",
        "0 means half of inputs plus classes, up to 200.",
        high=2000,
        special=AUTOMATIC,
        search=(2, 64),
    )
    epochs: int = parameter(
        500,
        "Epochs",
        "The number of passes through the training rows.",
        low=1,
        high=100_000,
        search=(20, 1000),
    )
    rate: float = parameter(
        0.3,
        "Learning rate",
        "How far each row moves the weights.",
        low=0.0001,
        high=1,
        search=(0.01, 1.0),
    )
    momentum: float = parameter(
        0.2,
        "Momentum",
        "How much of each move carries over to the next.",
        high=0.99,
        search=(0, 0.9),
    )

    @property
    def account(self) -> Account:
        units = f"half as many sigmoid units as inputs plus classes, up to {_MOST_AUTOMATIC_UNITS}"
        if self.hidden:
            units = counted(self.hidden, "sigmoid unit")
        settings = (
            f"with one hidden layer of {units}, trained for {counted(self.epochs, 'epoch')} at "
            f"learning rate {self.rate:g} and momentum {self.momentum:g}"
        )
        return Account(settings, range_scaled(-1), AS_MIDDLE)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> MlpModel:
        return self.fit_batch([samples], [seed], progress)[0]

    def memory(self, size: Size) -> float:
        inputs, hidden, classes = self._shape(size)
        return 8.0 * size.cells + size.rows * (8 * inputs + 8 * classes + 40) + 24 * inputs * hidden

    def batch_size(self, size: Size) -> int:
        return networks_at_once(size.rows, *self._shape(size))

    def fit_batch(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> list[MlpModel]:
        inputs = [fit_inputs(table) for table in tables]
        trainings = list(map(partial(self._training_set, progress), tables, inputs, seeds))
        weights = train(trainings, self.epochs, self.momentum, progress)
        return list(map(MlpModel, inputs, weights))

    def _shape(self, size: Size) -> tuple[int, int, int]:
        inputs, classes = size.inputs, size.classes
        return inputs, self.hidden or min((inputs + classes) // 2, _MOST_AUTOMATIC_UNITS), classes

    def _training_set(
        self, progress: Progress, samples: Samples, inputs: Inputs, seed: int
    ) -> TrainingSet:
        progress.check()
        random = np.random.default_rng(seed)
        width, hidden, classes = self._shape(size_of(samples))
        start = Weights(
            random.uniform(-0.05, 0.05, (width + 1, hidden)).astype(np.float32),
            random.uniform(-0.05, 0.05, (hidden + 1, classes)).astype(np.float32),
        )
        shuffled = samples.take(random.permutation(len(samples.classes)))
        # Weights count relative to each other: large ones would be a learning rate that diverges.
        rates = self.rate * shuffled.weights / shuffled.weights.mean()
        rows = in_blocks(
            lambda some: inputs.of(some).astype("f4"), shuffled.values, width, progress
        )
        return TrainingSet(start, rows, shuffled.classes, rates)


@inner
def _layer(weights: Singles, inputs: Floats, units: Floats) -> None:
    for unit in range(len(units)):
        units[unit] = weights[-1, unit]
    for source in range(len(inputs)):
        for unit in range(len(units)):
            units[unit] += weights[source, unit] * inputs[source]
    for unit in range(len(units)):
        units[unit] = 1 / (1 + np.exp(min(-units[unit], 700.0)))


@kernel
def _respond(weights: Weights, inputs: Floats, outputs: Floats) -> None:
    hidden = np.empty(weights.hidden.shape[1])
    for row in range(len(inputs)):
        _layer(weights.hidden, inputs[row], hidden)
        _layer(weights.output, hidden, outputs[row])
