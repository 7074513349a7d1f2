"""The models that a finished run can give."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from workbench.engine.data.wording import counted
from workbench.engine.learners.learner import Learner
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult, full_title
from workbench.report.runs import Run

_fitted: WeakKeyDictionary[object, dict[object, TrainedModel]] = WeakKeyDictionary()
"""By result and part, so that the model which is saved is the one that predicted."""


@dataclass(frozen=True)
class Offer:
    title: str = field(compare=False)
    run: Run
    member: Learner | None = None
    subset: tuple[int, ...] = ()

    def fit(self, progress: Progress) -> TrainedModel:
        run, part = self.run, (self.member, self.subset)
        models = _fitted.setdefault(run.result, {})
        if part not in models:
            models[part] = (
                keep_stack(run.result, run.source, run.recipe, progress, self.member)
                if isinstance(run.result, StackResult)
                else keep_pruned(run.result, run.source, run.recipe, self.subset)
            )
        return models[part]


def offers_of(run: Run, selected: tuple[int, ...] = ()) -> list[Offer]:
    """The likeliest comes first. `selected` is the subset in view on the Prune tab."""
    if isinstance(run.result, StackResult):
        learners = [member.learner for member in run.result.runs]
        alone = [Offer(f"{full_title(learner)} alone", run, learner) for learner in learners]
        return [Offer("The whole stack", run), *alone]
    pool = run.result.pool
    subsets = {pool.choice.members: "The run's choice"}
    if selected and selected not in subsets:
        tested = any(point.members == selected for point in pool.front)
        subsets = {selected: "The selected point" if tested else "Your own subset"} | subsets
    return [
        Offer(f"{words}: {counted(len(subset), 'member')}", run, subset=subset)
        for subset, words in subsets.items()
    ]


def run_title(run: Run) -> str:
    panel = "Stack" if isinstance(run.result, StackResult) else "Prune"
    return f"{panel}: {run.name} ({run.source.name})"
