"""What the methods say only of a continuous target: its scale, its scores and its intervals."""

from collections.abc import Iterator

from workbench.engine.data.task import Scale
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.uncertainty import coverage
from workbench.engine.evaluation.verdict import interval_text
from workbench.engine.stacking.fits import TRIAL_FOLDS
from workbench.engine.stacking.result import StackResult
from workbench.report.citations import Citations
from workbench.report.phrases import NEW_PARAGRAPH
from workbench.report.views.scores import SHARE


def scale_sentences(result: RunResult) -> Iterator[str]:
    if result.plan.problem.target.scale is Scale.LOG:
        yield (
            "The learners were fitted to the target's natural logarithm. Their predictions were "
            "turned back by the exponential function, with no correction for bias, and were then "
            "combined and scored in the target's own units. Where a predicted logarithm exceeded "
            "that of the largest training value by d, the prediction was damped to 1 + ln(1 + d) "
            "times that value."
        )


def score_sentences(result: RunResult) -> Iterator[str]:
    repeats = " of all repeats together" if len(result.plan.repeats) > 1 else ""
    yield (
        "The scores were the root mean squared error (RMSE), the mean absolute error (MAE), and "
        "R², which is one less the mean squared error over the target's variance. Each was "
        f"computed over all the test rows{repeats}."
    )


def conformal_sentences(result: RunResult, cite: Citations) -> Iterator[str]:
    """A paragraph on the prediction intervals, if the run has any."""
    plan, own = result.plan, result.main.predictions
    if own.bounds is None:
        return
    yield NEW_PARAGRAPH
    yield (
        "Each prediction had a 90% interval, by the normalised conformal method "
        f"({cite('Papadopoulos et al. 2008')}), from {_residuals(result)}."
    )
    signs = "the size of its prediction"
    if not (isinstance(result, StackResult) and result.alone):
        signs += " and the standard deviation of the members' predictions"
    yield (
        f"The absolute error to expect of a row was fitted to {signs}, by non-negative least "
        "squares with shrinkage. The interval's half width was that error, times the conformal "
        "90% quantile of the ratios of actual to expected errors."
    )
    if plan.problem.groups is not None:
        yield "That quantile allowed for the correlation of the errors within groups."
    if plan.problem.target.scale is Scale.LOG:
        yield "The intervals were made on the log scale."
    else:
        yield "They were cut off at zero if no training value was negative."
    found = coverage(plan, own)
    yield (
        f"On the test rows, the intervals held {SHARE.text(found.mean)} of the observed values"
        f"{interval_text(SHARE, found)}."
    )


def _residuals(result: RunResult) -> str:
    if not isinstance(result, StackResult):
        return (
            "the residuals on the validation rows. On each of those, every kept member was "
            "represented by a member of its kind that had not been trained on the row"
        )
    if result.settings.protocol == "paper":
        return "the residuals on the other folds' test rows"
    if result.alone:
        return "the residuals on inner folds of each training set"
    return f"level 1's residuals in {TRIAL_FOLDS}-fold cross-validation within each training set"
