"""What a stacking run is told. Cheap to import: `presets` has ready-made settings."""

from dataclasses import dataclass

from workbench.engine.errors import UserError
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner
from workbench.engine.parameters import parameter

PROTOCOLS = {"nested": "Nested (honest)", "paper": "As in the paper (optimistic)"}


@dataclass(frozen=True, kw_only=True)
class StackSettings(RunSettings):
    members: tuple[Learner, ...]
    """Level 0: they learn from the table."""
    metas: tuple[Learner, ...]
    """Level 1: they learn from the members' predictions. The stack uses the best of them."""
    protocol: str = parameter(
        "nested",
        "Testing",
        "Nested testing keeps each test row out of every fit and choice behind its prediction. "
        "The paper's way is quicker, but flatters the stack.",
        choices=PROTOCOLS,
    )
    folds: int = parameter(
        10, "Folds", "The rows are cut into this many parts, each tested once.", low=2, high=100
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for learners, level in ((self.members, "level-0"), (self.metas, "level-1")):
            if not learners:
                raise UserError(f"Choose at least one {level} learner.")
            if len({learner.name for learner in learners}) < len(learners):
                raise UserError(f"A {level} learner is named twice. Name each one once.")
