"""What every finished run has: a plan, and each method's predictions on the rows that it tests."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from workbench.engine.checks.advice import giving_role
from workbench.engine.data.findings import Finding
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed
from workbench.engine.evaluation.decision import predictions_of, weights_of_costs
from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions, metrics_for
from workbench.engine.evaluation.one_column import one_column_findings
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.rare import Detected, detected, rare_class
from workbench.engine.evaluation.threshold import Threshold
from workbench.engine.evaluation.uncertainty import (
    Difference,
    Estimate,
    compare,
    estimate,
    score_of_test,
)
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.storage.registry import stored

UNSCORED = Estimate(math.nan, math.nan, math.nan)
USUAL_GUESS = {Task.CLASSIFICATION: "the commonest class", Task.REGRESSION: "the mean"}
Identity = tuple[str, str]
"""An entrant's kind and key. They name it in a run and in that run's variants."""


class Entrant(NamedTuple):
    """A method that was tested, such as a member, the stack, a pruned pool or a baseline."""

    kind: str
    """stack, meta, member, vote, method (of pruning) or baseline"""
    key: str
    """Its name in JSON. No two entrants of one kind share it."""
    title: str
    predictions: Predictions
    label: str = ""
    """Its short name in exports of the predictions, which leave out an entrant that has none."""

    @property
    def identity(self) -> Identity:
        return self.kind, self.key


class Claim(NamedTuple):
    """The score to expect of the model that a run gives."""

    metric: Metric
    score: Estimate
    doubts: tuple[str, ...]
    """The labels that must stand beside it."""


@stored("run-result", former={"one_column": (), "balanced_scores": {}})
@dataclass(frozen=True, eq=False, kw_only=True)
class RunResult(ABC):
    kind: ClassVar[str]
    """The name of the command that makes it."""

    table: Table
    settings: EvaluationSettings
    plan: Plan
    notes: tuple[str, ...]
    seconds: float
    score: Estimate = UNSCORED
    """Of the main entrant. This and the comparisons are slow on a long table, and so are kept."""
    comparisons: dict[str, Difference] = field(default_factory=dict)
    """The main entrant against each of the `rivals`, and against `guessing`.

    With unbalanced classes there are also `guessing-balanced-accuracy` and `guessing-auc`.
    """
    balanced_scores: dict[str, Estimate] = field(default_factory=dict)
    """With unbalanced classes, the main entrant's `auc` and `balanced-accuracy`."""
    one_column: tuple[Finding, ...] = ()
    """The finding that one column alone does as well as the main entrant, if it does."""

    @property
    @abstractmethod
    def main(self) -> Entrant:
        """The entrant that the verdict is about."""

    @property
    @abstractmethod
    def rivals(self) -> dict[str, Entrant]:
        """The entrants that the verdict compares the main one with, the closest first."""

    @property
    @abstractmethod
    def entrants(self) -> tuple[Entrant, ...]:
        """All the methods that were tested, from the main one to the baseline."""

    @property
    @abstractmethod
    def sentences(self) -> tuple[str, ...]:
        """The verdict. Its first sentence is the headline."""

    def entrant(self, identity: Identity | None) -> Entrant:
        """Return the entrant with this identity, or the main one if there is none such."""
        return next((one for one in self.entrants if one.identity == identity), self.main)

    def has_entrant(self, identity: object) -> bool:
        return any(one.identity == identity for one in self.entrants)

    def repeats_main(self, entrant: Entrant) -> bool:
        """Whether an entrant is only the main one under another name, and need not be listed."""
        return False

    def doubts_of(self, entrant: Entrant) -> tuple[str, ...]:
        """The labels that must stand beside that entrant's scores."""
        return self.doubts if entrant.identity == self.main.identity else ()

    @property
    def doubts(self) -> tuple[str, ...]:
        """The labels that must stand beside the main entrant's scores, if they may flatter it."""
        return ()

    @property
    def claim(self) -> Claim:
        return Claim(self.metric, self.score, self.doubts)

    @property
    @abstractmethod
    def threshold_in_use(self) -> Threshold | None:
        """That of the model which the run gives. None unless there are two classes."""

    @property
    def layers(self) -> list[tuple[float, ...]]:
        """For each deep forest that the run grew, the accuracy of every layer that it tried."""
        return []

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What is known about the table. The serious ones stand wherever a score does."""
        # What missing values tell does not matter in columns that the run has left out.
        held = [
            finding
            for finding in self.table.findings
            if finding.kind != "missing" or not self._lacking.issuperset(finding.columns)
        ]
        return (*held, *self.plan.findings, *self.one_column)

    @property
    def used_table(self) -> Table:
        """The table, with the columns that a test file lacks marked as left out."""
        return giving_role(self._lacking, Role.LEFT_OUT)(self.table)

    @property
    def _lacking(self) -> set[str]:
        """The names of the predictors that the test file lacks."""
        return {name for finding in self.plan.findings for name in finding.columns}

    @property
    def task(self) -> Task:
        return self.plan.problem.target.task

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences)

    @cached_property
    def metric(self) -> Metric:
        return self.metrics[self.settings.metric_key]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """The metrics that suit this run, by key. Its own is always among them."""
        target, settings = self.plan.problem.target, self.settings
        return metrics_for(target) | {settings.metric_key: settings.metric_for(target.labels)}

    @property
    def fair_metric(self) -> Metric:
        """The chosen metric, but with balanced accuracy for accuracy if the run is balanced."""
        chosen = self.settings.metric_key
        return self.settings.accuracy if chosen == "accuracy" else self.metrics[chosen]

    @cached_property
    def two_classes(self) -> tuple[int, int] | None:
        return two_classes(self.plan, self.settings)

    @cached_property
    def detected(self) -> Detected | None:
        """What the main entrant finds of the rare class, if the classes are unbalanced."""
        label = rare_class(self.plan, self.two_classes) if self.balanced_scores else None
        return None if label is None else detected(self.plan, self.main.predictions, label)

    @property
    def judged_by_class(self) -> bool:
        """Whether a rare class calls for balanced accuracy. Costs say what it is worth instead."""
        return bool(self.balanced_scores) and not self.settings.mistake_costs

    @property
    def beats_guessing(self) -> bool:
        """Whether the predicted classes are clearly better than guesses, on fair terms."""
        key = "guessing-balanced-accuracy" if self.judged_by_class else "guessing"
        return self.comparisons[key].won

    @cached_property
    def baseline(self) -> Entrant:
        guess, title = _guess(self.plan, self.settings), f"Guessing {USUAL_GUESS[self.task]}"
        if self.settings.mistake_costs:
            label = self.plan.problem.target.labels[guess.predicted[0]]
            title = f"Guessing the cheapest class, {listed([label])}"
        return Entrant("baseline", "baseline", title, guess)

    def score_of(self, predictions: Predictions, metric: Metric | None = None) -> float:
        """Score some entrant's predictions as the verdict does, by default by the run's metric."""
        return score_of_test(self.plan, metric or self.metric, predictions)

    def against_guessing(self, metric: Metric, predictions: Predictions) -> Difference:
        return compare(self.plan, metric, predictions, self.baseline.predictions, guess=True)

    def ready_to_show(self) -> Self:
        """Work out now what the first look at it needs, which takes a while on a long table."""
        _ = self.entrants, self.rivals, self.sentences, self.detected, self.threshold_in_use
        return self

    def scored(self) -> Self:
        """Return this result with its score and its comparisons worked out."""
        plan, own = self.plan, self.main.predictions
        comparisons = {
            key: compare(plan, self.metric, own, rival.predictions)
            for key, rival in self.rivals.items()
        }
        comparisons["guessing"] = self.against_guessing(self.fair_metric, own)
        balanced = {}
        if rare_class(plan, self.two_classes) is not None:
            for key in ("auc", "balanced-accuracy"):
                balanced[key] = estimate(plan, METRICS[key], own)
                comparisons[f"guessing-{key}"] = self.against_guessing(METRICS[key], own)
        score = estimate(plan, self.metric, own)
        alone: tuple[Finding, ...] = ()
        if comparisons["guessing"].won:
            guess, by_cost = self.baseline.predictions, cost_weights(plan, self.settings)
            balance = self.settings.balance and by_cost is None
            alone = one_column_findings(plan, self.fair_metric, own, guess, balance, by_cost)
        return replace(
            self, score=score, comparisons=comparisons, balanced_scores=balanced, one_column=alone
        )


def two_classes(plan: Plan, settings: EvaluationSettings) -> tuple[int, int] | None:
    """Return the positive and the negative class, or None unless just two classes have rows."""
    sizes, labels = np.bincount(plan.problem.samples.classes), plan.problem.target.labels
    present = np.flatnonzero(sizes).tolist()
    if len(present) != 2 or not labels:
        if settings.positive:
            raise UserError(
                f"A positive class needs two classes, and there are {len(present)}. Leave that "
                "setting out, or merge labels."
            )
        return None
    first, second = present
    names = [labels[first], labels[second]]
    if settings.positive not in ("", *names):
        raise UserError(f"'{settings.positive}' is not a class. They are {listed(names)}.")
    first_is_it = (
        settings.positive == names[0] if settings.positive else sizes[first] < sizes[second]
    )
    return (first, second) if first_is_it else (second, first)


def cost_weights(
    plan: Plan, settings: EvaluationSettings, training: Ints | None = None
) -> Floats | None:
    """Return the decision weights of the run's costs, or None if it has none.

    `training` is the rows that the model learns from, by default those of any split.
    """
    if not (costs := settings.mistake_costs):
        return None
    samples = plan.problem.samples
    if training is None:
        training = plan.splits[0].training if len(plan.splits) == 1 else plan.rows
    matrix = costs.matrix(plan.problem.target.labels)
    return weights_of_costs(samples.without_values(training), matrix)


def _guess(plan: Plan, settings: EvaluationSettings) -> Predictions:
    """One guess for all splits. Each split's own would be too easy to beat: leaving rows out
    makes their class rarer, so with equal classes it is wrong every time."""
    samples, rows = plan.problem.samples, plan.rows
    trained = samples.without_values(plan.splits[0].training) if len(plan.splits) == 1 else samples
    outputs = samples.no_outputs(len(rows))
    outputs[:] = trained.mean_outputs
    return predictions_of(samples.without_values(rows), outputs, cost_weights(plan, settings))
