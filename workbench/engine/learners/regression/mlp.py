"""A multilayer perceptron with one hidden layer of sigmoids, and a linear output."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS, Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import AS_MEAN, COMPRESSED, Account
from workbench.engine.learners.backpropagation import TrainingSet, Weights, networks_at_once, train
from workbench.engine.learners.learner import Model
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.units import in_standard_units
from workbench.engine.learners.standard_inputs import StandardInputs, standard_inputs
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_SETTLING_SHARE, _SETTLING_RATE = 5, 0.1
"""The last fifth of the epochs has a tenth of the rate, or the last rows seen would count most."""
_USUAL_INPUTS = 20
"""More inputs are scaled down together, so that one step cannot saturate the hidden units."""


@stored("number-network")
class NumberNetwork(NamedTuple):
    inputs: StandardInputs
    weights: Weights
    mean: float
    spread: float
    """Of the target, which the network predicts in standard units."""

    def outputs(self, values: Floats) -> Floats:
        hidden, output = self.weights
        units = (1 + np.tanh((self.inputs.of(values) @ hidden[:-1] + hidden[-1]) / 2)) / 2
        return np.asarray(self.mean + self.spread * (units @ output[:-1] + output[-1]))

    def check_model(self, labels: Ints, classes: int) -> None:
        need(classes == 1 and type(self.mean) is float and type(self.spread) is float)
        shaped(self.weights.hidden, "f4", self.inputs.checked_width(labels) + 1, None)
        shaped(self.weights.output, "f4", self.weights.hidden.shape[1] + 1, 1)


@dataclass(frozen=True)
class MlpRegression(Regressor):
    name = "mlp"
    title = "Neural network (MLP)"
    short_title = "MLP"
    summary = "A network with one hidden layer, which can learn curves and interactions."
    noun = "multilayer perceptron"
    citation = "Rumelhart et al. 1986"

    hidden: int = parameter(
        16, "Hidden units", "More units can fit more bends.", low=1, high=2000, search=(2, 64)
    )
    epochs: int = parameter(
        100,
        "Epochs",
        "The number of passes through the training rows.",
        low=1,
        high=100_000,
        search=(20, 1000),
    )
    rate: float = parameter(
        0.02,
        "Learning rate",
        "How far each row moves the weights. It is held below one over the hidden units.",
        low=0.0001,
        high=1,
        search=(0.001, 0.1),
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
        settings = (
            f"with one hidden layer of {counted(self.hidden, 'sigmoid unit')} and a linear output, "
            f"trained for {counted(self.epochs, 'epoch')} at learning rate "
            f"{min(self.rate, self._highest_rate):.3g} (a tenth of that in the last fifth) and "
            f"momentum {self.momentum:g}"
        )
        return Account(settings, COMPRESSED, AS_MEAN)

    @property
    def _highest_rate(self) -> float:
        """Above this, a step of the linear output can overshoot, and the weights can diverge."""
        return 1 / (self.hidden + 1)

    def memory(self, size: Size) -> float:
        return (
            8.0 * size.cells + size.rows * (24 * size.inputs + 120) + 24 * size.inputs * self.hidden
        )

    def batch_size(self, size: Size) -> int:
        return networks_at_once(size.rows, size.inputs, self.hidden, 1)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self.fit_several([samples], [seed], progress)[0]

    def fit_several(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        inputs, units, trainings = [], [], []
        for table, seed in zip(tables, seeds, strict=True):
            fitted, rows = standard_inputs(table, MOST_LABELS, progress)
            damping = min(np.sqrt(_USUAL_INPUTS / rows.shape[1]), 1.0)
            standard, own_units = in_standard_units(table)
            inputs.append(fitted._replace(spreads=fitted.spreads / np.array([[1], [damping]])))
            units.append(own_units)
            trainings.append(self._training_set(standard, rows * damping, seed))
        settling = self.epochs // _SETTLING_SHARE
        weights = train(trainings, self.epochs - settling, self.momentum, progress)
        slower = [
            one._replace(start=start, rates=_SETTLING_RATE * one.rates)
            for one, start in zip(trainings, weights, strict=True)
        ]
        networks = zip(inputs, train(slower, settling, self.momentum, progress), units, strict=True)
        return [NumberNetwork(fitted, trained, *own) for fitted, trained, own in networks]

    def _training_set(self, samples: Samples, rows: Floats, seed: int) -> TrainingSet:
        random = np.random.default_rng(seed)
        start = Weights(
            random.uniform(-0.3, 0.3, (rows.shape[1] + 1, self.hidden)).astype(np.float32),
            random.uniform(-0.3, 0.3, (self.hidden + 1, 1)).astype(np.float32),
        )
        order = random.permutation(len(rows))
        rates = samples.weights * min(self.rate, self._highest_rate / samples.weights.max())
        return TrainingSet(start, rows.astype("f4")[order], samples.observed[order], rates[order])
