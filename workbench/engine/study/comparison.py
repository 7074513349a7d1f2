"""Pruning methods compared over many sets, as Demšar (2006) advises."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.study.definition import PruneOptions
from workbench.engine.study.result import PruneFigures, StudyResult, StudyRow
from workbench.engine.study.sizing import ABLATIONS, compared_methods

LEVEL = 0.05
ERROR_TITLES = {Task.CLASSIFICATION: "Test error", Task.REGRESSION: "Relative RMSE"}
"""What the errors of these tables are."""
_DIGITS = 9  # equal errors can differ in their last bits, by the order in which they were summed
LEAST_RELATIVE = 0.001
"""A smaller relative error counts as this in a geometric mean, which one perfect fit would ruin."""


def lowest(values: Floats) -> Bools:
    """Mark the lowest values along the last axis, with all that tie for it."""
    rounded = values.round(_DIGITS)
    return np.asarray(rounded == rounded.min(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class MethodTable:
    """Each array is (sets, methods), and holds means over the repeats."""

    rows: tuple[StudyRow, ...]
    methods: tuple[str, ...]
    errors: Floats
    """Free of units: an RMSE is relative to the `spread` of its set's target."""
    sizes: Floats
    consulted: Floats
    task: Task = Task.CLASSIFICATION

    @property
    def mean_errors(self) -> Floats:
        """Of each method, over the sets that are compared."""
        return mean_error(self.compared.errors, self.task)

    @property
    def winners(self) -> Bools:
        return lowest(self.errors)

    @property
    def compared(self) -> "MethodTable":
        """Only the sets that enter means, ranks and tests."""
        kept = [place for place, row in enumerate(self.rows) if row.comparable]
        errors, sizes, consulted = self.errors[kept], self.sizes[kept], self.consulted[kept]
        rows = tuple(self.rows[place] for place in kept)
        return MethodTable(rows, self.methods, errors, sizes, consulted, self.task)


def over_sets(values: Floats) -> Floats:
    """Return the means along the first axis, which are NaN if there are no sets."""
    return np.asarray(values.sum(axis=0) / (len(values) or math.nan))


def mean_error(errors: Floats, task: Task) -> Floats:
    """Average the errors along the first axis. Relative RMSEs are ratios, so geometrically."""
    if task is Task.CLASSIFICATION:
        return over_sets(errors)
    return np.asarray(np.exp(over_sets(np.log(np.maximum(errors, LEAST_RELATIVE)))))


def method_table(result: StudyResult, methods: Sequence[str] = ()) -> MethodTable:
    """Tabulate the finished sets. By default, the ablation's own methods are left out."""
    names = tuple(methods or compared_methods(result.study))
    scores = {
        row: [row.figures.methods[name] for name in names]
        for row in result.rows
        if isinstance(row.figures, PruneFigures)
    }
    values = [
        [(s.test_error.mean / row.spread, s.size, s.consulted) for s in line]
        for row, line in scores.items()
    ]
    errors, sizes, consulted = np.reshape(values, (len(scores), len(names), 3)).transpose(2, 0, 1)
    return MethodTable(tuple(scores), names, errors, sizes, consulted, result.task)


def ablation(result: StudyResult) -> dict[str, MethodTable]:
    """Return a table for each dynamic selector that was tested at every one of the `STAGES`."""
    options, compared = result.study.options, set(compared_methods(result.study))
    return {
        selector: method_table(result, methods)
        for selector, methods in ABLATIONS.items()
        if (isinstance(options, PruneOptions) and options.ablation) or compared >= set(methods)
    }


class Duel(NamedTuple):
    wins: int
    ties: int
    losses: int
    p: float
    """Of the two-sided sign test."""


def duel(ours: Floats, theirs: Floats) -> Duel:
    """Compare two methods' errors by the sign test. The lower error wins.

    Ties are split between the sides, and an odd one is dropped.
    """
    from scipy.special import bdtr

    signs = np.sign(theirs.round(_DIGITS) - ours.round(_DIGITS))
    wins, ties, losses = (int((signs == sign).sum()) for sign in (1, 0, -1))
    tail = bdtr(min(wins, losses) + ties // 2, wins + losses + ties // 2 * 2, 0.5)
    return Duel(wins, ties, losses, min(2 * float(tail), 1.0))


def duels(table: MethodTable, reference: str = "mbpep") -> dict[str, Duel]:
    """Compare `reference` with each other method, by the sign test."""
    errors = dict(zip(table.methods, table.compared.errors.T, strict=True))
    return {name: duel(errors[reference], errors[name]) for name in errors if name != reference}


@dataclass(frozen=True, eq=False)
class Ranking:
    mean_ranks: dict[str, float]
    """Best first. Rank 1 is the lowest error."""
    statistic: float
    """Friedman's chi-squared, corrected for ties."""
    p: float
    critical_difference: float
    """Nemenyi's: mean ranks that are further apart differ at `LEVEL`."""
    groups: tuple[tuple[str, ...], ...]
    """The longest runs of methods that cannot be told apart: the bars of the diagram."""


def ranking(table: MethodTable) -> Ranking | None:
    """Rank the methods by Friedman's test, or return None with fewer than two sets or methods."""
    from scipy.special import chdtrc

    errors = table.compared.errors.round(_DIGITS)
    sets, count = errors.shape
    if sets < 2 or count < 2:
        return None
    ranks = (count + 1 + np.sign(errors[:, :, None] - errors[:, None, :]).sum(axis=2)) / 2
    centred = ranks - (count + 1) / 2
    between, within = (centred.sum(axis=0) ** 2).sum(), (centred**2).sum()
    statistic = float((count - 1) * between / within) if within else 0.0
    p = float(chdtrc(count - 1, statistic))
    critical = _range_quantile(count) * math.sqrt(count * (count + 1) / (12 * sets))
    means = zip(table.methods, ranks.mean(axis=0).tolist(), strict=True)
    mean_ranks = dict(sorted(means, key=lambda pair: pair[1]))
    # Pairs are compared only once Friedman's test has found that the methods differ at all.
    groups = _groups(mean_ranks, critical if p < LEVEL else math.inf)
    return Ranking(mean_ranks, statistic, p, critical, groups)


def _range_quantile(count: int) -> float:
    """What the range of so many standard normal numbers exceeds with probability `LEVEL`.

    scipy.stats has it too, but takes about a second to import.
    """
    from scipy.special import ndtr

    least, spans = np.linspace(-8, 8, 161), np.linspace(2.5, 7, 451)
    density = np.exp(-(least**2) / 2) / math.sqrt(2 * math.pi) * (least[1] - least[0])
    within = count * (ndtr(least + spans[:, None]) - ndtr(least)) ** (count - 1) @ density
    return float(np.interp(1 - LEVEL, within, spans))


def _groups(mean_ranks: dict[str, float], critical: float) -> tuple[tuple[str, ...], ...]:
    names, ranks = tuple(mean_ranks), np.array([*mean_ranks.values()])
    groups, reached = [], 0
    for first, end in enumerate(np.searchsorted(ranks, ranks + critical).tolist()):
        if end > max(reached, first + 1):
            groups.append(names[first:end])
        reached = end
    return tuple(groups)


@dataclass(frozen=True, eq=False)
class NoiseTable:
    """Each array is (sets, levels, methods), and holds means over the repeats."""

    rows: tuple[StudyRow, ...]
    variances: tuple[float, ...]
    methods: tuple[str, ...]
    errors: Floats
    """Free of units, as those of a `MethodTable` are."""
    sizes: Floats
    task: Task = Task.CLASSIFICATION

    @property
    def winners(self) -> Bools:
        return lowest(self.errors)


def noise_table(result: StudyResult) -> NoiseTable | None:
    """Tabulate the comparable sets that have every noise level, or return None if no set has.

    The others are left out, so that the levels' means can be compared.
    """
    options = result.study.options
    variances = options.variances if isinstance(options, PruneOptions) else ()
    whole = (row for row in result.rows if row.noise and len(row.noise) == len(variances))
    rows = tuple(row for row in whole if row.comparable)
    if not rows:
        return None
    names = tuple(compared_methods(result.study))
    values = [
        [[(at.errors[n] / row.spread, at.sizes[n]) for n in names] for at in row.noise]
        for row in rows
    ]
    errors, sizes = np.moveaxis(np.array(values), -1, 0)
    return NoiseTable(rows, variances, names, errors, sizes, result.task)
