"""What a pruning run gives, on the way and at the end."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.evaluation.metrics import Metric, Predictions
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.evaluation.verdict import interval_text, lead_sentence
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
        metric, size, pruned = self.metric, self.settings.pool_size, self.methods["mbpep"]
        score, by_error = self.score, self.settings.metric == "accuracy"
        outcome = f"its {metric.noun} on new rows was {metric.text(score.mean)}"
        if by_error:
            score = pruned.test_error
            outcome = f"was wrong on {score.mean:.1%} of new rows"
            if self.settings.balance:
                outcome += ", with each class counted equally"
        sentences = [
            f"In testing, MBPEP kept about {pruned.size:.0f} of {size:,} members and {outcome}"
            f"{interval_text(metric, score)}."
        ]

        def its_score(key: str) -> str:
            own = self.comparisons[key].scores[1]
            return f"wrong on {1 - own:.1%}" if by_error else metric.text(own)

        if not self.comparisons["guessing"].won:
            guessing = f"always guessing the commonest class ({its_score('guessing')})"
            sentences.append(f"That is not clearly better than {guessing}.")
        rivals = {
            "pool": "the unpruned deep forest"
            if self.pool.final.validated.cascade
            else "the whole pool",
            "bagging": f"full bagging of {size:,} plain trees",
        }
        if self.settings.pool == "cart":  # Then the whole pool is full bagging.
            del rivals["pool"]
        for key, rival in rivals.items():
            lead = self.comparisons[key]
            sentences.append(lead_sentence(metric, lead, f"{rival} ({its_score(key)})"))
        return (*sentences, *(found.text for found in self.one_column))

    def _entrant(self, name: str) -> Entrant:
        return Entrant("method", name, METHODS[name].title, self.predictions[name], name)
