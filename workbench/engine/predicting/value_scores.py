"""Says how near a model's predictions for new rows are to their values of a continuous target."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.uncertainty import SIGNIFICANT, Estimate
from workbench.engine.evaluation.verdict import interval_text, shortfall_sentences
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Ints

_RMSE, _R2 = METRICS["rmse"], METRICS["r2"]


def how_near(trained: TrainedModel, scored: Predictions, groups: Ints, which: str) -> Iterator[str]:
    rmse = rmse_estimate(scored, groups)
    guess = replace(scored, predicted=np.full(len(groups), trained.target_mean))
    yield (
        f"For the {len(groups):,} {which}, the RMSE is {trained.schema.target.amount(rmse.mean)}"
        f"{interval_text(_RMSE, rmse)}, against {_RMSE.text(_RMSE.of(guess))} for guessing the "
        "training mean."
    )
    held = f"90% prediction intervals hold {covered_share(scored):.0%} of the values."
    r2 = _R2.of(scored)
    yield f"The {held}" if math.isnan(r2) else f"R² is {_R2.text(r2)}, and the {held}"


def coverage_text(trained: TrainedModel) -> str:
    """Say how well the model's prediction intervals held in its run."""
    if not (covered := trained.coverage):
        return "How often such intervals hold the true value was not tested for this model."
    held = f"In the test, such intervals held {covered.mean:.0%} of the true values."
    return " ".join((held, *shortfall_sentences(covered)))


def covered_share(scored: Predictions) -> float:
    return float(np.average(scored.covered, weights=scored.weights))


def rmse_estimate(scored: Predictions, groups: Ints) -> Estimate:
    """A group counts once. As in a run, the 95% interval is found on the log scale."""
    from scipy.special import stdtrit

    rmse, units = _RMSE.of(scored), np.unique(groups, return_inverse=True)[1]
    if (count := int(units.max()) + 1) < 3 or not rmse:
        return Estimate(rmse, math.nan, math.nan)
    excess = scored.weights / scored.weights.sum() * ((scored.residuals / rmse) ** 2 - 1)
    error = math.sqrt(np.square(np.bincount(units, excess)).sum() * count / (count - 1)) / 2
    factor = math.exp(stdtrit(count - 1, 1 - SIGNIFICANT / 2) * error)
    return Estimate(rmse, rmse / factor, rmse * factor)
