"""What the methods paragraphs of a run and of a study both say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from workbench.engine.checks.advice import names_of
from workbench.engine.data.recipe.step import Learned, Step
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, joined, listed
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.places import coordinates_for
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.settings import LONG, USUAL_REPEATS, PruneSettings
from workbench.engine.stacking.limit import TOLERANCE, Limit
from workbench.report.citations import Citations, with_source
from workbench.report.document import Paragraph, Section
from workbench.report.learner_methods import input_sentences, learners_text

_ENCODINGS = {
    "probabilities": ("class probabilities", "Ting and Witten 1999"),
    "extended": ("extended class probabilities", "Džeroski and Ženko 2004"),
    "labels": ("predicted classes", ""),
    "votes": ("predicted classes", ""),
    "paper": ("predicted classes and confidences", "Lanes et al. 2017"),
}
TREE_POOLS = {
    "mixed": ("CARTs and oblique decision trees", "Breiman et al. 1984"),
    "cart": ("CART trees", "Breiman et al. 1984"),
    "rf": ("random-forest trees", "Breiman 2001"),
    "extra-trees": ("extremely randomised trees", "Geurts et al. 2006"),
    "deep-forest": ("forests in the last layer of a deep forest", "Zhou and Feng 2017"),
}
NEW_PARAGRAPH = "\n"
"""Stands among the sentences where a paragraph ends."""
BALANCING_SENTENCE = (
    "Classes were given equal weight within the training rows, by reweighting rather than "
    "resampling."
)
BAGGING_SENTENCE = "Full bagging was as many plain CARTs as the pool had members."


def methods_section(sentences: Iterable[str], cite: Citations) -> Section:
    """The paragraphs of these sentences, and the works that they cited as they were made."""
    parts = groupby(sentences, lambda sentence: sentence == NEW_PARAGRAPH)
    paragraphs = [Paragraph(" ".join(some)) for is_break, some in parts if not is_break]
    references = [Paragraph(work, "reference") for work in cite.references]
    return Section("Methods", [*paragraphs, Section("References", references)])


def software_sentence(versions: Mapping[str, str], seed: int) -> str:
    version = versions["ensemble-workbench"]
    return f"The analysis used Ensemble Workbench {version}, with random seed {seed}."


def member_sentences(members: Sequence[Learner], stacked: bool, cite: Citations) -> Iterator[str]:
    if stacked:
        yield (
            f"Stacked generalisation ({cite('Wolpert 1992')}) was applied to "
            f"{counted(len(members), 'member')}: {learners_text(members, cite)}."
        )
        yield NEW_PARAGRAPH
    else:
        yield f"One learner was used, without stacking: {learners_text(members, cite)}."
    yield from input_sentences(members)


def level1_sentences(
    metas: Sequence[Learner], usual_encoding: str, cite: Citations
) -> Iterator[str]:
    if metas:
        yield NEW_PARAGRAPH
    for encoding in dict.fromkeys(meta.encoding or usual_encoding for meta in metas):
        takers = [meta for meta in metas if (meta.encoding or usual_encoding) == encoding]
        given = "predictions"
        if metas[0].task is Task.CLASSIFICATION:
            given = with_source(*_ENCODINGS[encoding], cite)
        which = "this learner" if len(takers) == 1 else "each of these learners"
        yield (
            f"At level 1, the members' {given} were the input of {which}: "
            f"{learners_text(takers, cite)}."
        )


def stack_pruning_sentences(
    limit: Limit | None, cite: Citations, task: Task = Task.CLASSIFICATION
) -> Iterator[str]:
    if not limit:
        return
    price = "their measured prediction time" if limit.prices else "their number"
    loss = "Brier score" if task is Task.CLASSIFICATION else "mean squared error"
    yield (
        f"The stack was pruned by a Pareto search ({cite('Qian et al. 2015')}) over subsets of its "
        f"members, which minimised {price} and the {loss} of their best weighted average."
    )
    rule = f"the smallest subset whose {loss} was within {TOLERANCE:.0%} of the lowest"
    if limit.most:
        rule = f"the best subset with {limit.words}"
    yield (
        f"Each training set kept {rule}, judged on held-out predictions for its own rows, and the "
        "scores are those of that procedure."
    )


def _mixed_for_numbers(cite: Citations, wide: bool) -> Iterator[str]:
    extra = with_source(*TREE_POOLS["extra-trees"], cite)
    kinds = [
        with_source(*TREE_POOLS["cart"], cite),
        *([] if wide else [extra]),
        f"ridge regressions ({cite('Hoerl and Kennard 1970')}), each of which chose its penalty "
        "within its own sample",
        "such regressions with an extremely randomised tree fitted to their residuals",
    ]
    if wide:
        kinds.append("the last kind on the 8 columns that went best with the target in its sample")
    yield f"Its members were of these kinds, in equal shares: {'; '.join(kinds)}."


def pruning_sentences(
    settings: PruneSettings, cite: Citations, wide: bool = False
) -> Iterator[str]:
    deep = settings.pool == "deep-forest"
    votes = settings.uses("margin")
    members = "classifiers" if votes else "regression models"
    if settings.pool in TREE_POOLS and (votes or settings.pool != "mixed"):
        members = with_source(*TREE_POOLS[settings.pool], cite)
    trained = "trained" if deep else f"trained on bootstrap samples ({cite('Breiman 1996b')})"
    search = f"the Pareto search of {cite.named('Qian et al. 2015')}"
    mbpep = f"margin-based Pareto ensemble pruning (MBPEP; {cite('Hu et al. 2019')})"
    how = f"{search}, which is the first stage of {mbpep}"
    if settings.margin == "always":
        how = f"{mbpep}, with {search}"
    yield f"A pool of {settings.pool_size:,} {members} was {trained}, and pruned by {how}."
    if settings.pool == "mixed" and not votes:
        yield from _mixed_for_numbers(cite, wide)
    elif wide:
        yield (
            "As the table was wide, the oblique trees split on ridge discriminants of the best 4 "
            "or 32 columns of their bootstrap sample, or of 256 random ones. Each kind's share of "
            "the pool followed its out-of-bag Brier score."
        )
    if settings.pool not in TREE_POOLS:
        yield f"Its members were of these kinds, in turn: {learners_text(settings.learners, cite)}."
        yield from input_sentences(settings.learners)
    loss = {
        "smooth": "the Brier score of its vote shares",
        "votes": "the error of its majority vote",
    }[settings.loss]
    if not votes:
        loss = "the estimated squared error of its members' mean, which was its prediction"
    rows = f"each member's out-of-{'fold' if deep else 'bag'} rows"
    if settings.validation == "set-aside":
        rows = "half of the training rows, which were set aside from the pool's training"
    subset = "the subset"
    if settings.most_kept < settings.pool_size:
        subset += f" of at most {counted(settings.most_kept, 'member')}"
    yield (
        f"The search minimised the ensemble's size and {loss}, measured on {rows}, "
        f"and {subset} with the lowest such error was kept."
    )
    if not votes:
        return
    when = {
        "always": "was then applied",
        "never": "was not part of the pruned ensemble",
        "if-helpful": "was applied only where it helped on the validation rows",
    }[settings.margin]
    yield (
        "Margin criterion pruning (MCP), reconstructed from the description by "
        f"{cite.named('Hu et al. 2019')} with {counted(settings.neighbours, 'neighbour')} and "
        f"threshold {settings.threshold:g}, {when}."
    )


def holdout_clause(settings: EvaluationSettings, plan: Plan | None = None) -> str:
    """How the rows were held out, as words that can follow "tested". A study has no one plan."""
    repeats, on_long = len(plan.repeats) if plan else settings.repeats, ""
    if not repeats:
        repeats, on_long = (
            USUAL_REPEATS,
            f" (only once in a table of {LONG:,} independent rows or more)",
        )
    strata = " (the strata were the target's deciles)" if settings.task is Task.REGRESSION else ""
    if settings.test == "thirds" and not (plan and plan.folds):
        splits = counted(repeats, "stratified random split")
        return f"on {splits}{strata}, with a third of the rows held out{on_long}"
    if settings.test == "folds":
        clause = f"by stratified {plan.folds if plan else settings.folds}-fold cross-validation"
        return clause + strata + (f", repeated {repeats} times{on_long}" if repeats > 1 else "")
    if settings.test in ("leave-one-out", "thirds"):
        unit = "group" if plan and plan.problem.groups is not None else "row"
        return f"by leaving out one {unit} at a time"
    if settings.test == "place":
        axes = listed(names_of(coordinates_for(plan.source, settings))) if plan else "coordinates"
        return (
            f"by spatial cross-validation, in which the rows were cut by {axes} into "
            f"{plan.folds if plan else settings.folds} blocks of similar size, each tested in turn"
        )
    order = f"by '{settings.time_column}'" if settings.time_column else "in the file's order"
    which = {
        "split": f"held out by one stratified random split{strata}",
        "time": f"that came last {order}",
    }
    if plan is None:
        return f"on the {settings.test_percent}% of the rows {which[settings.test]}"
    which["file"] = f"of a separate table, '{plan.source.name}'"
    [(_, training, test)] = plan.splits
    return (
        f"on {counted(len(test), 'row')} {which[settings.test]}, after training on "
        f"{len(training):,}"
    )


def rivals_text(names: Iterable[str], cite: Citations) -> str:
    """A method that comes again, after other stages, is cited only the first time."""
    texts, met = [], set[str]()
    for method in (METHODS[name] for name in names):
        work = "" if method.selector in met else method.citation
        texts.append(with_source(in_a_sentence(method.title), work, cite))
        met |= {method.selector} - {""}
    return joined(texts)


def steps_text(steps: Iterable[Step]) -> str:
    return "; ".join(in_a_sentence(step.describe()) for step in steps)


def step_sources(steps: Iterable[Step], cite: Citations) -> Iterator[str]:
    """Cite the published methods among these steps, if there are any."""
    works = dict.fromkeys(s.citation for s in steps if isinstance(s, Learned) and s.citation)
    if works:
        yield f"The preprocessing followed {joined([cite.named(work) for work in works])}."


def in_a_sentence(title: str) -> str:
    """The title with a small first letter, unless it begins with a name or an abbreviation."""
    is_name = not title[1:2].islower() or title.startswith(("Pareto", "Savitzky", "AdaBoost"))
    return title if is_name else title[0].lower() + title[1:]
