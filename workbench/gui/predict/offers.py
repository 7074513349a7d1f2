"""The models that a finished run can give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from workbench.engine.data.wording import counted
from workbench.engine.evaluation.result import Identity
from workbench.engine.learners.learner import Learner
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.pruning.result import OWN_CHOICE
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import full_title
from workbench.report.views.runs import Run

_fitted: WeakKeyDictionary[object, dict[object, TrainedModel]] = WeakKeyDictionary()
"""By result and part, so that the model which is saved is the one that predicted."""


@dataclass(frozen=True)
class Offer:
    title: str = field(compare=False)
    run: Run
    part: Learner | tuple[int, ...] | None
    """One member of a stack or a subset of a pool. None is the whole stack."""
    keep: Callable[[Progress], TrainedModel] = field(compare=False)

    def fit(self, progress: Progress) -> TrainedModel:
        models = _fitted.setdefault(self.run.result, {})
        if self.part not in models:
            models[self.part] = self.keep(progress)
        return models[self.part]


def offers_of(run: Run) -> list[Offer]:
    """The first is the model that the run's verdict describes."""
    return list({"stack": _of_stack, "prune": _of_pool}[run.result.kind](run))


def place_of(identity: Identity | None, offers: list[Offer]) -> int:
    """Where an entrant is among a run's offers. For one that cannot be kept, the first stands."""
    for place, offer in enumerate(offers):
        if isinstance(offer.part, Learner) and identity == ("member", offer.part.key):
            return place
    return 0


def _of_stack(run: Run) -> Iterator[Offer]:
    keep = partial(keep_stack, run.result, run.source, run.recipe)
    if run.result.alone:
        yield Offer(run.result.main.title, run, None, keep)
        return
    yield Offer("The pruned stack" if run.result.pruned else "The whole stack", run, None, keep)
    for learner in (member.learner for member in run.result.runs):
        yield Offer(f"{full_title(learner)} alone", run, learner, partial(keep, member=learner))


def _of_pool(run: Run) -> Iterator[Offer]:
    def keep(subset: tuple[int, ...], _: Progress) -> TrainedModel:
        return keep_pruned(run.result, run.source, run.recipe, subset)

    result = run.result
    subsets = {result.pool.choice.members: OWN_CHOICE}
    if result.picked:
        tested = result.expected_error(result.selected)
        subsets = {result.picked: "The selected point" if tested else "Your own subset"} | subsets
    for subset, words in subsets.items():
        yield Offer(
            f"{words}: {counted(len(subset), 'member')}", run, subset, partial(keep, subset)
        )
