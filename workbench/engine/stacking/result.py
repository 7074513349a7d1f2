"""What a stacking run gives, on the way and at the end."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.decision import decision_weights
from workbench.engine.evaluation.diversity import Diversity
from workbench.engine.evaluation.metrics import METRICS, Predictions, joined
from workbench.engine.evaluation.plan import Plan, final_rows
from workbench.engine.evaluation.result import Entrant, RunResult, cost_weights
from workbench.engine.evaluation.threshold import Origin, Threshold, threshold_of_weights
from workbench.engine.evaluation.verdict import (
    interval_sentences,
    lead_sentence,
    opening,
    score_clause,
)
from workbench.engine.learners.calibration import Calibration
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Outputs
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

HINDSIGHT = "This variant was picked after a look at the test results, so it may be flattered."


@stored("score")
@dataclass(frozen=True, eq=False)
class Score:
    learner: Learner
    predictions: Predictions

    @property
    def accuracy(self) -> float:
        return METRICS["accuracy"].of(self.predictions)


@stored("member-results", former={"so_far": ()})
@dataclass(frozen=True, eq=False)
class MemberResults:
    """The members on the splits that all of them have finished. A run's partial result."""

    scores: tuple[Score, ...]
    diversity: Diversity
    folds_done: int
    folds: int
    so_far: tuple[float, ...] = ()
    """Each member's score on those splits, by the run's metric."""


@stored("member-run", former={"layers": (), "chosen": (), "seconds_a_row": 0.0})
@dataclass(frozen=True, eq=False)
class MemberRun:
    """All that level 1 needs of one member, so that it is never fitted twice."""

    learner: Learner
    outer: Outputs
    """(entries, outputs)"""
    inner: tuple[Outputs, ...]
    """For each split, (training rows, outputs), by fits that saw neither the row nor the test.
    Empty under the paper's protocol."""
    calibrations: tuple[Calibration, ...]
    """For each split."""
    layers: tuple[tuple[float, ...], ...] = ()
    """Of a learner that grows in layers: for each split, their accuracy on its training rows."""
    chosen: tuple[Learner, ...] = ()
    """Of a tuned learner: for each split, the learner with what its training rows chose."""
    seconds_a_row: float = 0.0
    """The time that it took to predict, or 0 if that is not known. No result depends on it."""


@stored("choice", former={"pruned": ()})
@dataclass(frozen=True)
class Choice:
    """What one split's training rows decided."""

    meta: Learner
    """With no level 1, the one learner stands here too."""
    member: Learner
    """The member that would have been used alone."""
    threshold: float | None
    pruned: tuple[Learner, ...] = ()
    """The members that level 1 does without."""


@stored("stack-result", former={"pruned": ()})
@dataclass(frozen=True, eq=False, kw_only=True)
class StackResult(RunResult):
    kind = "stack"

    settings: StackSettings
    stored: tuple[MemberRun, ...]
    """Every member fitted so far, those since left out too."""
    members: MemberResults
    metas: tuple[Score, ...]
    """Empty in a run of one learner, whose own predictions are then the `stack`."""
    choices: tuple[Choice, ...]
    stack: Predictions
    hindsight: bool = False
    """Whether members, level 1 or threshold were changed after a look at the test results."""
    pruned: tuple[Learner, ...] = ()
    """The members that the saved model does without. Each split has its own, in its choice."""

    @property
    def alone(self) -> Learner | None:
        """The one learner of a run that has no level 1."""
        return None if self.metas else self.members.scores[0].learner

    @property
    def main(self) -> Entrant:
        if learner := self.alone:
            return Entrant("member", learner.key, full_title(learner), self.stack, learner.label)
        return Entrant("stack", "stack", "The stack", self.stack)

    @cached_property
    def rivals(self) -> dict[str, Entrant]:
        """The one rival is the member that each split's training rows would have picked.

        A learner alone has only guessing to beat.
        """
        if self.alone:
            return {"guessing": self.baseline}
        alone = {score.learner: score.predictions for score in self.members.scores}
        picks = zip(self.choices, self.plan.entries, strict=True)
        picked = joined(alone[choice.member].take(entries) for choice, entries in picks)
        return {"member": Entrant("member", "picked", "Best in training", picked)}

    @cached_property
    def entrants(self) -> tuple[Entrant, ...]:
        def entrant(kind: str, score: Score) -> Entrant:
            learner = score.learner
            label = learner.label if kind == "member" else ""
            title = full_title(learner) if kind == "member" else f"Level 1: {full_title(learner)}"
            return Entrant(kind, learner.key, title, score.predictions, label)

        if self.alone:
            return self.main, self.baseline
        return (
            self.main,
            *(entrant("meta", score) for score in self.metas),
            *(entrant("member", score) for score in self.members.scores),
            self._vote(),
            self.baseline,
        )

    def repeats_main(self, entrant: Entrant) -> bool:
        return entrant.kind == "meta" and len(self.metas) == 1 and self.threshold is None

    def doubts_of(self, entrant: Entrant) -> tuple[str, ...]:
        if entrant.kind == "meta" and self.optimistic:
            return ("optimistic",)
        return super().doubts_of(entrant)

    @property
    def optimistic(self) -> bool:
        """Whether the paper's protocol has let test rows shape any part of the model."""
        settings = self.settings
        for_itself = settings.needs_held_out_rows(self.runs[0].learner)
        return settings.protocol == "paper" and (not self.alone or for_itself)

    @property
    def doubts(self) -> tuple[str, ...]:
        doubts = {"optimistic": self.optimistic, "in hindsight": self.hindsight}
        return tuple(label for label, holds in doubts.items() if holds)

    @property
    def sentences(self) -> tuple[str, ...]:
        guessed = self.metric.text(self._guessed)
        subject = f"The model ({self.alone.noun})" if self.alone else "The stack"
        sentences = opening(self, subject, score_clause(self), guessed)
        if self.fair_metric is not self.metric and not self.detected:
            own, guess = map(self.fair_metric.text, self.comparisons["guessing"].scores)
            sentences.append(f"That is judged by balanced accuracy: {own} against {guess}.")
        if not self.alone:
            sentences += self._against_best_member()
        sentences += interval_sentences(self, self.stack)
        if self.settings.limit and not self.alone:
            labels = ", ".join(run.learner.label for run in self.kept())
            choosers = "For the test, each fold's training rows chose their own."
            if len(self.choices) == 1:
                same = self.choices[0].pruned == self.pruned
                choosers = f"For the test, the training rows chose {'these' if same else 'others'}."
            sentences.append(
                f"Pruning keeps {len(self.kept()):,} of its {len(self.runs):,} members ({labels}). "
                + choosers
            )
        sentences += [found.text for found in self.one_column]
        if self.optimistic:
            sentences.append(
                "These figures are optimistic: the paper's way lets test rows shape them."
            )
        if self.hindsight:
            sentences.append(HINDSIGHT)
        return tuple(sentences)

    def scored(self) -> Self:
        result = super().scored()
        if not (result.beats_guessing or self.alone):  # Then the verdict asks if a member would do.
            metric = METRICS["balanced-accuracy"] if result.judged_by_class else self.fair_metric
            member = self.rivals["member"].predictions
            result.comparisons["member-guessing"] = self.against_guessing(metric, member)
        return result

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
    def threshold_by_hand(self) -> float | None:
        """The threshold that was set for all splits after the test, or None."""
        thresholds = {choice.threshold for choice in self.choices}
        # Where one choice serves every row, a tuned threshold and one set by hand look alike.
        return thresholds.pop() if self.hindsight and len(thresholds) == 1 else None

    @cached_property
    def threshold_in_use(self) -> Threshold | None:
        if not self.two_classes:
            return None
        problem, settings = self.plan.problem, self.settings
        if self.threshold is None:
            rows = final_rows(self.plan, settings)
            return self.threshold_of(split_decision_weights(self.plan, rows, settings))
        origin = Origin.TRAINING if settings.protocol == "nested" else Origin.TEST
        if self.threshold_by_hand is not None:
            origin = Origin.HAND
        return Threshold(problem.target.labels[self.two_classes[0]], self.threshold, origin)

    def threshold_of(self, weights: Floats) -> Threshold | None:
        """Return the threshold that a model's decision weights amount to, where none was set."""
        if not self.two_classes:
            return None
        origin = Origin.BALANCE if self.settings.balance else Origin.USUAL
        origin = Origin.COSTS if self.settings.costs else origin
        labels = self.plan.problem.target.labels
        return threshold_of_weights(weights, self.two_classes, labels, origin)

    @property
    def layers(self) -> list[tuple[float, ...]]:
        return [accuracies for run in self.runs for accuracies in run.layers]

    @cached_property
    def best_member(self) -> Score:
        """The member that scored best on these same test rows, so it is picked in hindsight."""
        worth = self.metric.worth
        return max(self.members.scores, key=lambda score: worth(self.score_of(score.predictions)))

    @property
    def gain(self) -> float:
        """G of Lanes et al.: the stack's score relative to the best member's. Above 0 is better."""
        if self.alone:
            return 0.0
        best = self.score_of(self.best_member.predictions)
        change = self.metric.sign * (self.score_of(self.stack) - best)
        return change / best if best > 0 else math.nan

    @property
    def runs(self) -> list[MemberRun]:
        """The stored runs of the members that are in the stack."""
        by_learner = {run.learner: run for run in self.stored}
        return [by_learner[score.learner] for score in self.members.scores]

    def kept(self, split: int | None = None) -> list[MemberRun]:
        """Return the members that level 1 merges in that split, or else in the saved model."""
        pruned = self.pruned if split is None else self.choices[split].pruned
        return [run for run in self.runs if run.learner not in pruned]

    def check(self) -> None:
        splits, none = self.plan.splits, self.plan.problem.samples.no_outputs(0)
        need(all(self.kept(split) for split in (None, *range(len(self.choices)))))
        for run in self.stored:
            need(0 <= run.seconds_a_row < math.inf)
            shaped(run.outer, none.dtype, len(self.plan.rows), none.shape[1])
            need(len(run.calibrations) == len(splits) and len(run.inner) in (0, len(splits)))
            for inner, split in zip(run.inner, splits, strict=False):
                shaped(inner, none.dtype, len(split.training), none.shape[1])

    @cached_property
    def _guessed(self) -> float:
        if self.fair_metric is self.metric:
            return self.comparisons["guessing"].scores[1]
        return self.score_of(self.baseline.predictions)

    def _against_best_member(self) -> Iterator[str]:
        if not self.beats_guessing and self.comparisons["member-guessing"].won:
            yield "Its best member is clearly better than guessing."
        yield lead_sentence(self.metric, self.comparisons["member"], self._rival_text())
        if self.threshold is not None and self.metric.of_labels:
            yield "The members keep their usual threshold in that comparison."

    def _rival_text(self) -> str:
        usual, times = Counter(choice.member for choice in self.choices).most_common(1)[0]
        score = self.metric.text(self.comparisons["member"].scores[1])
        if times < len(self.choices):  # Then the score is not that of any one member.
            return (
                f"picking each fold's best member in training ({score}; most often {usual.label})"
            )
        if self.settings.protocol == "nested":
            return f"the member that did best in training ({usual.label}, {score})"
        return f"the best member ({usual.label}, {score})"

    def _vote(self) -> Entrant:
        if self.task is Task.REGRESSION:
            mean = np.mean([score.predictions.predicted for score in self.members.scores], axis=0)
            average = replace(self.stack, predicted=mean, bounds=None)
            return Entrant("vote", "vote", "The members' plain average", average)
        votes, entries = np.zeros_like(self.stack.probabilities), np.arange(len(self.plan.rows))
        for score in self.members.scores:
            votes[entries, score.predictions.predicted] += 1
        votes /= len(self.members.scores)
        majority = replace(self.stack, predicted=votes.argmax(axis=1), probabilities=votes)
        return Entrant("vote", "vote", "The members' majority vote", majority)


def split_decision_weights(plan: Plan, training: Ints, settings: StackSettings) -> Floats:
    """Return the decision weights that these training rows give.

    Costs already say how much each class matters, so balancing must not be counted on top of them.
    """
    if (by_cost := cost_weights(plan, settings, training)) is not None:
        return by_cost
    return decision_weights(plan.problem.samples.without_values(training), settings.balance)


def full_title(learner: Learner) -> str:
    if learner.copy > 1:
        return member_title(learner)
    return learner.plain_title + "".join(learner.title.partition(" (")[1:])


def member_title(learner: Learner) -> str:
    """Return a member's full title, with the short name that the diversity views use added."""
    if learner.copy > 1:
        return f"{learner.plain_title} ({learner.label})"
    if learner.label in re.split(r"[ (),-]", title := full_title(learner)):
        return title
    return f"{title[:-1]}, {learner.label})" if "(" in title else f"{title} ({learner.label})"
