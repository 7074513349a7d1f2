"""What stacking gains over many sets, and whether diversity explains it (Lanes et al. 2017)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import MEASURES_FOR, Measure
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.regression import formulas
from workbench.engine.runtime.arrays import Floats
from workbench.engine.stacking.settings import PROTOCOLS, StackSettings
from workbench.engine.study.result import StackFigures, StudyResult, StudyRow

LEAST_SETS = 10
"""For a regression: one for each fold, and more than the numbers that it can fit."""
MODELS = {"linear": "Linear regression", "m5": "M5 model tree"}
_FITS = {"linear": formulas.fit_linear, "m5": formulas.fit_m5}
# Disagreement is a multiple of KW, and of two such inputs a regression keeps the first.
_OTHER_INPUTS = ("kw", "dis", "q", "rho", "k", "e")
_INPUTS: dict[Task, dict[str, tuple[str, ...]]] = {
    Task.CLASSIFICATION: {fault: (fault, *_OTHER_INPUTS) for fault in ("both_correct", "df")},
    Task.REGRESSION: {"": ("error_correlation", "ambiguity_share")},
}
"""The inputs of the regressions, by what stands for double fault: the column that the paper prints
as such, or the true one. A continuous target has no double fault."""
_SCORES = ("member_score", "stack_score")
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class GainLine:
    row: StudyRow
    values: dict[str, float]
    """By the keys of the measures, and `member_score`, `stack_score` and `gain`. A continuous
    target has the stack's `r2` too.

    A set that is not comparable has no gain, which keeps it out of every statistic of the gain.
    """
    member: str
    meta: str
    better: frozenset[str]
    """The measures by which this set's members are more diverse than the mean set's."""


@dataclass(frozen=True, eq=False)
class GainTable:
    """The paper's Table 2."""

    protocol: str
    lines: tuple[GainLine, ...]
    """The greatest gain first."""
    mean: dict[str, float]
    """Of the comparable sets' values that are defined. Scores in a target's units have no mean."""
    seed: int = 1
    """For the folds of the regressions."""
    task: Task = Task.CLASSIFICATION

    @property
    def measures(self) -> dict[str, Measure]:
        return measures_across_sets(self.task)

    def column(self, key: str) -> Floats:
        return np.array([line.values[key] for line in self.lines])


def measures_across_sets(task: Task) -> dict[str, Measure]:
    """Return the measures of diversity that are free of the target's units."""
    return {key: one for key, one in MEASURES_FOR[task].items() if not one.in_squared_units}


def _finished(result: StudyResult) -> dict[StudyRow, StackFigures]:
    return {row: row.figures for row in result.rows if isinstance(row.figures, StackFigures)}


def lone_learner(result: StudyResult) -> Learner | None:
    """Return the learner of a study that has only one, and so no gain and no diversity."""
    settings = result.study.settings
    return settings.members[0] if isinstance(settings, StackSettings) and settings.alone else None


def protocols_of(result: StudyResult) -> tuple[str, ...]:
    """Return the protocol that was asked for, and then the other if the finished sets have it."""
    settings, finished = result.study.settings, _finished(result).values()
    assert isinstance(settings, StackSettings)
    others = [key for key in PROTOCOLS if finished and all(key in f.stacked for f in finished)]
    return tuple(dict.fromkeys((settings.protocol, *others)))


def gain_table(result: StudyResult, protocol: str = "") -> GainTable:
    """Tabulate the finished sets, by default under the protocol that was asked for."""
    protocol, finished = protocol or protocols_of(result)[0], _finished(result)
    measures, settings = measures_across_sets(result.task), result.study.settings
    extra = ("r2",) if result.task is Task.REGRESSION else ()
    values = {
        row: {key: figures.diversity[key] for key in measures}
        | {"member_score": figures.member_score, "stack_score": figures.stacked[protocol].score}
        | {"gain": _gain(row, figures, protocol)}
        | ({} if (r2 := figures.stacked[protocol].r2) is None else {"r2": r2})
        for row, figures in finished.items()
    }
    compared = [line for row, line in values.items() if row.comparable]
    keys = (*measures, *_SCORES, "gain", *extra)
    mean = {key: _mean([line[key] for line in compared]) for key in keys}
    if METRICS[settings.metric].in_units:
        mean |= dict.fromkeys(_SCORES, math.nan)

    def line(row: StudyRow, figures: StackFigures) -> GainLine:
        better = frozenset(
            key
            for key, measure in measures.items()
            if (values[row][key] - mean[key]) * (1 if measure.rises_with_diversity else -1)
            > _ROUNDING
        )
        return GainLine(row, values[row], figures.member, figures.stacked[protocol].meta, better)

    lines = [line(row, figures) for row, figures in finished.items()]
    lines.sort(key=lambda one: np.nan_to_num(-one.values["gain"], nan=math.inf))
    return GainTable(protocol, tuple(lines), mean, settings.seed, result.task)


def _gain(row: StudyRow, figures: StackFigures, protocol: str) -> float:
    return figures.stacked[protocol].gain if row.comparable else math.nan


def _mean(values: list[float]) -> float:
    defined = [value for value in values if not math.isnan(value)]
    return sum(defined) / len(defined) if defined else math.nan


class Optimism(NamedTuple):
    sets: int
    nested: float
    """The mean gain."""
    paper: float
    flattered: int
    """On how many sets the paper's protocol shows the greater gain."""


def optimism(result: StudyResult) -> Optimism | None:
    """Compare the gains under the two protocols, or return None if no set has both."""
    if len(protocols_of(result)) < 2:
        return None
    pairs = [
        (_gain(row, figures, "nested"), _gain(row, figures, "paper"))
        for row, figures in _finished(result).items()
    ]
    gains = np.array(pairs)
    nested, paper = gains[~np.isnan(gains).any(axis=1)].T
    if not len(nested):
        return None
    flattered = int((paper > nested + _ROUNDING).sum())
    return Optimism(len(nested), float(nested.mean()), float(paper.mean()), flattered)


class Correlation(NamedTuple):
    r: float
    """Pearson's. NaN with fewer than three sets, or where either side does not vary."""
    p: float
    """Two-sided."""
    sets: int


def correlations(table: GainTable) -> dict[str, Correlation]:
    """Correlate the gain with each measure, on the sets where both are defined."""
    from scipy.special import betainc

    found, gains = {}, table.column("gain")
    for key in table.measures:
        known = ~np.isnan(gains + table.column(key))
        sets = int(known.sum())
        r = formulas.correlation(gains[known], table.column(key)[known]) if sets > 2 else math.nan
        found[key] = Correlation(r, float(betainc(sets / 2 - 1, 0.5, 1 - r * r)), sets)
    return found


@dataclass(frozen=True)
class Regression:
    """A line of the paper's Table 3, with its equation."""

    model: str
    """A key of `MODELS`."""
    fault: str
    """The measure that stands for double fault. Empty for a continuous target."""
    least_gain: float | None
    """In %: only the sets with a gain or loss above it count. None is for all sets."""
    sets: int
    equations: tuple[str, ...] = ()
    """One for each leaf. G is a fraction."""
    correlation: float = math.nan
    """Cross-validated, like the RRSE."""
    rrse: float = math.nan
    problem: str = ""
    """Why nothing could be fitted, if so."""


def regressions(table: GainTable, least_gain: float) -> tuple[Regression, ...]:
    """Fit every regression of the paper's Table 3. `least_gain` is in percent."""
    return tuple(
        regress(table, model, fault, least)
        for least in (None, least_gain)
        for fault in _INPUTS[table.task]
        for model in MODELS
    )


def regress(table: GainTable, model: str, fault: str, least_gain: float | None) -> Regression:
    """Fit and cross-validate one regression of the gain on the measures of diversity."""
    keys, gains = _INPUTS[table.task][fault], table.column("gain")
    inputs = np.column_stack([table.column(key) for key in keys])
    counted = np.abs(gains) > (-math.inf if least_gain is None else least_gain / 100 + _ROUNDING)
    used = counted & ~np.isnan(inputs).any(axis=1)
    inputs, gains, sets = inputs[used], gains[used], int(used.sum())
    if sets < LEAST_SETS:
        which = "" if least_gain is None else f" with a gain or loss above {least_gain:g}%"
        problem = f"Too few sets{which}: a regression needs {LEAST_SETS}, and has {sets}."
        if undefined := int(counted.sum()) - sets:
            problem += f" A measure of diversity is undefined on {undefined} more."
        return Regression(model, fault, least_gain, sets, problem=problem)
    symbols, fit = [table.measures[key].symbol for key in keys], _FITS[model]
    equations = formulas.equations(fit(inputs, gains), "G", symbols)
    quality = formulas.cross_validate(fit, inputs, gains, table.seed)
    return Regression(model, fault, least_gain, sets, equations, *quality)
