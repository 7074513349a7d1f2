"""What a stacking run is told. Cheap to import: `presets` has ready-made settings."""

from dataclasses import dataclass
from typing import Self

from workbench.engine.data.task import Task
from workbench.engine.evaluation.costs import Costs
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.learners.learner import ALL_ROWS, NO_LIMIT, Learner, require_task
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter
from workbench.engine.stacking.limit import Limit
from workbench.engine.storage.registry import stored

PRESETS = {"recommended": "Recommended", "paper": "As in Lanes et al."}
PROTOCOLS = {"nested": "Nested (honest)", "paper": "As in the paper (optimistic)"}
ENCODINGS = {
    "probabilities": "Probabilities",
    "extended": "Probabilities, extended",
    "labels": "Predicted classes",
    "paper": "Classes and confidence",
}
_OWN_CHOICE = "the members that the training rows choose"


def presets_for(task: Task) -> dict[str, str]:
    """Return the titles of the presets that suit a task. Lanes et al. studied only classes."""
    return {k: v for k, v in PRESETS.items() if k != "paper" or task is Task.CLASSIFICATION}


@stored("stack-settings")
@dataclass(frozen=True, kw_only=True)
class StackSettings(EvaluationSettings):
    members: tuple[Learner, ...]
    """Level 0: they learn from the table."""
    metas: tuple[Learner, ...]
    """Level 1: they learn from the members' predictions. The stack uses the best of them.

    With one member there may be none. The run is then that learner alone.
    """
    protocol: str = parameter(
        "nested",
        "Protocol",
        "Nested testing keeps each test row out of every fit and choice behind its prediction. "
        "The paper's way is quicker, but flatters the stack.",
        choices=PROTOCOLS,
    )
    meta_input: str = parameter(
        "probabilities",
        "Level 1 sees",
        "What each member hands to the level-1 learner. The votes and the blend ignore this.",
        choices=ENCODINGS,
        only=Task.CLASSIFICATION,
    )
    inner_rows: int = parameter(
        20_000,
        "Rows per inner fit",
        "Inner fits only show level 1 how far to trust each member, so on a long table they use a "
        "sample of this size. The fits that are tested and saved use all their rows.",
        low=10,
        high=ALL_ROWS,
        special=NO_LIMIT,
        former=100_000,
    )
    tune_threshold: bool = parameter(
        False,
        "Choose the threshold",
        "For two classes: lets the training rows choose the probability from which a row is "
        "called positive.",
        only=Task.CLASSIFICATION,
    )
    costs: str = parameter(
        "",
        "Costs of mistakes",
        "Such as sick:well=5, for predicting well when the class is sick; or sick=5, for any miss "
        "of that class. Put commas between them. Other mistakes cost 1. Each model then predicts "
        "the class of least expected cost, and the mean cost is the metric.",
        former="",
        only=Task.CLASSIFICATION,
    )
    prune: str = parameter(
        "",
        "Prune the stack",
        "Keeps only some members, which each fold's training rows choose. With auto, they also "
        "choose how many. A number keeps at most so many. 50:rf=90,c45=6,nb=4 keeps those whose "
        "times add up to at most 50.",
        former="",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.costs:
            Costs.parse(self.costs)
        if self.prune:
            Limit.parse(self.prune)
        for learners, level in ((self.members, "level-0"), (self.metas, "level-1")):
            if not learners and len(self.members) != 1:
                raise UserError(f"Choose at least one {level} learner.")
            if len({learner.key for learner in learners}) < len(learners):
                raise ValueError(f"Two {level} learners have one key; see `another_copy`.")
        if self.protocol == "paper" and not self.tests_every_row:
            raise UserError("The paper's protocol needs cross-validation. Use the nested one.")

    def for_task(self, task: Task) -> Self:
        require_task((*self.members, *self.metas), task)
        return super().for_task(task)

    @property
    def exercises(self) -> list[str]:
        names = [learner.exercise for learner in (*self.members, *self.metas)]
        return names + (["prune"] if self.limit else []) + super().exercises

    @property
    def limit(self) -> Limit | None:
        """None if the stack keeps all its members."""
        return Limit.parse(self.prune) if self.prune and not self.alone else None

    @property
    def pruning_summary(self) -> str:
        """A sentence, or nothing if the stack keeps all its members."""
        return f"The stack is pruned {self.text_of('prune')}." if self.limit else ""

    def text_of(self, name: str) -> str:
        if name == "prune" and (limit := self.limit):
            return f"to {limit.words if limit.most else _OWN_CHOICE}"
        return super().text_of(name)

    @property
    def alone(self) -> bool:
        """Whether the run is one learner, with no level 1."""
        return not self.metas

    def calibrates_alone(self, learner: Learner) -> bool:
        """Costs need true probabilities, so a learner that only ranks is calibrated even alone."""
        return bool(self.costs) and learner.needs_calibration

    def needs_held_out_rows(self, learner: Learner) -> bool:
        """Whether even a learner alone learns a threshold, a calibration or intervals from them."""
        return self.tune_threshold or self.calibrates_alone(learner) or self.task is Task.REGRESSION

    def with_learners(self, members: tuple[Learner, ...], metas: tuple[Learner, ...]) -> Self:
        """Return the settings for these members. One needs no merging, and so gets no level 1."""
        return self.changed(members=members, metas=() if len(members) == 1 else metas)

    @property
    def mistake_costs(self) -> Costs | None:
        return Costs.parse(self.costs) if self.costs else None

    def uses(self, name: str) -> bool:
        idle = {"meta_input": self.alone, "metric": bool(self.costs), "costs": not self.costs}
        idle["prune"] = not self.limit
        return super().uses(name) and not idle.get(name)

    def judged_fairly(self) -> Self:
        """Balancing gives up accuracy on purpose, so by that metric guessing would be best."""
        unfair = self.balance and self.metric_key == "accuracy"
        return self.changed(metric="balanced-accuracy") if unfair else self

    def fits_members_as(self, other: "StackSettings") -> bool:
        """Whether a member's stored predictions under `other` hold under these settings too."""
        level_1 = ("members", "metas", "meta_input", "prune", "jobs")
        deciding = ("metric", "positive", "tune_threshold", "costs")
        return self == other.changed(**{name: getattr(self, name) for name in level_1 + deciding})
