"""What a stacking run gives, on the way and at the end."""

from collections import Counter
from dataclasses import dataclass

from workbench.engine.arrays import Ints
from workbench.engine.diversity import Diversity
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.settings import StackSettings


@dataclass(frozen=True, eq=False)
class Score:
    learner: Learner
    accuracy: float
    predicted: Ints
    """Each tested row's class."""


@dataclass(frozen=True, eq=False)
class MemberResults:
    """The members on the folds that all of them have finished. A run's partial result."""

    scores: tuple[Score, ...]
    diversity: Diversity
    folds_done: int
    folds: int

    @property
    def best(self) -> Score:
        return max(self.scores, key=lambda score: score.accuracy)


@dataclass(frozen=True, eq=False)
class StackResult:
    settings: StackSettings
    members: MemberResults
    metas: tuple[Score, ...]
    choices: tuple[int, ...]
    """For each fold, the position in `metas` of the learner that the stack used."""
    predicted: Ints
    accuracy: float
    baseline: float
    """The accuracy of always guessing the commonest class."""
    row_folds: Ints
    notes: tuple[str, ...]
    seconds: float

    @property
    def meta(self) -> Learner:
        """The level-1 learner that the stack used most often."""
        return self.metas[Counter(self.choices).most_common(1)[0][0]].learner

    @property
    def gain(self) -> float:
        """G of Lanes et al.: relative to the member that did best on these same test rows."""
        best = self.members.best.accuracy
        return self.accuracy / best - 1 if best else float("nan")

    @property
    def verdict(self) -> str:
        best = self.members.best
        points = 100 * (self.accuracy - best.accuracy)
        side = "above" if points > 0 else "below"
        relation = f"{abs(points):.1f} points {side}" if abs(points) >= 0.05 else "level with"
        text = (
            f"The stack is right on {self.accuracy:.1%} of the test rows, {relation} its best "
            f"member, {best.learner.short_title} ({best.accuracy:.1%}). Always guessing the "
            f"commonest class gets {self.baseline:.1%}."
        )
        if self.settings.protocol == "paper":
            text += " The stack's figure is optimistic: the paper's way lets test rows shape it."
        return text
