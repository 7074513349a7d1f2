"""What a stacking run gives, on the way and at the end."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.table import Table
from workbench.engine.evaluation.calibration import Calibration
from workbench.engine.evaluation.diversity import Diversity
from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Singles
from workbench.engine.stacking.settings import StackSettings


@dataclass(frozen=True, eq=False)
class Score:
    learner: Learner
    predictions: Predictions

    @property
    def accuracy(self) -> float:
        return METRICS["accuracy"].of(self.predictions)


@dataclass(frozen=True, eq=False)
class MemberResults:
    """The members on the splits that all of them have finished. A run's partial result."""

    scores: tuple[Score, ...]
    diversity: Diversity
    folds_done: int
    folds: int


@dataclass(frozen=True, eq=False)
class MemberRun:
    """All that level 1 needs of one member, so that it is never fitted twice."""

    learner: Learner
    outer: Singles
    """(entries, classes)"""
    inner: tuple[Singles, ...]
    """For each split, (training rows, classes), by fits that saw neither the row nor the test.
    Empty under the paper's protocol."""
    calibrations: tuple[Calibration, ...]
    """For each split."""
    layers: tuple[tuple[float, ...], ...] = ()
    """Of a learner that grows in layers: for each split, their accuracy on its training rows."""


@dataclass(frozen=True)
class Choice:
    """What one split's training rows decided."""

    meta: Learner
    member: Learner
    """The member that would have been used alone."""
    threshold: float | None


@dataclass(frozen=True)
class Findings:
    over_member: Difference
    """The stack against the member that each split's training rows would have picked."""
    over_guessing: Difference
    verdict: str


@dataclass(frozen=True, eq=False)
class StackResult:
    table: Table
    settings: StackSettings
    plan: Plan
    stored: tuple[MemberRun, ...]
    """Every member fitted so far, those since left out too."""
    members: MemberResults
    metas: tuple[Score, ...]
    choices: tuple[Choice, ...]
    stack: Predictions
    picked_member: Predictions
    guessing: Predictions
    """Always the commonest class."""
    two_classes: tuple[int, int] | None
    """(positive, negative), if there are just two."""
    findings: Findings
    hindsight: bool
    """Whether members, level 1 or threshold were changed after a look at the test results."""
    notes: tuple[str, ...]
    seconds: float

    @property
    def verdict(self) -> str:
        return self.findings.verdict

    @property
    def metric(self) -> Metric:
        return METRICS[self.settings.metric]

    @property
    def accuracy(self) -> float:
        return METRICS["accuracy"].of(self.stack)

    @property
    def meta(self) -> Learner:
        """The level-1 learner that the stack used most often."""
        return Counter(choice.meta for choice in self.choices).most_common(1)[0][0]

    @property
    def threshold(self) -> float | None:
        """The middle one of the splits' thresholds, if any were set."""
        chosen = [choice.threshold for choice in self.choices if choice.threshold is not None]
        return float(np.median(chosen)) if chosen else None

    @property
    def best_member(self) -> Score:
        """In hindsight: on these same test rows."""
        return max(self.members.scores, key=lambda score: self.metric.merit(score.predictions))

    @property
    def gain(self) -> float:
        """G of Lanes et al.: the stack's score relative to the best member's. Above 0 is better."""
        best = self.metric.of(self.best_member.predictions)
        change = self.metric.sign * (self.metric.of(self.stack) - best)
        return change / best if best > 0 else math.nan

    @property
    def runs(self) -> list[MemberRun]:
        """Those of `stored` that are in the stack."""
        by_learner = {run.learner: run for run in self.stored}
        return [by_learner[score.learner] for score in self.members.scores]
