"""What each kind of mistake costs, by class label, and the mean cost as a metric."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.table import number_text
from workbench.engine.data.wording import listed
from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions, ratio
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError

_MOST_COST = 1e9
COST = "cost"
"""The key of the mean cost among a run's scores."""
MEAN_COST = Metric(
    "Mean cost",
    "The total cost of the mistakes, divided by the number of rows. Lower is better.",
    lambda predictions: 1 - METRICS["accuracy"].of(predictions),
    sign=-1,
)
"""As it is when every mistake costs 1. `Costs.metric` gives it for other costs."""

_LABEL = r'\s*("(?:[^"]|"")*"|[^":,]+?)\s*'
_ENTRY = re.compile(rf"{_LABEL}(?::{_LABEL})?=\s*([^=:,]+)(?:,|$)")


@dataclass(frozen=True)
class Costs:
    """A right prediction costs nothing, and a mistake that is not listed costs 1."""

    entries: tuple[tuple[str, str | None, float], ...]
    """The true class, the predicted class (None for any other) and the cost."""

    @classmethod
    def parse(cls, text: str) -> "Costs":
        """Read `TRUE:PREDICTED=COST` or `TRUE=COST`, with commas between them."""
        entries: list[tuple[str, str | None, float]] = []
        at, text = 0, text.strip()
        while at < len(text) or not entries:
            if not (found := _ENTRY.match(text, at)):
                raise UserError(
                    f"Write costs as TRUE:PREDICTED=COST, such as sick:well=5, not '{text[at:]}'. "
                    "Put double quotes around a class that has a comma or a colon."
                )
            true, predicted = _unquoted(found[1]), found[2] and _unquoted(found[2])
            if true == predicted:
                raise UserError(f"Predicting '{true}' for '{true}' is no mistake, and has no cost.")
            entries.append((true, predicted, parse_cost(found[3])))
            at = found.end()
        return cls(tuple(entries))

    @classmethod
    def of_matrix(cls, labels: Sequence[str], matrix: Floats) -> "Costs":
        """The fewest entries that give this (true class, predicted class) matrix."""
        entries: list[tuple[str, str | None, float]] = []
        for true, row in zip(labels, matrix.tolist(), strict=True):
            mistakes = {one: cost for one, cost in zip(labels, row, strict=True) if one != true}
            if len(mistakes) > 1 and len(same := set(mistakes.values())) == 1:
                entries.append((true, None, same.pop()))
            else:
                entries += [(true, predicted, cost) for predicted, cost in mistakes.items()]
        return cls(tuple(entry for entry in entries if entry[2] != 1))

    @property
    def text(self) -> str:
        """What `parse` reads. It is empty if every mistake costs 1."""
        return ",".join(
            ":".join(_quoted(label) for label in labels if label is not None)
            + f"={number_text(cost)}"
            for *labels, cost in self.entries
        )

    @property
    def labels(self) -> set[str]:
        return {label for *labels, _ in self.entries for label in labels if label is not None}

    def words(self, classes: int) -> str:
        """The costs in words, for a table of so many classes."""
        clauses = list(self._clauses())
        listed_mistakes = sum(classes - 1 if entry[1] is None else 1 for entry in self.entries)
        if listed_mistakes < classes * (classes - 1):
            clauses.append("1 for any other mistake")
        return ", and ".join(filter(None, (", ".join(clauses[:-1]), clauses[-1])))

    def _clauses(self) -> Iterator[str]:
        for true, predicted, cost in self.entries:
            mistake = f"missing {listed([true])}"
            if predicted is not None:
                mistake = f"predicting {listed([predicted])} when the class is {listed([true])}"
            yield f"{number_text(cost)} for {mistake}"

    def matrix(self, labels: Sequence[str]) -> Floats:
        """The costs as (true class, predicted class). An entry for a pair beats one for a class."""
        if unknown := self.labels.difference(labels):
            raise UserError(
                f"The costs name '{min(unknown)}', which is not a class. "
                f"The classes are {listed(labels, 8)}."
            )
        matrix, places = np.ones((len(labels), len(labels))), {x: n for n, x in enumerate(labels)}
        for true, predicted, cost in sorted(self.entries, key=lambda entry: entry[1] is not None):
            matrix[places[true], slice(None) if predicted is None else places[predicted]] = cost
        np.fill_diagonal(matrix, 0)
        return matrix

    def metric(self, labels: Sequence[str]) -> Metric:
        matrix = self.matrix(labels)

        def mean_cost(predictions: Predictions) -> float:
            costs = matrix[predictions.classes, predictions.predicted]
            return ratio(float(costs @ predictions.weights), predictions.weights.sum())

        return replace(MEAN_COST, of=mean_cost, high=float(matrix.max()))


def refuse_free_guess(matrix: Floats, labels: Sequence[str]) -> None:
    """No model could beat a constant guess that costs nothing."""
    if (free := ~matrix.any(axis=0)).any():
        raise UserError(
            f"With these costs, always predicting {listed([labels[int(free.argmax())]])} would "
            "cost nothing. Give that mistake a cost above 0."
        )


def parse_cost(text: str) -> float:
    try:
        if 0 <= (cost := float(text)) <= _MOST_COST:
            return cost
    except ValueError:
        pass
    raise UserError(
        f"A cost must be a number from 0 to a billion, such as 2.5 or 1000, not '{text.strip()}'."
    )


def _quoted(label: str) -> str:
    plain = label and label == label.strip() and not re.search('[":,]', label)
    return label if plain else '"' + label.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if text.startswith('"') else text
