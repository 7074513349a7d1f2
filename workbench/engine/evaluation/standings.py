"""Scores of a finished run of any kind, all from its held-out predictions."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.matching import find_columns
from workbench.engine.data.table import Role
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.uncertainty import Estimate, estimate, score_of_test
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Standing:
    """An entrant with its scores."""

    kind: str
    key: str
    title: str
    predictions: Predictions
    scores: dict[str, float]
    """By the keys of `METRICS`."""
    estimate: Estimate
    """Of the run's own metric."""


def leaderboard(result: RunResult, progress: Progress) -> list[Standing]:
    """Return every entrant with its scores on the same rows, best first."""
    plan, entrants, standings = result.plan, result.entrants, []
    for position, (kind, key, title, predictions, _) in enumerate(entrants):
        progress.report(position / len(entrants), "Scoring")
        scores = {name: score_of_test(plan, one, predictions) for name, one in METRICS.items()}
        interval = estimate(plan, result.metric, predictions)
        standings.append(Standing(kind, key, title, predictions, scores, interval))
    return sorted(standings, key=lambda standing: -result.metric.worth(standing.estimate.mean))


def by_group(result: RunResult) -> list[tuple[str, int, float]]:
    """Return each tested group's name, rows and accuracy, worst first. Without groups, none."""
    problem = result.plan.problem
    if problem.groups is None or not result.table.with_role(Role.GROUP):
        return []
    [column] = find_columns(result.plan.source, result.table.with_role(Role.GROUP))
    _, firsts, places = np.unique(problem.groups[result.plan.rows], True, True)
    main, rows = result.main.predictions, result.plan.table_rows
    right = np.bincount(places, main.weights * main.hits) / np.bincount(places, main.weights)
    sizes = np.bincount(places[np.unique(result.plan.rows, return_index=True)[1]])
    order = np.argsort(right, kind="stable")
    return [(column.text(int(rows[firsts[i]])), int(sizes[i]), float(right[i])) for i in order]
