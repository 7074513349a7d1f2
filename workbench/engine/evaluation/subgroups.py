"""The test rows, cut into subgroups by the cells of any column."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.engine.data.identifiers import is_identifier, is_repeating_id, is_whole
from workbench.engine.data.matching import look_for_columns
from workbench.engine.data.privacy import is_private
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.reliability import calibration_line
from workbench.engine.evaluation.result import UNSCORED, RunResult
from workbench.engine.evaluation.uncertainty import Estimate, coverage, estimate
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

LEAST_ROWS = 10
"""A smaller subgroup is counted, but not scored."""
LEAST_EVENTS = 10
"""With fewer rows on either side, a subgroup has no calibration line, and its scores are rough."""
MOST_SUBGROUPS = 20
_MOST_CODES = 10
MISSING = "(missing)"
_METRICS = {
    Task.CLASSIFICATION: ("auc", "brier", "accuracy"),
    Task.REGRESSION: ("rmse", "mae", "r2"),
}


@dataclass(frozen=True)
class Subgroup:
    name: str
    """One that a report may print."""
    cell: str
    """What the column says, if the name withholds it."""
    rows: int
    events: int | None
    """The rows of the positive class, if there are two classes."""
    one_class: bool
    one_group: bool
    """Whether all its rows are of one group, and so had to be taken as independent."""
    scores: dict[str, Estimate]
    """By the keys of metrics and rates, `slope`, `intercept` and `coverage`. Empty if too small."""

    @property
    def few_events(self) -> bool:
        return self.events is not None and min(self.events, self.rows - self.events) < LEAST_EVENTS


class Breakdown(NamedTuple):
    subgroups: list[Subgroup]
    banded: bool
    """Whether numbers or dates were cut at their quartiles."""


def subgroup_columns(result: RunResult) -> list[str]:
    """Return the names of the test rows' columns, apart from the target."""
    source = result.plan.source
    [target] = look_for_columns(source, [result.plan.problem.target.name])
    return [column.name for column in source.columns if column is not target]


def subgroup_column(tested: Table, name: str, target: str) -> Column:
    """Return the column of that name in the table of the test rows, or refuse."""
    [column], [classes] = (look_for_columns(tested, [one]) for one in (name, target))
    if column is None:
        raise UserError(f"'{tested.name}' has no column '{name}' to make subgroups by.")
    if column is classes:
        raise UserError(
            f"'{name}' is the target, so it cannot make subgroups. Name another column."
        )
    return column


def subgroup_metrics(result: RunResult) -> list[str]:
    """Return the keys of the metrics that each subgroup gets, with the run's own first."""
    own = next(key for key, metric in result.metrics.items() if metric is result.metric)
    return list(dict.fromkeys((own, *_METRICS[result.task])))[:3]


def by_subgroup(
    result: RunResult, predictions: Predictions, name: str, progress: Progress
) -> Breakdown:
    plan = result.plan
    column = subgroup_column(plan.source, name, plan.problem.target.name)
    private = _may_name_subjects(column, result.table)
    tested = column.take(plan.problem.table_rows[plan.tested_rows])
    banded = not private and _is_measured(tested, result.table)
    places, names = _bands(tested) if banded else _distinct(tested, private)
    of_row = np.full(len(plan.problem.table_rows), -1)
    of_row[plan.tested_rows] = places
    subgroups = []
    for place, (shown, cell) in enumerate(names):
        progress.check()
        if (members := of_row == place).any():
            own = predictions.take(members[plan.rows])
            subgroups.append(_scored(result, plan.among(members), own, shown, cell))
    return Breakdown(subgroups, banded)


def _scored(
    result: RunResult, plan: Plan, predictions: Predictions, name: str, cell: str
) -> Subgroup:
    rows, pair, groups = plan.tested_rows, result.two_classes, plan.problem.groups
    one_group = groups is not None and np.ptp(groups[rows]) == 0
    if one_group:
        plan = replace(plan, problem=replace(plan.problem, groups=None))
    if one_group or np.ptp(plan.blocks) == 0:  # No block can be left out, so it needs its own.
        plan = plan.by_units
    events = int((plan.problem.samples.classes[rows] == pair[0]).sum()) if pair else None
    one_class = result.task is Task.CLASSIFICATION and len(plan.class_sizes) < 2
    subgroup = Subgroup(name, cell, len(rows), events, one_class, bool(one_group), {})
    if len(rows) < LEAST_ROWS:
        return subgroup
    scores = {}
    for key in subgroup_metrics(result):
        metric = result.metrics[key]
        # With one class, agreement is 0 or undefined, and a loss has seen none of its large terms.
        senseless = one_class and (metric.low < 0 or not metric.of_labels)
        scores[key] = UNSCORED if senseless else estimate(plan, metric, predictions)
    if predictions.bounds is not None:
        scores["coverage"] = coverage(plan, predictions)
    if pair:
        scores |= detection_rates(plan, predictions, pair[0])
    if pair and not subgroup.few_events:
        scores |= calibration_line(plan, predictions, pair[0])._asdict()
    return replace(subgroup, scores=scores)


def _may_name_subjects(column: Column, training: Table) -> bool:
    """A test file's columns have no roles, and a column of ids may have been given any role."""
    [like] = look_for_columns(training, [column.name])
    return any(
        is_private(one) or is_identifier(one) or is_repeating_id(one)
        for one in {column, like or column}
    )


def _is_measured(column: Column, training: Table) -> bool:
    """Whether its cells are amounts or dates, and not a few codes."""
    [like] = look_for_columns(training, [column.name])
    if column.labels or (like and like.role is Role.GROUP):
        return False
    distinct = np.unique(column.values[~column.is_missing])
    return len(distinct) > (_MOST_CODES if is_whole(distinct) else 4)


def _bands(column: Column) -> tuple[Ints, list[tuple[str, str]]]:
    """Each row's quarter. A value that equals a cut is in the band below, as in binning."""
    cuts = np.unique(np.nanquantile(column.values, (0.25, 0.5, 0.75), method="lower"))
    if column.kind is Kind.NUMERIC:
        cuts = _rounded(cuts, column.values)
    spelled = Column("", column.kind, cuts)
    texts = [spelled.text(at) for at in range(len(cuts))]
    between = (f"over {low}, up to {high}" for low, high in pairwise(texts))
    names = [f"up to {texts[0]}", *between, f"over {texts[-1]}", MISSING]
    places = np.where(column.is_missing, len(cuts) + 1, np.searchsorted(cuts, column.values))
    return places, [(name, "") for name in names]


def _rounded(cuts: Floats, values: Floats) -> Floats:
    """To about a hundredth of their spread, which is easier to read and hardly moves a row."""
    spread = np.ptp(cuts) or np.nanmax(values) - np.nanmin(values)
    decimals = max(1 - int(np.floor(np.log10(spread))), 0)
    return np.unique([round(cut, decimals) for cut in cuts.tolist()])


def _distinct(column: Column, private: bool) -> tuple[Ints, list[tuple[str, str]]]:
    """A subgroup for each value. Of too many, the largest are kept and the others are pooled."""
    known = np.flatnonzero(~column.is_missing)
    _, firsts, inverse, sizes = np.unique(column.values[known], True, True, True)
    kept = np.arange(len(sizes))
    if private or len(sizes) > MOST_SUBGROUPS:
        kept = np.argsort(-sizes, kind="stable")[:MOST_SUBGROUPS]
    cells = [column.text(row) for row in known[firsts[kept]].tolist()]
    names = [(f"Subgroup {n}", c) if private else (c, "") for n, c in enumerate(cells, 1)]
    names += [(f"The other {len(sizes) - len(kept):,}", ""), (MISSING, "")]
    of_value = np.full(len(sizes), len(kept))
    of_value[kept] = np.arange(len(kept))
    places = np.full(len(column.values), len(kept) + 1)
    places[known] = of_value[inverse]
    return places, names
