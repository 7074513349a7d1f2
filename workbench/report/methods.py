"""What a run did, as paragraphs for a paper."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.engine.data.findings import serious
from workbench.engine.data.problem import Problem, pose_problem
from workbench.engine.data.recipe.columns import PredictNumber
from workbench.engine.data.recipe.learned import Impute
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, joined
from workbench.engine.deep_forest.growth import FOLDS
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.plan import Plan, final_rows
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.threshold import Origin
from workbench.engine.learners.account import DOWN_EVERY_BRANCH
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.pruning.kinds import ON_BEST
from workbench.engine.pruning.result import PruneResult
from workbench.engine.pruning.validation import MOST_VALIDATED
from workbench.engine.pruning.wide import WIDE_KINDS
from workbench.engine.stacking.fits import TRIAL_FOLDS
from workbench.engine.stacking.result import HINDSIGHT, StackResult
from workbench.report.citations import Citations, with_source
from workbench.report.cost_methods import cost_sentences
from workbench.report.document import Section
from workbench.report.explaining_methods import explaining_sentences
from workbench.report.learner_methods import missing_sentences, sampling_sentences, sentences_on
from workbench.report.number_methods import conformal_sentences, scale_sentences, score_sentences
from workbench.report.odds_methods import plain_logistic_sentences
from workbench.report.phrases import (
    BAGGING_SENTENCE,
    BALANCING_SENTENCE,
    NEW_PARAGRAPH,
    TREE_POOLS,
    holdout_clause,
    level1_sentences,
    member_sentences,
    methods_section,
    pruning_sentences,
    rivals_text,
    software_sentence,
    stack_pruning_sentences,
    step_sources,
    steps_text,
)
from workbench.report.risk_methods import risk_sentences
from workbench.report.tuning import choice_sentences

_SCORES = {
    "auc": ("the area under the ROC curve, or AUC", "Hanley and McNeil 1982"),
    "balanced-accuracy": ("balanced accuracy", "Brodersen et al. 2010"),
    "kappa": ("kappa", "Cohen 1960"),
    "mcc": ("the Matthews correlation", "Matthews 1975"),
}
_DIVERSITY = {
    Task.CLASSIFICATION: ("The members' diversity", "Kuncheva and Whitaker 2003"),
    Task.REGRESSION: (
        "The correlation of the members' errors, their ambiguity",
        "Krogh and Vedelsby 1995",
    ),
}
_THRESHOLDS = {
    Origin.USUAL: "{}",
    Origin.VOTES: "{} of the members' votes",
    Origin.BALANCE: "that class's share of the training rows, which was {} for the final model",
    Origin.COSTS: "{}, which follows from the costs",
    Origin.TRAINING: "chosen within each training set, with a median of {}",
    Origin.TEST: "chosen on the test rows, at {}",
    Origin.HAND: "fixed with the test results known, at {}",
}


def run_methods(run: PastRun[Any]) -> Section:
    cite = Citations()
    return methods_section(_sentences(run, cite), cite)


def _sentences(run: PastRun[Any], cite: Citations) -> Iterator[str]:
    """Paragraphs on the data, the model, the test, the statistics, and what explains the model."""
    result = run.result
    problem = pose_problem(result.used_table, result.settings.steps)  # without a test file's rows
    yield from _data(run, problem, cite)
    yield NEW_PARAGRAPH
    model, test = _OWN_SENTENCES[result.kind]
    yield from model(result, cite)
    yield NEW_PARAGRAPH
    yield _performance(result)
    yield from _groups(result, problem)
    yield from test(result, cite)
    yield NEW_PARAGRAPH
    yield from (
        _scores(result, cite) if result.task is Task.CLASSIFICATION else score_sentences(result)
    )
    yield from risk_sentences(result, run.subgroups, cite)
    yield _intervals(result.plan, cite)
    yield from conformal_sentences(result, cite)
    yield NEW_PARAGRAPH
    yield from plain_logistic_sentences(result, cite)
    yield from explaining_sentences(result, cite)
    yield software_sentence(run.versions, result.settings.seed)


def _data(run: PastRun[Any], problem: Problem, cite: Citations) -> Iterator[str]:
    recipe, table = run.recipe, run.result.used_table
    target = f"The continuous target '{problem.target.name}'"
    if problem.target.task is Task.CLASSIFICATION:
        classes = len(np.unique(problem.samples.classes))
        target = f"The class '{problem.target.name}' ({classes:,} classes)"
    yield (
        f"{target} was predicted from {counted(len(problem.predictors), 'predictor')} in "
        f"{len(problem.table_rows):,} rows."
    )
    yield from scale_sentences(run.result)
    yield from table.substitutions
    others = (step for step in recipe.steps if not isinstance(step, PredictNumber))
    if edits := [step for step in others if isinstance(step, Edit) and step.enabled]:
        yield f"The table had first been edited as a whole ({steps_text(edits)})."
    if (missing := np.isnan(problem.samples.values)).any():
        rows = counted(int(missing.any(axis=1).sum()), "row")
        yield f"The predictors had {counted(int(missing.sum()), 'missing value')}, in {rows}."
    if learned := [step for step in recipe.learned_steps if not step.balances]:
        yield f"Preprocessing was fitted on training rows only ({steps_text(learned)})."
        yield from step_sources(learned, cite)
    if table.weights is not None and (table.weights != 1).any():
        yield (
            f"Rows counted by their weights, from {table.weights.min():.3g} to "
            f"{table.weights.max():.3g}, in training and in testing."
        )
    yield from (
        finding.text for finding in serious(run.result.findings) if finding.kind != "groups"
    )


def _groups(result: RunResult, problem: Problem) -> Iterator[str]:
    named = result.used_table.with_role(Role.GROUP)
    found = [finding.text for finding in serious(result.findings) if finding.kind == "groups"]
    if found and not named:
        yield from found
    elif problem.groups is not None:
        groups = counted(int(problem.groups.max()) + 1, "group")
        rows = f"Rows with the same '{named[0].name}'" if named else "Related rows"
        yield f"{rows} stayed on one side of every split ({groups})."


def _fitting(result: RunResult, learners: Sequence[Learner]) -> Iterator[str]:
    yield from sampling_sentences(learners, result.used_table.rows)
    if _meets_missing(result):
        yield from missing_sentences(learners)


def _meets_missing(result: RunResult) -> bool:
    """Whether a missing value reaches the learners, be it only from a test file."""
    filled = any(isinstance(step, Impute) for step in result.settings.steps)
    return not filled and bool(np.isnan(result.plan.problem.samples.values).any())


def _scores(result: RunResult, cite: Citations) -> Iterator[str]:
    scores = [
        f"{words} ({cite(work)})" for key, (words, work) in _SCORES.items() if key in result.metrics
    ]
    yield f"The scores included {joined(scores)}."
    if result.judged_by_class:
        yield (
            "As the classes were unbalanced, the model was tested against guessing by balanced "
            "accuracy and AUC."
        )
    if result.plan.folds:
        yield (
            "AUC was the mean of the folds' own, each weighted by its pairs of a positive and a "
            "negative row, divided by its rows. If too many folds lacked a class, their rows were "
            "pooled, and differences that the folds' base rates could explain counted as ties."
        )


def _performance(result: RunResult) -> str:
    clause = holdout_clause(result.settings, result.plan)
    return f"Performance was measured as {result.metric.noun}, {clause}."


def _threshold(result: RunResult) -> Iterator[str]:
    if threshold := result.threshold_in_use:
        how = _THRESHOLDS[threshold.origin].format(threshold.text)
        yield f"The threshold for calling a row '{threshold.positive}' was {how}."


def _intervals(plan: Plan, cite: Citations) -> str:
    source = "the scores of the splits"
    if not plan.averaged:
        blocks = counted(len(np.unique(plan.blocks)), "block")
        source = f"a jackknife ({cite('Efron and Stein 1981')}) over {blocks} of test rows"
    if plan.overlap:
        source += f", corrected for overlapping training sets ({cite('Nadeau and Bengio 2003')})"
    share = "The interval of a bounded score"
    if plan.problem.target.task is Task.REGRESSION:
        share = (
            "The intervals of RMSE, MAE and 1 − R² were symmetric on the log scale. "
            "That of a coverage"
        )
    return (
        f"95% intervals and paired two-sided t-tests came from {source}. {share} was that of "
        f"{cite.named('Wilson 1927')} for the effective number of independent rows."
    )


def _stacking(result: StackResult, cite: Citations) -> Iterator[str]:
    settings, nested = result.settings, result.settings.protocol == "nested"
    members, metas = [run.learner for run in result.runs], [s.learner for s in result.metas]
    yield from member_sentences(members, bool(metas), cite)
    yield from choice_sentences(result.runs)
    yield from _fitting(result, members)
    if result.task is Task.CLASSIFICATION:
        yield from _calibration(result, cite)
    if deep := [one for one in (*members, *metas) if isinstance(one, DeepForest)]:
        yield from dict.fromkeys(_cascade(one, one.forests) for one in deep)
    if any(one.pruning != "none" for one in deep):
        source = cite.named("Hu et al. 2019")
        yield f"Its last layer was pruned on those rows too, following {source}."
    yield from level1_sentences(metas, settings.meta_input, cite)
    if len(metas) > 1:
        where = f"in {TRIAL_FOLDS}-fold cross-validation within each training set"
        yield (
            f"The level-1 learner with the best {result.metric.noun} was chosen "
            f"{where if nested else 'on the test rows'}."
        )
    if metas and settings.limit:
        yield from stack_pruning_sentences(settings.limit, cite, result.task)
        kept = joined([run.learner.label for run in result.kept()])
        yield f"The final model's members were chosen in the same way, and were {kept}."
    if settings.balance:
        yield BALANCING_SENTENCE
        if not (result.two_classes or settings.costs):
            yield "Each probability was divided by its class's share before the largest was taken."
    yield from cost_sentences(result, cite)
    yield from _threshold(result)


def _calibration(result: StackResult, cite: Citations) -> Iterator[str]:
    settings, members = result.settings, [run.learner for run in result.runs]

    def scaling(learner: Learner) -> str:
        if not (learner.needs_calibration or settings.balance):
            return ""
        factors = ", with a factor for each class," if settings.balance else ""
        return (
            f"probabilities were calibrated by temperature scaling ({cite('Guo et al. 2017')})"
            f"{factors} on held-out predictions for the training rows"
        )

    if result.alone and not settings.calibrates_alone(members[0]):
        if settings.balance:
            yield "The probabilities were rescaled to the classes' shares of the training rows."
        else:
            yield "The probabilities were the learner's own, and were not calibrated."
    else:
        yield from sentences_on(members, scaling)


def _stack_test(result: StackResult, cite: Citations) -> Iterator[str]:
    nested = result.settings.protocol == "nested"
    if result.alone:
        yield from _alone(result)
        return
    if nested:
        yield (
            "Level 1 was trained on predictions from inner folds of the training rows, so that no "
            f"test row entered any {'fit' if result.hindsight else 'fit or choice'}."
        )
        most = result.settings.inner_rows
        if any(len(split.training) > most for split in result.plan.splits):
            yield f"Each fit on inner folds used at most {most:,} rows, drawn at random."
    else:
        yield (
            f"As in {cite.named('Lanes et al. 2017')}, level 1 was cross-validated on predictions "
            "from members that had seen its test rows, so the stack's scores are optimistic."
        )
    if result.hindsight:
        yield HINDSIGHT
    best = "each training set" if nested else "the test rows"
    yield f"The stack was compared with the member that did best on {best}."
    if len(result.runs) > 1:
        yield (
            f"{with_source(*_DIVERSITY[result.task], cite)} and the gain over the "
            "best of them were computed on the test rows, following "
            f"{cite.named('Lanes et al. 2017')}."
        )


def _alone(result: StackResult) -> Iterator[str]:
    if result.optimistic:
        yield "As the test rows shaped the threshold or the calibration, the scores are optimistic."
    else:
        yield f"No test row entered any {'fit' if result.hindsight else 'fit or choice'}."
    if result.hindsight:
        yield HINDSIGHT


def _pruning(result: PruneResult, cite: Citations) -> Iterator[str]:
    settings, pool = result.settings, result.pool.final.validated
    rows = len(final_rows(result.plan, settings))
    wide = not {ON_BEST, *(kind.title for kind in WIDE_KINDS)}.isdisjoint(pool.kinds)
    yield from pruning_sentences(settings, cite, wide)
    if settings.pool not in TREE_POOLS:
        yield from _fitting(result, settings.learners)
    elif _meets_missing(result):
        yield f"In a split on one predictor, a missing value {DOWN_EVERY_BRANCH}."
    if settings.uses("margin") and settings.margin == "if-helpful":
        yield f"The final model {'used' if result.pool.margin else 'did not use'} MCP."
    if pool.cascade:
        yield _cascade(settings, settings.pool_size)
        yield f"The final model had {counted(len(pool.cascade.layers) + 1, 'layer')}."
    elif rows > settings.most_rows:
        yield f"A bootstrap sample drew at most {settings.most_rows:,} rows."
    if len(pool.rows) == MOST_VALIDATED < rows:
        yield f"At most {MOST_VALIDATED:,} rows, drawn at random, were validation rows."
    elif settings.validation == "out-of-bag" and len(pool.rows) < rows:
        used = "classes" if result.plan.problem.target.labels else "target"
        yield (
            f"The preprocessing used the {used}, so it was fitted on two thirds of the training "
            "rows, and only the other third validated the members."
        )
    if settings.balance:
        yield "Classes were given equal weight in training, in the search and in the errors."
    yield from _threshold(result)


def _prune_test(result: PruneResult, cite: Citations) -> Iterator[str]:
    settings = result.settings
    if (
        settings.test == "thirds"
        and len(final_rows(result.plan, settings)) > 3 * settings.most_rows
    ):
        yield f"Each split was tested on {settings.most_rows:,} of its held-out rows."
    yield "No test row entered any fit or choice that was scored on it."
    if settings.test != "file":
        yield "The final pool was then built from all rows."
    if result.picked:
        yield _picked(result)
    others = rivals_text((name for name in result.methods if name != "mbpep"), cite)
    yield f"These were tested on the same rows: {others}."
    yield BAGGING_SENTENCE


def _picked(result: PruneResult) -> str:
    kept = f"In place of the search's own choice, {counted(result.selected.size, 'member')}"
    if result.expected_error(result.selected):
        return (
            f"{kept} of the final pool made the model: a point of the Pareto front that was picked "
            "with the test results known. Its error was taken from each split's best subset of at "
            "most that size, and may be optimistic."
        )
    return f"{kept} of the final pool made the model. This subset was made by hand, and not tested."


def _cascade(options: CascadeOptions, forests: int) -> str:
    what = {"sequence": "a sequence", "image": "an image"}.get(options.scan)
    return (
        f"The deep forest {f'scanned the numeric predictors as {what}, and ' if what else ''}had "
        f"layers of {forests:,} forests of {counted(options.trees, 'tree')}; each forest left out "
        f"one of at most {FOLDS} folds of the training rows, and layers were added, up to "
        f"{options.most_layers}, while the accuracy on the rows left out rose."
    )


_Sentences = Callable[..., Iterator[str]]
_OWN_SENTENCES: dict[str, tuple[_Sentences, _Sentences]] = {
    "stack": (_stacking, _stack_test),
    "prune": (_pruning, _prune_test),
}
"""For each kind of run: on its model, and on its test."""
