"""Scores of a finished run of any kind, all from its held-out predictions."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.matching import find_columns
from workbench.engine.data.privacy import is_private
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.uncertainty import Estimate, estimate
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Standing:
    """An entrant with its scores."""

    kind: str
    key: str
    title: str
    predictions: Predictions
    scores: dict[str, float]
    """By the keys of the run's `metrics`."""
    estimate: Estimate
    """Of the run's own metric."""
    estimates: dict[str, Estimate]
    """Of every metric, for a continuous target. Classes have too many, and so get none."""


def leaderboard(result: RunResult, progress: Progress) -> list[Standing]:
    """Return every entrant with its scores on the same rows, best first."""
    plan, entrants, standings = result.plan, result.entrants, []
    for position, (kind, key, title, predictions, _) in enumerate(entrants):
        progress.report(position / len(entrants), "Scoring")
        scores = {name: result.score_of(predictions, one) for name, one in result.metrics.items()}
        every = estimates(result, predictions) if result.task is Task.REGRESSION else {}
        own = every.get(result.settings.metric_key) or estimate(plan, result.metric, predictions)
        standings.append(Standing(kind, key, title, predictions, scores, own, every))
    return sorted(standings, key=lambda standing: -result.metric.worth(standing.estimate.mean))


def estimates(result: RunResult, predictions: Predictions) -> dict[str, Estimate]:
    """Return each of the run's metrics with its interval."""
    return {key: estimate(result.plan, one, predictions) for key, one in result.metrics.items()}


def names_groups(result: RunResult) -> bool:
    """Whether the groups are few and large, and have names that may be shown."""
    columns = result.table.with_role(Role.GROUP)
    return bool(columns) and result.table.groups is None and not is_private(columns[0])


def by_group(result: RunResult) -> list[tuple[str, int, float]]:
    """Return each tested group's name, rows and accuracy or RMSE, worst first.

    Without groups there are none. Groups that may be subjects get their rank in place of a name.
    """
    plan, main = result.plan, result.main.predictions
    if plan.problem.groups is None:
        return []
    _, firsts, places = np.unique(plan.problem.groups[plan.rows], True, True)
    is_error = result.task is Task.REGRESSION
    terms = main.residuals**2 if is_error else main.hits
    means = np.bincount(places, main.weights * terms) / np.bincount(places, main.weights)
    scores = np.sqrt(means) if is_error else means
    sizes = np.bincount(places[np.unique(plan.rows, return_index=True)[1]])
    order = np.argsort(-scores if is_error else scores, kind="stable")
    names = [f"group {rank + 1}" for rank in range(len(order))]
    if names_groups(result):
        [column] = find_columns(plan.source, result.table.with_role(Role.GROUP))
        names = [column.text(row) for row in plan.table_rows[firsts[order]].tolist()]
    return list(zip(names, sizes[order].tolist(), scores[order].tolist(), strict=True))
