"""Scores of predictions on test rows. Rows count by their weights; an undefined score is NaN."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Outputs, Records
from workbench.engine.storage.registry import stored

LEAST_PROBABILITY = 1e-6  # or one confident miss would make the log loss infinite


@stored("predictions", renamed={"classes": "observed"}, former={"bounds": None})
@dataclass(frozen=True, eq=False)
class Predictions:
    observed: Records
    """Each entry's true class, or its value of a continuous target."""
    weights: Floats
    predicted: Records
    probabilities: Outputs
    """(entries, classes), so a continuous target has no columns here.

    All are NaN in a pruning run that an earlier release stored.
    """
    bounds: Floats | None = None
    """(entries, 2): the 90% prediction intervals for a continuous target, where there are any."""

    @property
    def task(self) -> Task:
        return Task.CLASSIFICATION if self.probabilities.shape[1] else Task.REGRESSION

    @property
    def classes(self) -> Ints:
        assert self.task is Task.CLASSIFICATION
        return self.observed

    @property
    def residuals(self) -> Floats:
        """The observed values less the predicted ones."""
        assert self.task is Task.REGRESSION
        return np.asarray(self.observed - self.predicted)

    @property
    def covered(self) -> Bools:
        """Whether each observed value lies within its prediction interval."""
        assert self.bounds is not None
        return (self.bounds[:, 0] <= self.observed) & (self.observed <= self.bounds[:, 1])

    def take(self, entries: Ints | Bools | slice) -> "Predictions":
        return Predictions(
            self.observed[entries],
            self.weights[entries],
            self.predicted[entries],
            self.probabilities[entries],
            None if self.bounds is None else self.bounds[entries],
        )

    @property
    def hits(self) -> Bools:
        return np.asarray(self.predicted == self.classes)

    @property
    def has_probabilities(self) -> bool:
        return self.task is Task.CLASSIFICATION and not np.isnan(self.probabilities[:1]).any()

    @property
    def confusion(self) -> Floats:
        """The confusion matrix of weights, as (true class, predicted class)."""
        return confusion(self.classes, self.predicted, self.weights, self.probabilities.shape[1])


def joined(parts: Iterable[Predictions]) -> Predictions:
    """Concatenate several predictions, in this order."""
    fields = [(p.observed, p.weights, p.predicted, p.probabilities, p.bounds) for p in parts]
    return Predictions(
        *(np.concatenate(column) for column in zip(*fields, strict=True) if column[0] is not None)
    )


def of_numbers(
    observed: Floats, weights: Floats, predicted: Floats, bounds: Floats | None = None
) -> Predictions:
    return Predictions(observed, weights, predicted, np.empty((len(observed), 0), "f4"), bounds)


def confusion(classes: Ints, predicted: Ints, weights: Floats, class_count: int) -> Floats:
    """Return the confusion matrix of weights, as (true class, predicted class)."""
    cells = np.bincount(classes * class_count + predicted, weights, class_count**2)
    return cells.astype(np.float64).reshape(class_count, class_count)


class ByClass(NamedTuple):
    precision: Floats
    recall: Floats
    f1: Floats
    rows: Floats


def by_class(table: Floats) -> ByClass:
    """Return each class's precision, recall, F1 and weight, from a confusion matrix."""
    return from_totals(table.diagonal(), table.sum(axis=0), table.sum(axis=1))


def from_totals(right: Floats, predicted: Floats, true: Floats) -> ByClass:
    """As `by_class`, from each class's weight of true positives, predicted rows and true rows."""
    with np.errstate(invalid="ignore"):
        return ByClass(right / predicted, right / true, 2 * right / (true + predicted), true)


def ratio(above: float, below: float) -> float:
    """The first number over the second, or NaN if the second is not above 0."""
    return float(above / below) if below > 0 else math.nan


def _accuracy(predictions: Predictions) -> float:
    return ratio(predictions.weights[predictions.hits].sum(), predictions.weights.sum())


def _mean_over_classes(name: str) -> Callable[[Predictions], float]:
    def score(predictions: Predictions) -> float:
        scores = by_class(predictions.confusion)
        return ratio(
            getattr(scores, name)[scores.rows > 0].sum(), int(np.count_nonzero(scores.rows))
        )

    return score


def _agreement(predictions: Predictions) -> tuple[float, Floats, Floats]:
    """The share right beyond chance, and the classes' true and predicted shares."""
    table = predictions.confusion / (predictions.weights.sum() or 1)
    true, predicted = table.sum(axis=1), table.sum(axis=0)
    return table.trace() - true @ predicted, true, predicted


def _kappa(predictions: Predictions) -> float:
    beyond, true, predicted = _agreement(predictions)
    return ratio(beyond, float(1 - true @ predicted))


def _weighted_kappa(power: int) -> Callable[[Predictions], float]:
    """Cohen's (1968) kappa, in which a mistake counts by this power of its distance in classes."""

    def score(predictions: Predictions) -> float:
        table = predictions.confusion
        places = np.arange(len(table))
        distances = np.abs(places[:, None] - places) ** power
        by_chance = table.sum(axis=1) @ distances @ table.sum(axis=0)
        return 1 - ratio((distances * table).sum() * table.sum(), by_chance)

    return score


def _mcc(predictions: Predictions) -> float:
    beyond, true, predicted = _agreement(predictions)
    spread = (1 - true @ true) * (1 - predicted @ predicted)
    return beyond / math.sqrt(spread) if spread > 1e-14 else 0.0  # 0 for a constant, by custom


def ranked_counts(predictions: Predictions, label: int) -> tuple[Floats, Floats, Floats]:
    """Return a class's distinct probabilities, highest first, with two cumulative weights.

    The weights are those of the true and the false positives, with each probability as the
    threshold.
    """
    scores = predictions.probabilities[:, label]
    if np.isnan(scores[:1]).any():
        return np.zeros(1), np.zeros(1), np.zeros(1)
    order = np.argsort(-scores)
    scores, weights = scores[order], predictions.weights[order]
    last = np.flatnonzero(np.diff(scores, append=-1))
    own = predictions.classes[order] == label
    true, false = np.cumsum(weights * own)[last], np.cumsum(weights * ~own)[last]
    return scores[last].astype(np.float64), true, false


def class_auc(predictions: Predictions, label: int) -> float:
    _, true, false = ranked_counts(predictions, label)
    return ratio(float(np.trapezoid(np.r_[0, true], np.r_[0, false])), true[-1] * false[-1])


def _auc(predictions: Predictions) -> float:
    labels = np.unique(predictions.classes).tolist()
    return ratio(sum(class_auc(predictions, label) for label in labels), len(labels))


def _log_loss(predictions: Predictions) -> float:
    own = predictions.probabilities[np.arange(len(predictions.classes)), predictions.classes]
    losses = -np.log(np.maximum(own, LEAST_PROBABILITY, dtype=np.float64))
    return ratio((losses * predictions.weights).sum(), predictions.weights.sum())


def _brier(predictions: Predictions) -> float:
    errors = predictions.probabilities.astype(np.float64)
    errors[np.arange(len(errors)), predictions.classes] -= 1
    squares = np.einsum("ij,ij->i", errors, errors)
    return ratio((squares * predictions.weights).sum() / 2, predictions.weights.sum())


def _mean(predictions: Predictions, values: Floats) -> float:
    return ratio(float(values @ predictions.weights), predictions.weights.sum())


def _rmse(predictions: Predictions) -> float:
    return math.sqrt(_mean(predictions, predictions.residuals**2))


def _mae(predictions: Predictions) -> float:
    return _mean(predictions, np.abs(predictions.residuals))


def _r2(predictions: Predictions) -> float:
    # Equal values must have a variance of exactly 0, which their rounded mean would not give.
    shifted = predictions.observed - predictions.observed[:1]
    variance = _mean(predictions, (shifted - _mean(predictions, shifted)) ** 2)
    return 1 - ratio(_mean(predictions, predictions.residuals**2), variance)


@dataclass(frozen=True)
class Metric:
    title: str
    meaning: str
    of: Callable[[Predictions], float]
    low: float = 0.0
    high: float = 1.0
    sign: int = 1
    """1 if higher is better, -1 if lower is."""
    percent: bool = False
    of_labels: bool = True
    """False if it scores probabilities or values, so that no threshold changes it."""
    needs_order: bool = False
    """Whether it means something only for classes that have an order."""
    task: Task = Task.CLASSIFICATION
    in_units: bool = False
    """Whether it is in the target's own units, and so may be of any size."""

    def merit(self, predictions: Predictions) -> float:
        """Score the predictions, on the scale of `worth`."""
        return self.worth(self.of(predictions))

    def worth(self, score: float) -> float:
        """Put a score on a scale where greater is always better, and undefined is worst."""
        return -math.inf if math.isnan(score) else self.sign * score

    @property
    def is_smooth_loss(self) -> bool:
        """Whether it is a loss, or 1 less a loss, that does not count mistakes as a share does."""
        return self.task is Task.REGRESSION or (self.sign < 0 and not self.of_labels)

    def format_of(self, score: float) -> str:
        """The format in which to write this score."""
        if self.in_units:
            return amount_format(score)
        return "z.1%" if self.percent else "z.3f"

    @property
    def noun(self) -> str:
        """The metric's name as it is written within a sentence."""
        is_name = self.title.isupper() or self.of is _brier
        return self.title if is_name else self.title[0].lower() + self.title[1:]

    def text(self, score: float) -> str:
        if math.isnan(score):
            return "undefined"
        return format(score, self.format_of(score))


METRICS = {
    "accuracy": Metric(
        "Accuracy", "The share of rows that are predicted correctly.", _accuracy, percent=True
    ),
    "balanced-accuracy": Metric(
        "Balanced accuracy",
        "The share of each class that is predicted correctly, averaged over the classes. A rare "
        "class counts as much as a common one.",
        _mean_over_classes("recall"),
        percent=True,
    ),
    "kappa": Metric(
        "Kappa",
        "Cohen's kappa: the accuracy beyond chance, where 0 is guessing and 1 is perfect.",
        _kappa,
        -1,
    ),
    "linear-kappa": Metric(
        "Linear weighted kappa",
        "Kappa for ordered classes: a mistake by two classes counts twice as much as one by one.",
        _weighted_kappa(1),
        -1,
        needs_order=True,
    ),
    "quadratic-kappa": Metric(
        "Quadratic weighted kappa",
        "Kappa for ordered classes: a mistake by two classes counts four times as much as one by "
        "one.",
        _weighted_kappa(2),
        -1,
        needs_order=True,
    ),
    "mcc": Metric(
        "MCC", "The Matthews correlation between the predicted and the true class.", _mcc, -1
    ),
    "f1": Metric(
        "Mean F1",
        "The harmonic mean of precision and recall, averaged over the classes.",
        _mean_over_classes("f1"),
    ),
    "auc": Metric(
        "AUC",
        "The area under the ROC curve: how often a row of a class gets a higher probability of "
        "that class than a row of another class does. Guessing gives 0.5. With more than two "
        "classes it is the mean over them.",
        _auc,
        of_labels=False,
    ),
    "log-loss": Metric(
        "Log loss",
        "The mean negative logarithm of the true class's probability. Lower is better.",
        _log_loss,
        high=math.inf,
        sign=-1,
        of_labels=False,
    ),
    "brier": Metric(
        "Brier score",
        "The mean squared error of the probabilities, from 0 to 1. Lower is better. With more than "
        "two classes it is half the sum over them.",
        _brier,
        sign=-1,
        of_labels=False,
    ),
    "rmse": Metric(
        "RMSE",
        "The root mean squared error, in the target's own units. Large errors count most. Lower is "
        "better.",
        _rmse,
        high=math.inf,
        sign=-1,
        of_labels=False,
        task=Task.REGRESSION,
        in_units=True,
    ),
    "mae": Metric(
        "MAE",
        "The mean absolute error, in the target's own units. Lower is better.",
        _mae,
        high=math.inf,
        sign=-1,
        of_labels=False,
        task=Task.REGRESSION,
        in_units=True,
    ),
    "r2": Metric(
        "R²",
        "The share of the target's variance that the predictions explain. Guessing the mean gives "
        "0, perfect predictions give 1, and worse ones than the mean fall below 0.",
        _r2,
        low=-math.inf,
        of_labels=False,
        task=Task.REGRESSION,
    ),
}
USUAL_METRIC = {Task.CLASSIFICATION: "accuracy", Task.REGRESSION: "rmse"}


def metrics_for(target: Column) -> dict[str, Metric]:
    """Return the metrics that suit a target. With two labels, weights leave kappa as it is."""
    ordered = target.has_order and len(target.labels) > 2
    return {
        key: metric
        for key, metric in METRICS.items()
        if metric.task is target.task and (ordered or not metric.needs_order)
    }
