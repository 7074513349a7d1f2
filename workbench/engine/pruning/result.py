"""What a pruning run gives, on the way and at the end."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.engine.data.wording import counted, joined, listed
from workbench.engine.evaluation.metrics import USUAL_METRIC, Metric, Predictions
from workbench.engine.evaluation.result import UNSCORED, Claim, Entrant, RunResult
from workbench.engine.evaluation.threshold import Origin, Threshold, threshold_of_weights
from workbench.engine.evaluation.uncertainty import Estimate, coverage
from workbench.engine.evaluation.verdict import (
    LEVEL,
    chance_clause,
    interval_sentences,
    interval_text,
    lead_sentence,
    lead_size,
    lead_text,
    opening,
    score_clause,
)
from workbench.engine.pruning.errors import as_error
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.front import Front, FrontPoint, best_of_at_most
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Floats
from workbench.engine.storage.bounds import indices, need
from workbench.engine.storage.registry import stored

OWN_CHOICE = "The run's choice"
_PICKED_SIZE = (
    "That is the test error of the best subsets of at most this size. It may be too good, because "
    "the size was picked with the test results in view."
)


@stored("pool-search")
@dataclass(frozen=True, eq=False)
class PoolSearch:
    """The final pool and its front so far. A run's partial result."""

    final: FinalPool
    front: Front
    tried: Floats
    """(subsets, 2): the size and search error of a sample of those tried."""
    margin: bool = False
    """Whether its models use MCP. Decided once the search ends."""

    @property
    def choice(self) -> FrontPoint:
        return best_of_at_most(self.front, self.final.settings.most_kept)

    def check(self) -> None:
        for point in self.front:
            indices(np.array(point.members), len(self.final.validated.members))


@stored("method-score")
@dataclass(frozen=True)
class MethodScore:
    """A method's figures on the test rows.

    An error is the share of rows that are wrong (balanced, if the classes are), or the RMSE.
    """

    test_error: Estimate
    errors: tuple[float, ...]
    """In each repeat."""
    size: float
    """Members stored, as the mean over the splits."""
    consulted: float
    """Members that have a say on a row."""
    f1: tuple[float | None, ...]
    """By class. None for one that no test row had or was given."""
    by_size: tuple[float, ...]
    """The mean error with 1, 2, ... members, for the methods that offer every size."""


@stored("prune-result", former={"picked": ()})
@dataclass(frozen=True, eq=False, kw_only=True)
class PruneResult(RunResult):
    kind = "prune"

    settings: PruneSettings
    pool: PoolSearch
    predictions: dict[str, Predictions]
    """By the keys of `METHODS`."""
    methods: dict[str, MethodScore]
    held_out: tuple[Estimate, ...]
    """held_out[n - 1] is the test error of each split's best subset of at most n members."""
    picked: tuple[int, ...] = ()
    """The members that the user keeps in place of the run's own choice, in rising order.

    The verdict and the model follow them. The entrants do not: each split made its own choice.
    """

    @cached_property
    def selected(self) -> FrontPoint:
        """The subset that the run's model keeps."""
        if not self.picked:
            return self.pool.choice
        on_front = (point for point in self.pool.front if point.members == self.picked)
        return next(on_front, None) or self.pool.final.validated.point(self.picked)

    @property
    def members_text(self) -> str:
        """The selected members, by the numbers that the window gives them."""
        numbers = [str(member + 1) for member in self.selected.members]
        return f"{'members' if numbers[1:] else 'member'} {joined(numbers)}"

    def keeping(self, members: Iterable[int]) -> Self:
        """Return this result with these members selected. With none, it is the run's own choice."""
        picked = tuple(sorted(set(members)))
        return replace(self, picked=() if picked == self.pool.choice.members else picked)

    def model(self, members: tuple[int, ...] = ()) -> PrunedModel:
        """Return the model of these members of the final pool, by default the selected ones."""
        return self.pool.final.model(members or self.selected.members, self.pool.margin)

    def expected_error(self, point: FrontPoint) -> Estimate | None:
        """The error to expect of a subset on new rows. Off the front, none was tested.

        The run's choice was made just as each split's was, so it has the error of those choices.
        """
        if point == self.pool.choice:
            return self.methods["mbpep"].test_error
        return self.held_out[point.size - 1] if point in self.pool.front else None

    def title_of(self, method: str) -> str:
        if method != "mbpep":
            return METHODS[method].title
        return OWN_CHOICE if self.picked else self.settings.method_title

    def check(self) -> None:
        need(self.picked == tuple(sorted(set(self.picked))))
        if self.picked:
            indices(np.array(self.picked), len(self.pool.final.validated.members))

    @property
    def claim(self) -> Claim:
        if not self.picked:
            return super().claim
        metric = self.settings.plain_metric
        if error := self.expected_error(self.selected):
            return Claim(metric, as_error(self.settings, error), ("in hindsight",))
        return Claim(metric, UNSCORED, ("not tested",))

    @property
    def threshold_in_use(self) -> Threshold | None:
        if not self.two_classes:
            return None
        labels = self.plan.problem.target.labels
        # Balancing acts on how the members are trained, and never on their vote.
        return threshold_of_weights(np.ones(len(labels)), self.two_classes, labels, Origin.VOTES)

    @property
    def metric(self) -> Metric:
        return self.fair_metric

    @property
    def main(self) -> Entrant:
        return self._entrant("mbpep")

    @property
    def rivals(self) -> dict[str, Entrant]:
        return {name: self._entrant(name) for name in ("pool", "bagging")}

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return (*map(self._entrant, self.predictions), self.baseline)

    @property
    def layers(self) -> list[tuple[float, ...]]:
        cascade = self.pool.final.validated.cascade
        return [cascade.accuracies] if cascade else []

    @property
    def sentences(self) -> tuple[str, ...]:
        subject = (
            f"The pruned model ({self.selected.size:,} of {self.settings.pool_size:,} members)"
        )
        if self.picked:
            sentences = self._of_picked(subject)
        else:
            sentences = self._opening(subject)
            if self.beats_guessing and not self.detected:  # There are enough comparisons to read.
                del sentences[1:]
            sentences += interval_sentences(self, self.main.predictions)
            sentences += [self._cost_of_pruning(), *self._against_bagging()]
        return (*sentences, *(found.text for found in self.one_column))

    def _opening(self, subject: str) -> list[str]:
        """How the run's own choice did."""
        claim = score_clause(self)
        if self.settings.metric == USUAL_METRIC[self.task]:
            claim = self._error_clause(self.methods["mbpep"].test_error)
        return opening(self, subject, claim, self._score_text("guessing"))

    def _of_picked(self, subject: str) -> list[str]:
        target = listed([self.plan.problem.target.name])
        if error := self.expected_error(self.selected):
            claim = self._error_clause(error)
            sentences = [f"{subject}, picked in hindsight, predicts {target}, and {claim}."]
            sentences.append(_PICKED_SIZE)
        else:
            sentences = [
                f"{subject} predicts {target}, but was made by hand and has not been tested.",
                "Its error on new rows is not known.",
            ]
        if self.main.predictions.bounds is not None:
            sentences.append(
                "Its 90% prediction intervals are made like those of the run's choice, which held "
                f"{coverage(self.plan, self.main.predictions).mean:.0%} of the test values."
            )
        if self.detected or not self.beats_guessing:  # Another subset must not hide that warning.
            own = f"{OWN_CHOICE} ({counted(self.pool.choice.size, 'member')})"
            sentences.append(self._opening(own)[0])
        return sentences

    def _error_clause(self, error: Estimate) -> str:
        metric = self.settings.plain_metric
        interval = interval_text(metric, error)
        if metric.in_units:
            amount = self.plan.problem.target.amount(error.mean)
            return f"should have an {metric.noun} of {amount} on new rows{interval}"
        balanced = " with each class counted equally" if self.settings.balance else ""
        return f"should be wrong on {error.mean:.1%} of new rows{balanced}{interval}"

    def _score_text(self, rival: str) -> str:
        score = self.comparisons[rival].scores[1]
        if self.settings.metric != "accuracy":
            return self.metric.text(score)
        return f"{1 - score:.1%}" if rival == "guessing" else f"wrong on {1 - score:.1%}"

    def _cost_of_pruning(self) -> str:
        lead = self.comparisons["pool"]
        stages = "Pareto search, without MCP," if self.pool.final.has_margins else "Pareto search"
        if self.pool.margin:
            stages = "MBPEP (Pareto search, then MCP)"
        whole = (
            "the whole pool of plain trees" if self.settings.pool == "cart" else "the whole pool"
        )
        if self.pool.final.validated.cascade:
            whole = "the unpruned deep forest"
        whole += f" ({self._score_text('pool')})"
        if math.isnan(lead.size.mean):
            return f"Pruning by {stages} cannot be compared with {whole} on these test rows."
        if abs(lead_size(self.metric, lead)) < LEVEL:
            return f"Pruning by {stages} left it level with {whole}."
        verb = "gained" if lead.size.mean > 0 else "cost"
        amount = lead_text(self.metric, lead)
        return f"Pruning by {stages} {verb} {amount} against {whole}, {chance_clause(lead)}."

    def _against_bagging(self) -> Iterator[str]:
        if self.settings.pool == "cart":
            return
        lead = self.comparisons["bagging"]
        whole, by_pruning = (lead_size(self.metric, x) for x in (lead, self.comparisons["pool"]))
        yield lead_sentence(self.metric, lead, f"full bagging ({self._score_text('bagging')})")
        if whole >= LEVEL and by_pruning < whole / 2:
            share = "most of that lead" if by_pruning >= LEVEL else "that lead"
            yield f"The pool had {share} before pruning."

    def _entrant(self, name: str) -> Entrant:
        return Entrant("method", name, self.title_of(name), self.predictions[name], name)
