"""What a pruning run is told."""

from dataclasses import dataclass

from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.parameters import parameter


@dataclass(frozen=True, kw_only=True)
class PruneSettings(RunSettings):
    pool_size: int = parameter(
        100, "Trees in the pool", "How many trees are grown before pruning.", low=2, high=1000
    )
    repeats: int = parameter(
        10,
        "Test repeats",
        "How often the whole method is tried on a new random split, to estimate its real error.",
        low=1,
        high=1000,
    )
    neighbours: int = parameter(
        7,
        "Neighbours",
        "How many similar rows decide which trees are consulted on a new row.",
        low=1,
        high=100,
    )
    threshold: float = parameter(
        0.0,
        "Margin threshold",
        "A tree is consulted if it is right on more than this share of the neighbours that the "
        "trees dispute, counting the closest votes most.",
        high=0.99,
    )


PRESETS = {"paper": PruneSettings()}
