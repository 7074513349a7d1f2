"""The model that a run would save, opened up: for the Model tab, and for reports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.evaluation.result import Entrant
from workbench.engine.explaining.members import pool_vocabulary, vocabulary
from workbench.engine.explaining.selection import selected_columns
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.plain_logistic import PlainLogistic
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.pruning.final import FinalPool
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend, BlendModel
from workbench.engine.stacking.combiners import MajorityVote, Mixture
from workbench.engine.stacking.encoding import level1_columns
from workbench.engine.stacking.fits import encoding_of
from workbench.engine.stacking.model import final_fits, fit_level1
from workbench.engine.stacking.number_blend import Average, NumberBlend
from workbench.engine.stacking.result import StackResult, full_title, member_title
from workbench.report.document import Block, Figure, Name, Paragraph, Table, number, plot_of
from workbench.report.models.registry import Listing, ModelPart, Setting, Submodels, model_parts
from workbench.report.tuning import choice_parts, choice_sentences

_MOST_LINES, _MOST_ROWS, _MOST_LEVEL_1_ROWS, _MOST_SUBMODELS = 100, 40, 15, 3
"""In a report."""
_LEAST_SHOWN_WEIGHT = 0.005
_EQUAL = {Task.CLASSIFICATION: MajorityVote(), Task.REGRESSION: Average()}
_GUESS = {
    Task.CLASSIFICATION: "The classes' shares of the rows",
    Task.REGRESSION: "The mean of the target",
}


def entrant_parts(
    result: StackResult, entrant: Entrant, progress: Progress, *, withhold: bool = False
) -> list[ModelPart]:
    """`withhold` hides the labels and words that may name subjects."""
    members = {run.learner.key: run.learner for run in result.runs}
    metas = {score.learner.key: score.learner for score in result.metas}
    if entrant.kind == "baseline":
        return [Paragraph("It gives every row the same prediction, and looks at no column.")]
    if entrant.kind == "member":
        parts = _member(result, members[entrant.key], progress, withhold)
    elif entrant.kind == "vote":
        parts = _combined(replace(result, pruned=()), _EQUAL[result.task], progress)
    elif entrant.kind == "meta":
        parts = _combined(result, metas[entrant.key], progress)
    else:
        parts = _combined(result, result.meta, progress, chosen=len(metas) > 1)
    return [*parts, *_selection(result, progress, withhold)]


def pool_member_parts(pool: FinalPool, member: int) -> list[ModelPart]:
    if (words := pool_vocabulary(pool)) is None:
        why = "It also tests what the earlier layers of the deep forest predict"
        return [Paragraph(f"{why}, so it cannot be shown in the table's own names.")]
    rows = "a bootstrap sample of all the training rows"
    if pool.settings.validation == "set-aside":
        rows = "the half of the training rows that was not set aside"
    fitted = Paragraph(f"The member as it would be saved, fitted on {rows}.")
    return [fitted, *model_parts(pool.validated.members[member], Setting(words))]


def model_blocks(result: StackResult, progress: Progress) -> list[Block]:
    """The run's own model as a report has it: of a limited size, and with no subject's name."""
    if isinstance(result.alone, PlainLogistic):  # The results already have its odds ratios.
        return list(_on_pages(_selection(result, progress, withhold=True)))
    return list(_on_pages(entrant_parts(result, result.main, progress, withhold=True)))


def _on_pages(parts: Iterable[ModelPart]) -> Iterator[Block]:
    for part in parts:
        if isinstance(part, Submodels):
            for at in range(part.size if part.size <= _MOST_SUBMODELS else 0):
                yield from _on_pages(part.parts(at))
        elif isinstance(part, Listing):
            lines = part.write().splitlines()
            if len(lines) > _MOST_LINES:
                lines[_MOST_LINES:] = ["… and more, which the Model tab of the window shows"]
            yield Paragraph("\n".join(lines), "code")
        elif isinstance(part, Table):
            yield replace(part, most_shown=min(part.most_shown, _MOST_ROWS))
        else:
            yield part


def _rows_text(result: StackResult) -> str:
    rows = len(final_rows(result.plan, result.settings))
    if result.settings.test == "file":
        return f"the {rows:,} training rows, without the test file"
    return f"all {counted(rows, 'row')}"


def _before_fit(result: StackResult, learner: Learner) -> str:
    """What is known of a member from the run alone."""
    tested = next(one.predictions for one in result.members.scores if one.learner == learner)
    score = result.metric.text(result.score_of(tested))
    choices = choice_sentences([run for run in result.runs if run.learner == learner])
    lines = (
        f"{full_title(learner)}. {learner.summary}",
        " ".join([f"Its {result.metric.noun} on the test rows is {score}.", *choices]),
        f"It is now being fitted on {_rows_text(result)}, to show what it has learned…",
    )
    return "\n\n".join(lines)


def _member(
    result: StackResult, learner: Learner, progress: Progress, withhold: bool
) -> Iterator[ModelPart]:
    problem, run = result.plan.problem, next(run for run in result.runs if run.learner == learner)
    progress.report(0, f"Fitting {learner.label} on all rows", _before_fit(result, learner))
    steps, models = final_fits(result, [run], progress)
    rows = len(final_rows(result.plan, result.settings))
    fitted = _rows_text(result)
    if (used := learner.rows_used(rows)) < rows:
        fitted = f"a sample of about {used:,} of the {rows:,} rows"
    yield Paragraph(f"{full_title(learner)} as it would be saved, fitted on {fitted}.")
    if result.settings.balance or np.ptp(problem.samples.weights) > 0:
        yield Paragraph("The rows are weighted, and so are the counts.")
    if result.settings.costs:
        yield Paragraph("The costs may make it predict another class than the one named below.")
    words = vocabulary(problem.predictors, problem.target, steps, withhold=withhold)
    parts = model_parts(models[learner].model, Setting(words, result, steps, progress))
    yield from choice_parts(learner, models[learner].learner, run.chosen)
    yield from parts
    if all(isinstance(part, Paragraph) and part.look != "warning" for part in parts):
        yield Paragraph(
            "It has no rules or coefficients that a person could read. The Explain tab shows which "
            "columns it relies on."
        )


def _combined(
    result: StackResult, meta: Learner, progress: Progress, chosen: bool = False
) -> Iterator[ModelPart]:
    """`chosen` says that the folds chose it among several level-1 learners."""
    from workbench.figures.stack_diagram import ROW_HEIGHT, Source, StackDiagram

    (settled, model), metric = fit_level1(result, meta, progress), result.metric
    mixture = model.mixture if isinstance(model, BlendModel) else model
    kept = [one for one in result.members.scores if one.learner not in result.pruned]
    weights = mixture.weights.tolist() if isinstance(mixture, Mixture) else [None] * len(kept)
    sources = [
        Source(
            member_title(one.learner),
            ("member", one.learner.key),
            metric.text(result.score_of(one.predictions)),
            weight,
        )
        for one, weight in zip(kept, weights, strict=True)
    ]
    if isinstance(mixture, Mixture) and (rest := 1 - mixture.weights.sum()) >= _LEAST_SHOWN_WEIGHT:
        sources.append(Source(_GUESS[result.task], None, "", rest))
    wins, top = Counter(choice.meta for choice in result.choices), [f"Level 1: {meta.plain_title}"]
    if chosen:
        top.append(f"Chosen in {wins[meta]:,} of {counted(len(result.choices), 'fold')}")
    lead = f"The members are fitted on {_rows_text(result)}"
    weighed = isinstance(meta, Blend | NumberBlend)
    if isinstance(model, Mixture) and not weighed:
        yield Paragraph(f"{lead}, and count equally.")
    else:
        yield Paragraph(f"{lead}, and level 1 on their held-out predictions.")
    yield from choice_parts(meta, settled, ())
    caption = "The members, with their scores on test rows, and how they are combined."
    plot = plot_of(StackDiagram, StackDiagram.show_stack, sources, metric.title, top)
    yield Figure(caption, (plot,), ROW_HEIGHT * (len(sources) + 1) + 16, title="Diagram")
    if weighed:
        rows = [(one.title, number(one.weight, ".1%")) for one in sources]
        caption = "A member that adds nothing to the others gets little weight, however good it is."
        yield Table("The members' weights", ("Member", "Weight"), rows, caption, most_shown=0)
    labels, learners = result.plan.problem.target.labels, [one.learner for one in kept]
    columns = level1_columns(learners, labels, encoding_of(meta, result.settings))
    for part in model_parts(model, Setting(Vocabulary(list(map(ScaledColumn, columns)), labels))):
        if isinstance(part, Table | Figure):
            part = replace(part, title=f"Level 1: {part.title}")
        yield replace(part, most_shown=_MOST_LEVEL_1_ROWS) if isinstance(part, Table) else part
    if chosen:
        rows = [(full_title(one.learner), number(wins[one.learner])) for one in result.metas]
        caption = (
            "Each fold chose by its own training rows. The saved model has the one chosen most."
        )
        strong = [one.learner for one in result.metas].index(meta)
        yield Table("Which level-1 learner won", ("Level 1", "Folds"), rows, caption, strong)


def _selection(result: StackResult, progress: Progress, withhold: bool) -> Iterator[Table]:
    if not (columns := selected_columns(result, progress)):
        return
    folds = len(result.plan.splits)
    rows = [
        (
            Name(one.printable if withhold else one.name, place, bar=one.folds / folds),
            number(one.folds),
            "yes" if one.final else "no",
        )
        for place, one in enumerate(columns)
    ]
    caption = (
        f"The saved model has {counted(sum(one.final for one in columns), 'column')}, selected on "
        f"{_rows_text(result)}. Each fold selected its own, on its training rows. A column that "
        "few folds selected may be there by chance."
    )
    header = ("Column", f"Folds (of {folds:,})", "In the saved model")
    yield Table("Selected columns", header, rows, caption)
