"""From a finished run to a model to keep. `source` is the table before `recipe`."""

from workbench.engine.data.findings import serious
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.roles import table_columns
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.rare import detected, rare_class
from workbench.engine.evaluation.verdict import finds_clause, interval_text
from workbench.engine.learners.learner import Learner
from workbench.engine.predicting.schema import schema_of
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import fit_member, fit_stack
from workbench.engine.stacking.result import StackResult, full_title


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
    if member is None:
        title = f"Stack of {counted(len(result.runs), 'learner')}"
        model = fit_stack(result, progress)
        scores, summary, threshold = _scores(result, result.stack), result.verdict, result.threshold
    else:
        title, model = full_title(member), fit_member(result, member, progress)
        tested = next(s for s in result.members.scores if s.learner == member).predictions
        scores, summary, threshold = _scores(result, tested), _member_summary(result, tested), None
    found = tuple(serious(result.findings))
    return TrainedModel(
        title, source.name, schema, model, settings, scores, summary, threshold, found
    )


def keep_pruned(
    result: PruneResult, source: Table, recipe: Recipe, members: tuple[int, ...] = ()
) -> TrainedModel:
    """Return these members as a model to save. By default they are the run's choice."""
    members = tuple(sorted(members or result.pool.choice.members))
    target = result.plan.problem.target
    scores, summary = {}, "This subset was made by hand, so its error on new rows is not known."
    if point := next((point for point in result.pool.front if point.members == members), None):
        error, accuracy = result.expected_error(point), result.settings.accuracy
        scores = {"balanced-accuracy" if result.settings.balance else "accuracy": 1 - error.mean}
        summary = (
            f"Subsets of at most this size were wrong about {listed([target.name])} on "
            f"{error.mean:.1%} of the test rows{interval_text(accuracy, error)}."
        )
        if point == result.pool.choice:
            summary = result.verdict
    method = "MBPEP" if result.pool.margin else "Pruned model"
    title = f"{method}: {len(members)} of {result.settings.pool_size:,} members"
    final, model = result.pool.final, result.model(members)
    learned = table_columns(result.table, tuple(column.name for column in final.predictors))
    schema = schema_of(source, recipe, learned, final.target)
    settings = result.settings.changed(test_table=None)
    found = tuple(serious(result.findings))
    return TrainedModel(
        title, source.name, schema, model, settings, scores, summary, findings=found
    )


def _member_summary(result: StackResult, tested: Predictions) -> str:
    claim = f"is right on {METRICS['accuracy'].of(tested):.1%} of the test rows"
    if (label := rare_class(result.plan, result.two_classes)) is not None:
        claim = f"{finds_clause(detected(result.plan, tested, label))}, and {claim}"
    return f"Predicting {listed([result.plan.problem.target.name])}, it {claim}."


def _scores(result: StackResult, predictions: Predictions) -> dict[str, float]:
    return {key: result.score_of(predictions, metric) for key, metric in METRICS.items()}
