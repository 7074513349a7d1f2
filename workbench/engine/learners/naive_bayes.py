"""Naive Bayes (John and Langley 1995): counts for labels, and a normal curve for numbers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import Account
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.linear import softmax
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_LEAST_LIKELIHOOD = 1e-75  # so that one wild value cannot rule out every class
_DEFAULT_PRECISION = 0.01  # for a column with a single value


@stored("naive-bayes")
class NaiveBayesModel(NamedTuple):
    log_priors: Floats
    label_starts: Ints
    """(columns + 1,): where each column's labels are in `log_shares`. Numeric ones have none."""
    log_shares: Floats
    """(all labels, classes)"""
    precisions: Floats
    """(columns,): the mean step between neighbouring values."""
    means: Floats
    """(columns, classes), in steps, so that no scale overflows."""
    deviations: Floats

    def outputs(self, values: Floats) -> Floats:
        scores = np.empty((len(values), len(self.log_priors)))
        _score(self, values, scores)
        return softmax(scores)

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.label_starts, "i8", None)
        need(np.array_equal(self.label_starts, np.append(0, labels.cumsum())))
        shaped(self.log_priors, "f8", classes)
        shaped(self.log_shares, "f8", labels.sum(), classes)
        shaped(self.precisions, "f8", len(labels))
        for array in (self.means, self.deviations):
            shaped(array, "f8", len(labels), classes)


@dataclass(frozen=True)
class NaiveBayes(Learner):
    name = "nb"
    title = "Naive Bayes"
    short_title = "NB"
    summary = "Applies Bayes' rule, assuming that the columns are independent within a class."
    noun = "naive Bayes"
    citation = "John and Langley 1995"
    needs_calibration = True

    smoothing: float = parameter(
        1.0,
        "Smoothing",
        "Added to every count, so that a label not seen in a class does not rule it out.",
        low=0.001,
        high=1000,
        search=(0.01, 10.0),
    )

    @property
    def account(self) -> Account:
        settings = f"with normal densities for numbers and {self.smoothing:g} added to each count"
        return Account(settings, missing="was left out of the likelihood")

    def memory(self, size: Size) -> float:
        return 8.0 * (
            3 * size.rows + size.classes * (int(size.label_counts.sum()) + 3 * size.columns)
        )

    def fit(self, samples: Samples, seed: int, progress: Progress) -> NaiveBayesModel:
        progress.check()
        columns, classes = len(samples.label_counts), samples.class_count
        priors = np.bincount(samples.classes, samples.weights, classes) + self.smoothing
        numeric = samples.label_counts == 0
        precisions = np.ones(columns)
        for some in column_blocks(np.flatnonzero(numeric), len(samples.classes)):
            ordered = np.ascontiguousarray(samples.values.T[some])
            ordered.sort(axis=1)
            precisions[some] = _precisions(ordered)
            progress.check()
        starts = np.concatenate(([0], np.cumsum(samples.label_counts)))
        model = NaiveBayesModel(
            np.log(priors / priors.sum()),
            starts,
            np.full((starts[-1], classes), float(self.smoothing)),
            precisions,
            np.zeros((columns, classes)),
            np.zeros((columns, classes)),
        )
        sizes = np.zeros((columns, classes))
        _count(model, samples.values, samples.classes, samples.weights, sizes)
        return model


@kernel
def _precisions(ordered: Floats) -> Floats:
    precisions = np.empty(len(ordered))
    for column in range(len(ordered)):
        values, steps, greatest = ordered[column], 0, 0.0
        for row in range(1, len(values)):
            if values[row] > values[row - 1]:  # never at the missing values, which sort last
                steps, greatest = steps + 1, values[row]
        precisions[column] = (greatest - values[0]) / steps if steps else _DEFAULT_PRECISION
        # Codes such as -1 and 1 all lie half-way between steps, and would round into each other.
        half_way = steps > 0
        for value in values:
            half_way = half_way and (np.isnan(value) or value / precisions[column] % 1 == 0.5)
        precisions[column] /= 1 + half_way
    return precisions


@kernel
def _count(
    model: NaiveBayesModel, values: Floats, classes: Ints, weights: Floats, sizes: Floats
) -> None:
    _, starts, shares, precisions, means, deviations = model
    for row in range(len(values)):
        label, weight = classes[row], weights[row]
        for column in range(values.shape[1]):
            value = values[row, column]
            if np.isnan(value):
                continue
            if starts[column + 1] > starts[column]:
                shares[starts[column] + int(value), label] += weight
                continue
            # Welford's update, which keeps its accuracy for values far from zero.
            steps = np.rint(value / precisions[column])
            sizes[column, label] += weight
            offset = steps - means[column, label]
            means[column, label] += offset * (weight / sizes[column, label])
            deviations[column, label] += weight * offset * (steps - means[column, label])
    for column in range(values.shape[1]):
        for label in range(sizes.shape[1]):
            size = sizes[column, label]
            variance = deviations[column, label] / size if size else 0.0
            deviations[column, label] = np.sqrt(max(variance, 1 / 36))
            total = 0.0
            for position in range(starts[column], starts[column + 1]):
                total += shares[position, label]
            for position in range(starts[column], starts[column + 1]):
                shares[position, label] = np.log(shares[position, label] / total)


@inner
def _normal_below(deviations: float) -> float:
    return 0.5 * math.erfc(-deviations / math.sqrt(2))


@kernel
def _score(model: NaiveBayesModel, values: Floats, scores: Floats) -> None:
    log_priors, starts, log_shares, precisions, means, deviations = model
    for row in range(len(values)):
        for label in range(len(log_priors)):
            score, product = log_priors[label], 1.0
            for column in range(values.shape[1]):
                value = values[row, column]
                if np.isnan(value):
                    continue
                if starts[column + 1] > starts[column]:
                    score += log_shares[starts[column] + int(value), label]
                    continue
                offset = np.rint(value / precisions[column]) - means[column, label]
                likelihood = _normal_below((offset + 0.5) / deviations[column, label])
                likelihood -= _normal_below((offset - 0.5) / deviations[column, label])
                product *= likelihood if likelihood > _LEAST_LIKELIHOOD else _LEAST_LIKELIHOOD
                if product < 1e-200:  # a logarithm only now and then, before it can underflow
                    score, product = score + np.log(product), 1.0
            scores[row, label] = score + np.log(product)
