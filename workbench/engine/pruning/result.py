"""What a pruning run gives, on the way and at the end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.engine.evaluation.metrics import Metric, Predictions
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.evaluation.verdict import (
    LEVEL,
    amount_text,
    chance_clause,
    interval_text,
    lead_sentence,
    opening,
    score_clause,
)
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.front import Front, FrontPoint, best_of_at_most
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Floats
from workbench.engine.storage.bounds import indices
from workbench.engine.storage.registry import stored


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
    """A method's figures on the test rows. With balanced classes, errors are the balanced ones."""

    test_error: Estimate
    errors: tuple[float, ...]
    """In each repeat."""
    size: float
    """Members stored, as the mean over the splits."""
    consulted: float
    """Members that vote on a row."""
    f1: tuple[float | None, ...]
    """By class. None for one that no test row had or was given."""
    by_size: tuple[float, ...]
    """The mean error with 1, 2, ... members, for the methods that offer every size."""


@stored("prune-result")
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

    def model(self, members: tuple[int, ...] = ()) -> PrunedModel:
        """Return the model of these members of the final pool, by default the run's choice."""
        return self.pool.final.model(members or self.pool.choice.members, self.pool.margin)

    def expected_error(self, point: FrontPoint) -> Estimate:
        """The error to expect of a point of the front, on new rows.

        The run's choice was made just as each split's was, so it has the error of those choices.
        """
        if point == self.pool.choice:
            return self.methods["mbpep"].test_error
        return self.held_out[point.size - 1]

    def title_of(self, method: str) -> str:
        return self.settings.method_title if method == "mbpep" else METHODS[method].title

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
        claim, size = score_clause(self), self.settings.pool_size
        if self.settings.metric == "accuracy":
            error = self.expected_error(self.pool.choice)
            claim = f"should be wrong on {error.mean:.1%} of new rows"
            if self.settings.balance:
                claim += " with each class counted equally"
            claim += interval_text(self.metric, error)
        subject = f"The pruned model ({self.pool.choice.size:,} of {size:,} members)"
        sentences = opening(self, subject, claim, self._score_text("guessing"))
        if self.beats_guessing and not self.detected:  # There are enough comparisons to read.
            del sentences[1:]
        sentences += [self._cost_of_pruning(), *self._against_bagging()]
        return (*sentences, *(found.text for found in self.one_column))

    def _score_text(self, rival: str) -> str:
        score = self.comparisons[rival].scores[1]
        if self.settings.metric != "accuracy":
            return self.metric.text(score)
        return f"{1 - score:.1%}" if rival == "guessing" else f"wrong on {1 - score:.1%}"

    def _cost_of_pruning(self) -> str:
        lead = self.comparisons["pool"]
        stages = (
            "MBPEP (Pareto search, then MCP)" if self.pool.margin else "Pareto search, without MCP,"
        )
        whole = (
            "the whole pool of plain trees" if self.settings.pool == "cart" else "the whole pool"
        )
        if self.pool.final.validated.cascade:
            whole = "the unpruned deep forest"
        whole += f" ({self._score_text('pool')})"
        if math.isnan(lead.size.mean):
            return f"Pruning by {stages} cannot be compared with {whole} on these test rows."
        if abs(lead.size.mean) < LEVEL:
            return f"Pruning by {stages} left it level with {whole}."
        verb = "gained" if lead.size.mean > 0 else "cost"
        amount = amount_text(self.metric, lead.size.mean)
        return f"Pruning by {stages} {verb} {amount} against {whole}, {chance_clause(lead)}."

    def _against_bagging(self) -> Iterator[str]:
        if self.settings.pool == "cart":
            return
        lead, by_pruning = self.comparisons["bagging"], self.comparisons["pool"].size.mean
        yield lead_sentence(self.metric, lead, f"full bagging ({self._score_text('bagging')})")
        if lead.size.mean >= LEVEL and by_pruning < lead.size.mean / 2:
            share = "most of that lead" if by_pruning >= LEVEL else "that lead"
            yield f"The pool had {share} before pruning."

    def _entrant(self, name: str) -> Entrant:
        return Entrant("method", name, self.title_of(name), self.predictions[name], name)
