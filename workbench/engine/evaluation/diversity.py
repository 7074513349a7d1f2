"""How differently an ensemble's members err (Kuncheva and Whitaker 2003; Lanes et al. 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import METRICS, Predictions, confusion, ratio
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.storage.registry import stored


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    symbol: str
    meaning: str
    rises_with_diversity: bool
    pairwise: bool
    low: float = 0.0
    high: float = 1.0
    in_squared_units: bool = False
    """Whether it is in the square of a continuous target's units, and so may be of any size."""

    def standardised(self, value: float) -> float:
        """Return the value on a scale from 0 to 1, as the paper's Q', rho', k' and KW' are."""
        return (value - self.low) / (self.high - self.low)


MEASURES = {
    measure.key: measure
    for measure in (
        Measure("dis", "Disagreement", "Dis", "Share of rows on which one of a pair is right "
                "and the other wrong.", True, True),
        Measure("df", "Double fault", "df", "Share of rows that both of a pair get wrong.",
                False, True),
        Measure("both_correct", "Both correct", "both", "Share of rows that both of a pair get "
                "right. Lanes et al. print this under the name df.", False, True),
        Measure("q", "Q statistic", "Q", "1 if a pair errs on the same rows, 0 if independently, "
                "-1 if never together.", False, True, low=-1),
        Measure("rho", "Correlation", "ρ", "The correlation between a pair's hits.",
                False, True, low=-1),
        Measure("kw", "Kohavi-Wolpert variance", "KW", "How much being right varies among the "
                "members, averaged over rows.", True, False, high=0.5),
        Measure("k", "Interrater agreement", "k", "How far the members are right and wrong "
                "together, beyond chance.", False, False, low=-1),
        Measure("e", "Entropy", "E", "1 if half of the members are right on every row, 0 if they "
                "always agree.", True, False),
    )
}  # fmt: skip
ERROR_MEASURES = {
    measure.key: measure
    for measure in (
        Measure("error_correlation", "Correlation of errors", "r", "The correlation between a "
                "pair's errors: 1 if they err alike, and 0 if independently.", False, True, low=-1),
        Measure("member_error", "Mean squared error of members", "Ē", "The members' mean squared "
                "errors, averaged.", False, False, high=math.inf, in_squared_units=True),
        Measure("ambiguity", "Ambiguity (squared spread)", "Ā", "The variance of the members' "
                "predictions around their average, averaged over rows.", True, False, high=math.inf,
                in_squared_units=True),
        Measure("average_error", "Squared error of the average", "E", "The mean squared error of "
                "the members' plain average. It is their own less the ambiguity.", False,
                False, high=math.inf, in_squared_units=True),
        Measure("ambiguity_share", "Share removed by averaging", "Ā/Ē", "The ambiguity as a share "
                "of the members' mean squared error.", True, False),
    )
}  # fmt: skip
"""For a continuous target. The middle three are Krogh and Vedelsby's (1995) decomposition."""
MEASURES_FOR = {Task.CLASSIFICATION: MEASURES, Task.REGRESSION: ERROR_MEASURES}


@stored("diversity")
@dataclass(frozen=True, eq=False)
class Diversity:
    """An undefined value is NaN, and is left out of the means."""

    values: dict[str, float]
    """For the whole ensemble, by the keys of its `measures`."""
    pairs: dict[str, Floats]
    """(members, members) for each pairwise measure; NaN on the diagonal."""
    counts: Floats | None
    """For classes, (2, 2, members, members): counts[a right, b right, a, b]."""

    @property
    def measures(self) -> dict[str, Measure]:
        return ERROR_MEASURES if self.counts is None else MEASURES

    def why_undefined(self, pair: tuple[int, int] | None = None) -> str:
        """Explain why a measure is NaN, for one pair or for the ensemble."""
        if len(next(iter(self.pairs.values()))) < 2 or (pair and pair[0] == pair[1]):
            return "Diversity needs two different members."
        if self.counts is None:
            return "A member has the same error on every row, so the formula divides by zero."
        who = "One of the two is" if pair else "The members are"
        return f"{who} right on every row, or wrong on every row, so the formula divides by zero."


def diversity_of(members: Sequence[Predictions]) -> Diversity:
    """Compute every measure that suits the members' task."""
    if members[0].task is Task.REGRESSION:
        return measure_errors(np.array([one.residuals for one in members]), members[0].weights)
    return measure_diversity(np.array([one.hits for one in members]), members[0].weights)


def measure_errors(errors: Floats, weights: Floats) -> Diversity:
    """Compute the `ERROR_MEASURES` from the members' errors, which are (members, rows)."""
    shares, average = weights / weights.sum(), errors.mean(axis=0)
    centred = errors - (errors @ shares)[:, None]
    covariances = (centred * shares) @ centred.T
    deviations = np.sqrt(covariances.diagonal())
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.clip(covariances / np.outer(deviations, deviations), -1, 1)
    np.fill_diagonal(correlations, np.nan)
    own, ambiguity = float((errors**2).mean(axis=0) @ shares), float(errors.var(axis=0) @ shares)
    values = {
        "error_correlation": _mean(correlations),
        "member_error": own,
        "ambiguity": ambiguity,
        "average_error": float(average**2 @ shares),
        "ambiguity_share": ratio(ambiguity, own),
    }
    return Diversity(values, {"error_correlation": correlations}, None)


def measure_diversity(hits: Bools, weights: Floats) -> Diversity:
    """Compute every measure from `hits`, which is (members, rows) and true where one is right."""
    members, total = len(hits), weights.sum()
    sides = np.stack([~hits, hits]).astype(np.float64)
    counts = np.einsum("xar,ybr->xyab", sides * weights, sides)
    (n00, n01), (n10, n11) = counts
    together, apart = n11 * n00, n01 * n10
    margins = (n11 + n10) * (n01 + n00) * (n11 + n01) * (n10 + n00)
    with np.errstate(invalid="ignore", divide="ignore"):
        pairs = {
            "dis": (n01 + n10) / total,
            "df": n00 / total,
            "both_correct": n11 / total,
            "q": (together - apart) / (together + apart),
            "rho": (together - apart) / np.sqrt(margins),
        }
    for table in pairs.values():
        np.fill_diagonal(table, np.nan)
    values = dict.fromkeys(MEASURES, math.nan) | {key: _mean(pairs[key]) for key in pairs}
    if members > 1:
        right = hits.sum(axis=0)
        accuracy = float(np.average(right, weights=weights)) / members
        values["kw"] = (members - 1) / (2 * members) * values["dis"]
        if hits.any() and not hits.all():
            values["k"] = 1 - members * values["kw"] / ((members - 1) * accuracy * (1 - accuracy))
        minority = np.minimum(right, members - right)
        values["e"] = float(np.average(minority, weights=weights)) / (members // 2)
    return Diversity(values, pairs, counts)


def _mean(table: Floats) -> float:
    defined = table[~np.isnan(table)]
    return float(defined.mean()) if len(defined) else math.nan


def kappa_errors(members: Sequence[Predictions]) -> tuple[Floats, Floats]:
    """Return Cohen's kappa and the mean error of each pair, both as (members, members)."""
    weights = members[0].weights / members[0].weights.sum()
    class_count = members[0].probabilities.shape[1]
    kappas = np.full((len(members), len(members)), np.nan)
    for a, b in combinations(range(len(members)), 2):
        table = confusion(members[a].predicted, members[b].predicted, weights, class_count)
        chance = table.sum(axis=0) @ table.sum(axis=1)
        kappas[a, b] = kappas[b, a] = (table.trace() - chance) / (1 - chance) if chance < 1 else 1
    errors = np.array([1 - METRICS["accuracy"].of(member) for member in members])
    return kappas, (errors[:, None] + errors) / 2
