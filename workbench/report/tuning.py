"""What the training rows chose for tuned learners: on the Model tab, and in the methods."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from workbench.engine.data.wording import joined
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.result import MemberRun
from workbench.report.document import Paragraph


def choice_parts(
    learner: Learner, final: Learner, by_split: Sequence[Learner]
) -> Iterator[Paragraph]:
    """`final` has the values of the model in view, and `by_split` those of the tested fits."""
    for name in filter(learner.uses, learner.tuned):
        declared = learner.parameters()[name]
        text = f"{declared.label}: its training rows chose {_text(final, name)}."
        if len(by_split) > 1:
            text += f" The {len(by_split):,} tested fits chose {_spread(by_split, name)}."
        yield Paragraph(text)


def choice_sentences(runs: Sequence[MemberRun]) -> Iterator[str]:
    for run in runs:
        labels = {name: one.label for name, one in run.learner.parameters().items()}
        choices = [
            f"{_spread(run.chosen, name)} for '{labels[name]}'"
            for name in filter(run.learner.uses, run.learner.tuned)
        ]
        if choices:
            fits = f"{len(run.chosen):,} tested fits" if run.chosen[1:] else "tested fit"
            yield f"The {fits} of {run.learner.label} chose {joined(choices)}."


def _text(learner: Learner, name: str) -> str:
    return learner.parameters()[name].text(getattr(learner, name))


def _spread(chosen: Sequence[Learner], name: str) -> str:
    ordered = sorted(chosen, key=lambda one: getattr(one, name))
    least, most = _text(ordered[0], name), _text(ordered[-1], name)
    middle = _text(ordered[median_low(range(len(ordered)))], name)
    return least if least == most else f"from {least} to {most} (median {middle})"
