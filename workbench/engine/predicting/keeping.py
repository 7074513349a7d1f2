"""From a finished run to a model to keep. `source` is the table before `recipe`."""

from workbench.engine.data.findings import serious
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.roles import table_columns
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted
from workbench.engine.evaluation.metrics import METRICS, Predictions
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
        scores, summary, threshold = _scores(result.stack), result.verdict, result.threshold
    else:
        title, model = full_title(member), fit_member(result, member, progress)
        scores = _scores(next(s for s in result.members.scores if s.learner == member).predictions)
        summary, threshold = f"It is right on {scores['accuracy']:.1%} of the test rows.", None
    found = tuple(serious(result.findings))
    return TrainedModel(
        title, source.name, schema, model, settings, scores, summary, threshold, found
    )


def keep_pruned(
    result: PruneResult, source: Table, recipe: Recipe, members: tuple[int, ...] = ()
) -> TrainedModel:
    """Return these members as a model to save. By default they are the run's choice."""
    members = tuple(sorted(members or result.pool.choice.members))
    scores, summary = {}, "This subset was made by hand, so its error on new rows is not known."
    if members in (point.members for point in result.pool.front):
        error = result.held_out[len(members) - 1]
        scores = {"balanced-accuracy" if result.settings.balance else "accuracy": 1 - error.mean}
        summary = (
            f"Subsets of at most this size were wrong on {error.mean:.1%} of the test rows "
            f"(95% interval {error.low:.1%} to {error.high:.1%})."
        )
    title = f"MBPEP: {len(members)} of {result.settings.pool_size:,} members"
    final, model = result.pool.final, result.model(members)
    learned = table_columns(result.table, tuple(column.name for column in final.predictors))
    schema = schema_of(source, recipe, learned, final.target)
    settings = result.settings.changed(test_table=None)
    found = tuple(serious(result.findings))
    return TrainedModel(
        title, source.name, schema, model, settings, scores, summary, findings=found
    )


def _scores(predictions: Predictions) -> dict[str, float]:
    return {key: metric.of(predictions) for key, metric in METRICS.items()}
