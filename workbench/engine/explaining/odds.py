"""The coefficients of a plain logistic regression on the columns' own units, and their errors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from workbench.engine.data.problem import as_partition
from workbench.engine.data.samples import Samples, ScaledColumn, class_shares
from workbench.engine.data.size import MOST_LABELS
from workbench.engine.data.table import DAY, Kind
from workbench.engine.data.typical import typical_values
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.uncertainty import SIGNIFICANT, Estimate
from workbench.engine.explaining.likelihood import FEW_GROUPS, Logit, covariance, maximise
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.runtime.progress import Progress

MOST_COEFFICIENTS = 600
WIDEST_RATIO = 10_000
"""An interval that reaches beyond this, or below its inverse, says only that little is known."""
YEAR = 365.25 * DAY
_LEAST_GROUPS = 5  # of many; the sandwich of a term that rests on fewer is far too small


class Fault(Enum):
    """Why a coefficient is not given."""

    CONSTANT = auto()
    COLLINEAR = auto()
    SEPARATED = auto()
    FEW_GROUPS = auto()
    UNSURE = auto()


class Term(NamedTuple):
    """A numeric column, or one label of a column against its reference label."""

    column: int
    label: int | None = None
    reference: int | None = None
    step: float = 1.0
    """The increase of a number that its odds ratio is for, in the column's own units."""


@dataclass(frozen=True, eq=False)
class Odds:
    """Arrays are (classes, 1 + terms), with the intercept first. They are NaN at a fault."""

    terms: tuple[Term, ...]
    reference: int
    classes: tuple[int, ...]
    """Each is set against the reference class."""
    coefficients: Floats
    """The change in log-odds for a term's `step`."""
    errors: Floats
    faults: dict[tuple[int, int], Fault]
    """By position in the arrays."""
    separating: tuple[int, ...]
    """The columns that each separate the classes without the help of another."""
    clusters: int
    """The groups or weighted rows behind robust errors. 0 if the errors are the model's own."""

    @property
    def has_ratios(self) -> bool:
        return not np.isnan(self.coefficients[:, 1:]).all()

    def ratio(self, place: tuple[int, int]) -> Estimate:
        """An odds ratio, with its 95% Wald interval."""
        middle, margin = self.coefficients[place], _critical(self.clusters) * self.errors[place]
        return Estimate(math.exp(middle), math.exp(middle - margin), math.exp(middle + margin))

    def p_value(self, place: tuple[int, int]) -> float:
        from scipy.special import stdtr

        distance = abs(self.coefficients[place] / self.errors[place])
        return float(2 * stdtr(_freedom(self.clusters), -distance))

    def columns_with(self, fault: Fault) -> list[int]:
        places = (place for (_, place), found in self.faults.items() if found is fault and place)
        return sorted({self.terms[place - 1].column for place in places})


def estimate_odds(
    samples: Samples, columns: Sequence[ScaledColumn], reference: int | None, progress: Progress
) -> Odds:
    """Fit the regression against a reference class, by default the commonest.

    Missing values are replaced as the learner replaces them. Weights are sampling weights, so only
    their proportions count. A table that is too wide for any odds ratio is refused.
    """
    shares = class_shares(samples)
    reference = int(shares.argmax()) if reference is None else reference
    others = [label for label in np.flatnonzero(shares).tolist() if label != reference]
    codes = np.zeros(samples.class_count, np.int64)
    codes[others] = 1 + np.arange(len(others))
    classes, weights = codes[samples.classes], samples.with_mean_weight_one().weights
    values = np.where(np.isnan(samples.values), typical_values(samples), samples.values)
    terms = tuple(_terms(values, samples.label_counts, classes, columns))
    _need_room(terms, len(classes), len(others), columns)
    design, per_class = _design(values, terms, columns)
    contrasts = np.kron(np.eye(len(others)), per_class)

    logit = Logit(design, classes, weights, np.ones((len(classes), len(others) + 1), bool))
    found = maximise(logit, progress)
    clusters = _clusters(samples)
    count = 0 if clusters is None else int(clusters.max()) + 1
    variances = ((contrasts @ covariance(found, clusters, progress)) * contrasts).sum(axis=1)
    shape = len(others), len(terms) + 1
    coefficients = (contrasts @ found.coefficients).reshape(shape)
    errors = np.sqrt(np.maximum(variances, 0)).reshape(shape)

    def moved_by(directions: Floats) -> Bools:
        moves, lengths = (np.linalg.norm(x, axis=1) for x in (contrasts @ directions, contrasts))
        return np.asarray(moves > 1e-4 * lengths).reshape(shape)

    reach = np.abs(coefficients) + _critical(count) * errors
    checks = {
        Fault.CONSTANT: ~design.any(axis=0),
        Fault.COLLINEAR: moved_by(logit.axes(progress)[1]),
        Fault.SEPARATED: moved_by(found.undecided),
        Fault.FEW_GROUPS: _rests_on_few(values, terms, clusters),
        Fault.UNSURE: ~((reach < math.log(WIDEST_RATIO)) & (errors > 0))
        & (np.arange(shape[1]) > 0),
    }
    faults: dict[tuple[int, int], Fault] = {}
    for fault, holds in checks.items():
        for row, place in np.argwhere(np.broadcast_to(holds, shape)).tolist():
            faults.setdefault((row, place), fault)
            coefficients[row, place] = errors[row, place] = math.nan
    separating = {
        terms[place - 1].column
        for (row, place), fault in faults.items()
        if fault is Fault.SEPARATED and place and _separates(design[:, place], classes, row + 1)
    }
    alone = tuple(sorted(separating))
    return Odds(terms, reference, tuple(others), coefficients, errors, faults, alone, count)


def _terms(
    values: Floats, label_counts: Ints, classes: Ints, columns: Sequence[ScaledColumn]
) -> Iterator[Term]:
    for column, (cells, labels) in enumerate(zip(values.T, label_counts, strict=True)):
        if not labels:
            yield Term(column, step=_step(cells, columns[column]))
        elif labels <= MOST_LABELS:  # as for the learner
            present, sizes = np.unique(cells.astype(np.int64), return_counts=True)
            # A reference that lacks a class would leave every other label with no odds ratio.
            sound = len(np.unique(classes[cells == present[0]])) > classes.max()
            reference = int(present[0 if sound else sizes.argmax()])
            others = [label for label in present.tolist() if label != reference]
            yield from (Term(column, label, reference) for label in others or [reference])


def _step(cells: Floats, scaled: ScaledColumn) -> float:
    """One unit, or a power of ten where the ratio for one unit would round to 1, or be huge."""
    unit = YEAR if scaled.column.kind is Kind.DATE else 1.0
    own = (scaled.offset + scaled.scale * cells) / unit
    if not (span := float(np.ptp(own))):
        return unit
    spread = span * float((own / span).std())  # scaled first, so that no square overflows
    if span > 0.999 and spread < 50:
        return unit
    return float(unit * 10.0 ** math.floor(math.log10(2 * spread)))


def _need_room(
    terms: Sequence[Term], rows: int, equations: int, columns: Sequence[ScaledColumn]
) -> None:
    sizes, count = np.bincount([term.column for term in terms]), (len(terms) + 1) * equations
    names = [columns[at].column.name for at in np.argsort(-sizes, kind="stable") if sizes[at]]
    needs = f"The columns {listed(names)} need"
    advice = "Keep only a few columns, chosen from what was known before you saw these rows."
    if len(terms) + 1 >= rows:
        raise UserError(
            f"{needs} {len(terms) + 1:,} coefficients, and there are only {counted(rows, 'row')}. "
            f"Any classes could be fitted perfectly, so there are no odds ratios. {advice}"
        )
    if count > MOST_COEFFICIENTS:
        raise UserError(
            f"{needs} {count:,} coefficients for these classes, and odds ratios are worked out for "
            f"up to {MOST_COEFFICIENTS}. {advice}"
        )
    need = Need(0, 8.0 * rows * (2 * count + 3 * len(terms)))
    jobs_that_fit(need, 1, "Working out the odds ratios", "Use fewer rows or columns.")


def _design(
    values: Floats, terms: Sequence[Term], columns: Sequence[ScaledColumn]
) -> tuple[Floats, Floats]:
    """A standardised design, and the matrix that takes its coefficients to the terms' own."""
    design, contrasts = np.zeros((len(values), len(terms) + 1)), np.eye(len(terms) + 1)
    design[:, 0] = 1
    for place, term in enumerate(terms, 1):
        cells, (_, offset, scale) = values[:, term.column], columns[term.column]
        own = (offset + scale * cells) / term.step if term.label is None else cells == term.label
        if np.ptp(own := own.astype(np.float64)) > 1e-12 * np.abs(own).max():
            mean, spread = own.mean(), own.std()
            design[:, place] = (own - mean) / spread
            contrasts[0, place], contrasts[place, place] = -mean / spread, 1 / spread
    return design, contrasts


def _clusters(samples: Samples) -> Ints | None:
    """Sampling weights need robust errors too, with each row as a cluster of its own."""
    if samples.groups is not None:
        return as_partition(samples.groups)
    return np.arange(len(samples.weights)) if np.ptp(samples.weights) else None


def _rests_on_few(values: Floats, terms: Sequence[Term], clusters: Ints | None) -> Bools:
    if clusters is None:
        return np.zeros(len(terms) + 1, bool)

    def support(term: Term) -> int:
        cells = values[:, term.column]
        sides = [cells == term.label, cells == term.reference]
        if term.label is None:
            sides = [cells > cells.min(), cells < cells.max()]
        return min(len(np.unique(clusters[side])) for side in sides)

    count = clusters.max() + 1
    return np.array([count, *map(support, terms)]) < (2 if count < FEW_GROUPS else _LEAST_GROUPS)


def _separates(cells: Floats, classes: Ints, label: int) -> bool:
    own, reference = cells[classes == label], cells[classes == 0]
    return bool(own.max() <= reference.min() or own.min() >= reference.max())


def _freedom(clusters: int) -> float:
    return clusters - 1 if clusters else math.inf


def _critical(clusters: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(min(_freedom(clusters), 1e12), 1 - SIGNIFICANT / 2))
