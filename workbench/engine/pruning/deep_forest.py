"""The deep forest as a learner."""

from dataclasses import KW_ONLY, dataclass
from functools import cache, partial

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.deep_forest.growth import cascade_bytes, grow_cascade
from workbench.engine.deep_forest.model import DeepForestModel
from workbench.engine.deep_forest.options import CascadeOptions, trees_parameter
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account
from workbench.engine.learners.learner import Learner, Model
from workbench.engine.pruning.front import best_of_at_most
from workbench.engine.pruning.methods import METHODS, RIVALS
from workbench.engine.pruning.settings import MOST_MEMBERS, PruneSettings
from workbench.engine.pruning.subsets import choose_subset
from workbench.engine.pruning.validated import ValidatedPool
from workbench.engine.pruning.validation import PoolRows, train_pool
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True)
class DeepForest(CascadeOptions, Learner):
    name = "deep-forest"
    title = "Deep forest"
    short_title = "DF"
    summary = "Layers of forests, each seeing what the one before predicted."
    noun = "deep forest"
    citation = "Zhou and Feng 2017"

    forests: int = parameter(
        20, "Forests per layer", "Hu et al. use 100.", low=2, high=MOST_MEMBERS, search=(4, 40)
    )
    pruning: str = parameter(
        "none",
        "Prune the last layer",
        "Keeps only a few forests that do well together.",
        choices={"none": "No", "mbpep": "MBPEP", **RIVALS},
    )
    kept_share: float = parameter(
        0.35,
        "Maximum share kept",
        "Pruning keeps at most this share of the last layer's forests.",
        low=0.001,
        high=1,
        search=(0.1, 1.0),
    )
    _: KW_ONLY
    trees: int = trees_parameter(search=(3, 50))

    def uses(self, name: str) -> bool:
        return self.pruning not in ("none", "ea") if name == "kept_share" else super().uses(name)

    @property
    def account(self) -> Account:
        """Reports describe its layers in a sentence of their own, as they do for a pool."""
        settings = ""
        if self.pruning != "none":
            settings = f"with its last layer pruned by {METHODS[self.pruning].title}"
        if self.uses("kept_share"):
            settings += f" to at most {100 * self.kept_share:g}% of its forests"
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        if self.pruning != "none":
            return self.prune(self.grow_pool(samples, seed, progress), seed, progress)
        cascade, last = grow_cascade(samples, self, self.forests, seed, progress)
        return DeepForestModel(cascade, last.forests)

    def memory(self, size: Size) -> float:
        return cascade_bytes(size, self, self.forests)

    def grow_pool(self, samples: Samples, seed: int, progress: Progress) -> ValidatedPool:
        """Grow the cascade, and return its last layer as a pool with out-of-fold votes."""
        rows = np.arange(len(samples.classes))
        return train_pool(
            samples, PoolRows(rows, rows, rows), self._as_pool, seed, progress, lambda: None
        )

    def prune(self, pool: ValidatedPool, seed: int, progress: Progress) -> Model:
        """Return the model that keeps only the forests which the chosen pruner selects."""
        settings, name = self._as_pool, METHODS[self.pruning].subset
        choice = cache(lambda: best_of_at_most(pool.search(seed, progress), settings.most_kept))
        members, _ = choose_subset(name, pool.record, choice, settings.most_kept, seed, progress)
        regions = partial(pool.regions, settings, progress)
        if self.pruning == "mbpep" and pool.uses_margin(choice(), regions, settings):
            return pool.model(choice().members, True, settings)
        # Averaged, as a few votes would give level 1 only a few different probabilities.
        assert pool.cascade
        return DeepForestModel(pool.cascade, tuple(pool.members[member] for member in members))

    @property
    def _as_pool(self) -> PruneSettings:
        return PruneSettings(
            pool=self.name,
            pool_size=self.forests,
            most_kept=max(int(self.kept_share * self.forests + 1e-9), 1),
            **{name: getattr(self, name) for name in CascadeOptions.parameters()},
        )
