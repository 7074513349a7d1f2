"""What a run did, as a paragraph for a paper."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.data.recipe.learned import Impute
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Role, Table
from workbench.engine.data.wording import counted, joined
from workbench.engine.deep_forest.growth import FOLDS
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.evaluation.history import PastRun
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.pruning.judging import MOST_JUDGES
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.engine.stacking.fits import MOST_INNER_ROWS, TRIAL_FOLDS
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.variants import threshold_by_hand
from workbench.report.phrases import (
    BAGGING_SENTENCE,
    in_a_sentence,
    learners_text,
    level_1_sentences,
    pruning_clause,
    software_sentence,
    steps_text,
)


def methods_text(run: PastRun[Any], table: Table, problem: Problem) -> str:
    result, recipe = run.result, run.recipe
    classes = len(np.unique(problem.samples.classes))
    sentences = [
        f"The class '{problem.target.name}' ({classes:,} classes) was predicted from "
        f"{counted(len(problem.predictors), 'predictor')} in {len(problem.table_rows):,} rows."
    ]
    sentences += table.substitutions
    if edits := [step for step in recipe.steps if isinstance(step, Edit) and step.enabled]:
        sentences.append(f"The table had first been edited as a whole ({steps_text(edits)}).")
    if learned := [step for step in recipe.learned_steps if not step.balances]:
        sentences.append(f"Preprocessing was fitted on training rows only ({steps_text(learned)}).")
    if gaps := int(np.isnan(problem.samples.values).sum()):
        filled = any(isinstance(step, Impute) for step in recipe.learned_steps)
        how = "filled from the training rows" if filled else "left to each learner's own rule"
        sentences.append(f"Missing values ({gaps:,}) were {how}.")
    if table.weights is not None and (table.weights != 1).any():
        sentences.append("Rows counted by their weights, in training and in testing.")
    sentences += _stacking(result) if isinstance(result, StackResult) else _pruning(result, problem)
    for group in table.with_role(Role.GROUP):
        groups = counted(len(np.unique(np.asarray(problem.groups))), "group")
        sentences.append(
            f"Rows with the same '{group.name}' stayed on one side of every split ({groups})."
        )
    sentences.append(software_sentence(run.versions, result.settings.seed))
    return " ".join(sentences)


def _stacking(result: StackResult) -> Iterable[str]:
    settings, metric = result.settings, in_a_sentence(result.metric.title)
    members, metas = [run.learner for run in result.runs], [s.learner for s in result.metas]
    nested = settings.protocol == "nested"
    yield (
        f"Stacked generalisation (Wolpert 1992) was applied to {counted(len(members), 'member')}: "
        f"{learners_text(members)}."
    )
    if deep := [one for one in (*members, *metas) if isinstance(one, DeepForest)]:
        yield from dict.fromkeys(_cascade(one, one.forests) for one in deep)
    if any(one.pruning != "none" for one in deep):
        yield "Its last layer was pruned on those rows too, following Hu et al. (2019)."
    yield from level_1_sentences(metas, settings.meta_input)
    if len(metas) > 1:
        where = f"in {TRIAL_FOLDS}-fold cross-validation within each training set"
        yield (
            f"The level-1 learner with the best {metric} was chosen "
            f"{where if nested else 'on the test rows'}."
        )
    if settings.balance:
        yield "Classes were given equal weight within the training rows."
    if result.two_classes and result.threshold is not None:
        positive = result.plan.problem.target.labels[result.two_classes[0]]
        if threshold_by_hand(result) is not None:
            how = "fixed with the test results known, at"
        elif nested:
            how = "chosen within each training set, with a median of"
        else:
            how = "chosen on the test rows, at"
        yield f"The threshold for calling a row '{positive}' was {how} {result.threshold:.3f}."
    yield f"Performance was measured as {metric}, {_test(result)}."
    if nested:
        yield (
            "Level 1 was trained on predictions from inner folds of the training rows, so that no "
            "test row entered any fit" + ("." if result.hindsight else " or choice.")
        )
        if any(len(split.training) > MOST_INNER_ROWS for split in result.plan.splits):
            yield f"Each fit on inner folds used at most {MOST_INNER_ROWS:,} rows, drawn at random."
    else:
        yield (
            "As in Lanes et al. (2017), level 1 was cross-validated on predictions from members "
            "that had seen its test rows, so the stack's scores are optimistic."
        )
    if result.hindsight:
        yield "This variant was picked after a look at the test results, so it may be flattered."
    yield (
        "95% intervals and two-sided t-tests came from a jackknife over "
        f"{counted(len(np.unique(result.plan.blocks)), 'block')} of test rows"
        + ", corrected for overlapping training sets (Nadeau and Bengio 2003)"
        * (result.plan.overlap > 0)
        + "; an interval of a percentage was widened to at least that of Wilson (1927)."
    )
    best = "each training set" if nested else "the test rows"
    yield f"The stack was compared with the member that did best on {best}."
    if len(members) > 1:
        yield (
            "The members' diversity (Kuncheva and Whitaker 2003) and the gain over the best of "
            "them were computed on the test rows, following Lanes et al. (2017)."
        )


def _test(result: StackResult) -> str:
    settings, plan = result.settings, result.plan
    if settings.test == "folds":
        repeats = f", repeated {settings.repeats} times" * (settings.repeats > 1)
        return f"by stratified {plan.folds}-fold cross-validation{repeats}"
    if settings.test == "leave-one-out":
        return f"by leaving out one {'row' if plan.problem.groups is None else 'group'} at a time"
    order = f"by '{settings.time_column}'" if settings.time_column else "in the file's order"
    which = {
        "split": "held out by one stratified random split",
        "time": f"that came last {order}",
        "file": f"of a separate table, '{plan.source.name}'",
    }[settings.test]
    [split] = plan.splits
    return (
        f"on {counted(len(split.test), 'row')} {which}, after training on {len(split.training):,}"
    )


def _pruning(result: PruneResult, problem: Problem) -> Iterable[str]:
    settings = result.settings
    cascade = result.pool.final.judged.cascade
    yield f"A {pruning_clause(settings)}."
    if cascade:
        yield _cascade(settings, settings.pool_size)
        yield f"The final model had {counted(len(cascade.layers) + 1, 'layer')}."
    loss = "a smooth (squared) error of the vote shares" if settings.loss == "smooth" else ""
    judges = "half of the training rows, which were set aside from the pool's training"
    if settings.validation == "out-of-bag":
        judges = f"each member's out-of-{'fold' if cascade else 'bag'} rows"
    if len(result.pool.final.table_rows) == MOST_JUDGES < len(problem.table_rows):
        judges += f" (at most {MOST_JUDGES:,} rows, drawn at random)"
    limit = f" of at most {counted(settings.most_kept, 'member')}"
    yield (
        f"The search minimised the ensemble's size and {loss or 'the error of its majority vote'}, "
        f"judged on {judges}, and the subset{limit * (settings.most_kept < settings.pool_size)} "
        "with the lowest such error was kept."
    )
    when = {
        "always": "was then applied",
        "never": "was not part of the pruned ensemble",
        "if-helpful": "was applied only where it helped on the judging rows, which in the final "
        f"model it did{'' if result.pool.margin else ' not'}",
    }[settings.margin]
    yield (
        "Margin criterion pruning (MCP), reconstructed from the description by Hu et al. (2019) "
        f"with {counted(settings.neighbours, 'neighbour')} and threshold {settings.threshold:g}, "
        f"{when}."
    )
    if settings.balance:
        yield "Classes were given equal weight in training, in the search and in the errors."
    yield (
        f"The whole procedure was tested on {counted(settings.repeats, 'stratified random split')}"
        ", with a third of the rows held out from every fit and choice; the final pool was then "
        "built from all rows."
    )
    if len(problem.table_rows) > settings.most_rows and not cascade:
        yield f"A bootstrap sample drew at most {settings.most_rows:,} rows."
    if len(problem.table_rows) > 3 * settings.most_rows:
        yield f"Each split was tested on {settings.most_rows:,} of its held-out rows."
    others = [in_a_sentence(METHODS[name].title) for name in result.methods if name != "mbpep"]
    yield f"These were tested on the same splits: {joined(others)}."
    yield BAGGING_SENTENCE
    yield (
        "95% intervals allowed for the overlap of the splits (Nadeau and Bengio 2003), and were "
        "widened to at least those of Wilson (1927)."
        if settings.repeats > 1
        else "95% intervals were those of Wilson (1927)."
    )


def _cascade(options: CascadeOptions, forests: int) -> str:
    what = {"sequence": "a sequence", "image": "an image"}.get(options.scan)
    return (
        f"The deep forest {f'scanned the numeric predictors as {what}, and ' if what else ''}had "
        f"layers of {forests:,} forests of {counted(options.trees, 'tree')}; each forest left out "
        f"one of at most {FOLDS} folds of the training rows, and layers were added, up to "
        f"{options.most_layers}, while the accuracy on the rows left out rose."
    )
