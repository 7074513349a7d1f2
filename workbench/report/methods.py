"""What a run did, as a paragraph for a paper."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from workbench.engine.data.findings import serious
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.learned import Impute
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Role
from workbench.engine.data.wording import counted, joined
from workbench.engine.deep_forest.growth import FOLDS
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.plan import Plan, final_rows
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.threshold import Origin
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.engine.pruning.validation import MOST_VALIDATED
from workbench.engine.stacking.fits import MOST_INNER_ROWS, TRIAL_FOLDS
from workbench.engine.stacking.result import HINDSIGHT, StackResult
from workbench.report.citations import Citations
from workbench.report.cost_methods import cost_sentences
from workbench.report.document import Section
from workbench.report.explaining_methods import explaining_sentences
from workbench.report.odds_methods import plain_logistic_sentences
from workbench.report.phrases import (
    BAGGING_SENTENCE,
    holdout_clause,
    in_a_sentence,
    methods_section,
    pruning_sentences,
    software_sentence,
    stacking_sentences,
    step_sources,
    steps_text,
)
from workbench.report.risk_methods import risk_sentences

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
    result, recipe, table = run.result, run.recipe, run.result.used_table
    problem = pose_problem(table, result.settings.steps)  # The plan's has a test file's rows too.
    yield (
        f"The class '{problem.target.name}' ({len(np.unique(problem.samples.classes)):,} classes) "
        f"was predicted from {counted(len(problem.predictors), 'predictor')} in "
        f"{len(problem.table_rows):,} rows."
    )
    yield from table.substitutions
    if edits := [step for step in recipe.steps if isinstance(step, Edit) and step.enabled]:
        yield f"The table had first been edited as a whole ({steps_text(edits)})."
    if learned := [step for step in recipe.learned_steps if not step.balances]:
        yield f"Preprocessing was fitted on training rows only ({steps_text(learned)})."
        yield from step_sources(learned, cite)
    if missing := int(np.isnan(problem.samples.values).sum()):
        filled = any(isinstance(step, Impute) for step in recipe.learned_steps)
        how = "filled from the training rows" if filled else "left to each learner's own rule"
        yield f"Missing values ({missing:,}) were {how}."
    if table.weights is not None and (table.weights != 1).any():
        yield "Rows counted by their weights, in training and in testing."
    yield from _OWN_SENTENCES[result.kind](result, cite)
    yield _intervals(result.plan, cite)
    yield from risk_sentences(result, run.subgroups, cite)
    yield from plain_logistic_sentences(result, cite)
    if result.judged_by_class:
        yield (
            "As the classes were unbalanced, the model was tested against guessing by balanced "
            "accuracy and AUC."
        )
    if result.plan.folds and (result.balanced_scores or result.settings.metric_key == "auc"):
        yield (
            "AUC was the mean of the folds' own, weighted by their sizes. If too many folds lacked "
            "a class, their rows were pooled, and differences that the folds' base rates could "
            "explain counted as ties."
        )
    yield from (finding.text for finding in serious(result.findings))
    if problem.groups is not None and "groups" not in [f.kind for f in serious(result.findings)]:
        groups, named = counted(int(problem.groups.max()) + 1, "group"), table.with_role(Role.GROUP)
        rows = f"Rows with the same '{named[0].name}'" if named else "Related rows"
        yield f"{rows} stayed on one side of every split ({groups})."
    yield from explaining_sentences(result, cite)
    yield software_sentence(run.versions, result.settings.seed)


def _performance(result: RunResult) -> str:
    clause = holdout_clause(result.settings, result.plan)
    return f"Performance was measured as {result.metric.noun}, {clause}."


def _threshold(result: RunResult) -> Iterator[str]:
    if threshold := result.threshold_in_use:
        how = _THRESHOLDS[threshold.origin].format(threshold.text)
        yield f"The threshold for calling a row '{threshold.positive}' was {how}."


def _intervals(plan: Plan, cite: Citations) -> str:
    source = f"a jackknife over {counted(len(np.unique(plan.blocks)), 'block')} of test rows"
    if plan.averaged:
        source = "the scores of the splits"
    if plan.overlap:
        source += f", corrected for overlapping training sets ({cite('Nadeau and Bengio 2003')})"
    return (
        f"95% intervals and paired two-sided t-tests came from {source}. The interval of a "
        f"bounded score was that of {cite.named('Wilson 1927')} for the effective number of "
        "independent rows."
    )


def _stacking(result: StackResult, cite: Citations) -> Iterator[str]:
    settings, nested = result.settings, result.settings.protocol == "nested"
    members, metas = [run.learner for run in result.runs], [s.learner for s in result.metas]
    yield from stacking_sentences(members, metas, settings.meta_input, cite)
    if deep := [one for one in (*members, *metas) if isinstance(one, DeepForest)]:
        yield from dict.fromkeys(_cascade(one, one.forests) for one in deep)
    if any(one.pruning != "none" for one in deep):
        source = cite.named("Hu et al. 2019")
        yield f"Its last layer was pruned on those rows too, following {source}."
    if len(metas) > 1:
        where = f"in {TRIAL_FOLDS}-fold cross-validation within each training set"
        yield (
            f"The level-1 learner with the best {result.metric.noun} was chosen "
            f"{where if nested else 'on the test rows'}."
        )
    if settings.balance:
        yield "Classes were given equal weight within the training rows."
        if not (result.two_classes or settings.costs):
            yield "Each probability was divided by its class's share before the largest was taken."
    yield from cost_sentences(result, cite)
    yield from _threshold(result)
    yield _performance(result)
    if result.alone:
        yield from _alone(result)
        return
    if nested:
        yield (
            "Level 1 was trained on predictions from inner folds of the training rows, so that no "
            f"test row entered any {'fit' if result.hindsight else 'fit or choice'}."
        )
        if any(len(split.training) > MOST_INNER_ROWS for split in result.plan.splits):
            yield f"Each fit on inner folds used at most {MOST_INNER_ROWS:,} rows, drawn at random."
    else:
        yield (
            f"As in {cite.named('Lanes et al. 2017')}, level 1 was cross-validated on predictions "
            "from members that had seen its test rows, so the stack's scores are optimistic."
        )
    if result.hindsight:
        yield HINDSIGHT
    best = "each training set" if nested else "the test rows"
    yield f"The stack was compared with the member that did best on {best}."
    if len(members) > 1:
        yield (
            f"The members' diversity ({cite('Kuncheva and Whitaker 2003')}) and the gain over the "
            "best of them were computed on the test rows, following "
            f"{cite.named('Lanes et al. 2017')}."
        )


def _alone(result: StackResult) -> Iterator[str]:
    if result.settings.calibrates_alone(result.runs[0].learner):
        yield "The probabilities were calibrated on held-out predictions for the training rows."
    elif result.settings.balance:
        yield "The probabilities were rescaled to the classes' shares of the training rows."
    else:
        yield "The probabilities were the learner's own, and were not calibrated."
    if result.optimistic:
        yield "As the test rows shaped the threshold or the calibration, the scores are optimistic."
    else:
        yield f"No test row entered any {'fit' if result.hindsight else 'fit or choice'}."
    if result.hindsight:
        yield HINDSIGHT


def _pruning(result: PruneResult, cite: Citations) -> Iterator[str]:
    settings, pool = result.settings, result.pool.final.validated
    rows = len(final_rows(result.plan, settings))
    yield from pruning_sentences(settings, cite)
    if settings.margin == "if-helpful":
        yield f"The final model {'used' if result.pool.margin else 'did not use'} MCP."
    if pool.cascade:
        yield _cascade(settings, settings.pool_size)
        yield f"The final model had {counted(len(pool.cascade.layers) + 1, 'layer')}."
    elif rows > settings.most_rows:
        yield f"A bootstrap sample drew at most {settings.most_rows:,} rows."
    if len(pool.rows) == MOST_VALIDATED < rows:
        yield f"At most {MOST_VALIDATED:,} rows, drawn at random, were validation rows."
    elif settings.validation == "out-of-bag" and len(pool.rows) < rows:
        yield (
            "The preprocessing used the classes, so it was fitted on two thirds of the training "
            "rows, and only the other third validated the members."
        )
    if settings.balance:
        yield "Classes were given equal weight in training, in the search and in the errors."
    yield from _threshold(result)
    yield _performance(result)
    if settings.test == "thirds" and rows > 3 * settings.most_rows:
        yield f"Each split was tested on {settings.most_rows:,} of its held-out rows."
    yield "No test row entered any fit or choice that was scored on it."
    if settings.test != "file":
        yield "The final pool was then built from all rows."
    if result.picked:
        yield _picked(result)
    others = [in_a_sentence(METHODS[name].title) for name in result.methods if name != "mbpep"]
    yield f"These were tested on the same rows: {joined(others)}."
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


_OWN_SENTENCES: dict[str, Callable[..., Iterator[str]]] = {"stack": _stacking, "prune": _pruning}
