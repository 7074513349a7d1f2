"""From a finished run to a model to keep. `source` is the table before `recipe`."""

from dataclasses import replace

from workbench.engine.data.findings import serious
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.roles import table_columns
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import METRICS, USUAL_METRIC, Predictions
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.evaluation.rare import detected, rare_class
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.threshold import Threshold
from workbench.engine.evaluation.uncertainty import coverage
from workbench.engine.evaluation.verdict import finds_clause, interval_sentences
from workbench.engine.learners.learner import Learner
from workbench.engine.predicting.relatives import group_names
from workbench.engine.predicting.schema import schema_of
from workbench.engine.predicting.texts import reading_texts
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import fit_member, fit_stack
from workbench.engine.stacking.result import StackResult, full_title

_PICKED_MEMBER = "If it was picked because it scored best there, its scores may be too good."


def keep_stack(
    result: StackResult,
    source: Table,
    recipe: Recipe,
    progress: Progress,
    member: Learner | None = None,
) -> TrainedModel:
    """Fit the stack, or one of its members alone, on all rows, and return it ready to save."""
    progress.report(0, "Fitting on all rows")
    problem = result.plan.problem
    schema = schema_of(source, recipe, problem.predictors, problem.target)
    settings = result.settings.changed(test_table=None)  # those rows are no part of a model
    if member is None or result.alone:
        whole = f"Stack of {counted(len(result.kept()), 'learner')}"
        title, model = result.main.title if result.alone else whole, fit_stack(result, progress)
        tested, verdict, threshold = result.stack, result.verdict, result.threshold_in_use
    else:
        title, model = full_title(member), fit_member(result, member, progress)
        tested = next(s for s in result.members.scores if s.learner == member).predictions
        verdict = _member_verdict(result, tested)
        threshold = result.threshold_of(model.decision_weights)
    scores, summary = _scores(result, tested), _summary(verdict, threshold)
    if costs := settings.mistake_costs:
        summary += f" The cost is {costs.words(len(problem.target.labels))}."
    name = _trained_on(source, recipe)
    trained = TrainedModel(title, name, schema, model, settings, scores, summary, _value(threshold))
    return _knowing_its_table(trained, result, tested)


def keep_pruned(
    result: PruneResult, source: Table, recipe: Recipe, members: tuple[int, ...] = ()
) -> TrainedModel:
    """Return these members as a model to save. By default they are the selected ones."""
    result = result.keeping(members) if members else result
    scores, threshold = {}, result.threshold_in_use
    if error := result.expected_error(result.selected):
        key = "balanced-accuracy" if result.settings.balance else USUAL_METRIC[result.task]
        scores = {key: error.mean if METRICS[key].in_units else 1 - error.mean}
    summary = _summary(f"{result.verdict} It keeps {result.members_text} of the pool.", threshold)
    method = "MBPEP" if result.pool.margin else "Pruned model"
    title = f"{method}: {result.selected.size:,} of {result.settings.pool_size:,} members"
    final, model = result.pool.final, result.model()
    learned = table_columns(result.table, tuple(column.name for column in final.predictors))
    schema = schema_of(source, recipe, learned, final.target)
    settings = result.settings.changed(test_table=None)
    name = _trained_on(source, recipe)
    trained = TrainedModel(title, name, schema, model, settings, scores, summary, _value(threshold))
    return _knowing_its_table(trained, result, None if result.picked else result.main.predictions)


def _summary(verdict: str, threshold: Threshold | None) -> str:
    return f"{verdict} {threshold.sentence}" if threshold else verdict


def _value(threshold: Threshold | None) -> float | None:
    return threshold.value if threshold else None


def _member_verdict(result: StackResult, tested: Predictions) -> str:
    usual = METRICS[USUAL_METRIC[result.task]]
    claim = f"is right on {usual.of(tested):.1%} of the test rows"
    if usual.in_units:
        error = result.plan.problem.target.amount(result.score_of(tested, usual))
        claim = f"has an {usual.noun} of {error} on the test rows"
    if result.settings.costs:
        claim += f", at a mean cost of {result.metric.text(result.score_of(tested))}"
    if (label := rare_class(result.plan, result.two_classes)) is not None:
        claim = f"{finds_clause(detected(result.plan, tested, label))}, and {claim}"
    verdict = f"Predicting {listed([result.plan.problem.target.name])}, it {claim}."
    verdict = " ".join((verdict, *interval_sentences(result, tested)))
    return f"{verdict} {_PICKED_MEMBER}" if len(result.stored) > 1 else verdict


def _knowing_its_table(
    trained: TrainedModel, result: RunResult, tested: Predictions | None
) -> TrainedModel:
    if tested and tested.bounds is not None:
        trained = replace(trained, coverage=coverage(result.plan, tested))
    problem, rows = result.plan.problem, final_rows(result.plan, result.settings)
    if problem.groups is not None:
        names = group_names(result.table, problem.table_rows[rows], problem.groups[rows])
        trained = replace(trained, group_names=names)
    trained = replace(trained, findings=tuple(serious(result.findings)))
    trained, training = reading_texts(trained, problem.samples.take(rows))
    return trained.learned_from(training)


def _scores(result: StackResult, predictions: Predictions) -> dict[str, float]:
    return {key: result.score_of(predictions, metric) for key, metric in result.metrics.items()}


def _trained_on(source: Table, recipe: Recipe) -> str:
    appended = sum(len(step.others) for step in recipe.reshapes if isinstance(step, Append))
    return f"{source.name} and {counted(appended, 'other file')}" if appended else source.name
