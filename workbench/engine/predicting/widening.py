"""Wider prediction intervals for rows that lack values which the model has always had.

The rule for intervals was fitted on training rows, so it knows only the gaps that those have.
"""

from statistics import NormalDist

import numpy as np

from workbench.engine.evaluation.conformal import COVERAGE, IntervalRule
from workbench.engine.predicting.distribution import QUANTILES
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress

_NORMAL_REACH = NormalDist().inv_cdf((1 + COVERAGE) / 2)


def widened_for_gaps(
    trained: TrainedModel, values: Floats, outputs: Floats, progress: Progress, jobs: int
) -> Floats:
    """Widen each interval by how far training values in the row's gaps would move its prediction.

    Probabilities come back as they are.
    """
    rule, training = trained.model.intervals, trained.distribution
    if not (rule and training):
        return outputs
    # A new label is a gap too. With many labels, the held-out rows already had new ones.
    labels = trained.model.preprocessing.label_counts[training.needed]
    complete = (training.missing == 0) & (labels <= QUANTILES)
    columns = training.needed[complete]
    gaps = np.isnan(values)[:, columns]
    if not (rows := gaps.any(axis=1)).any():
        return outputs
    values, gaps, drawn = values[rows], gaps[rows], []
    own = trained.predict(values, progress.silent(), jobs)[0]
    for draw in training.draws(complete):
        values[:, columns] = np.where(gaps, draw, values[:, columns])
        drawn.append(trained.predict(values, progress.silent(), jobs)[0])
    outputs = outputs.copy()
    outputs[rows] = widened(rule, outputs[rows], np.array(drawn), own)
    return outputs


def widened(rule: IntervalRule, outputs: Floats, drawn: Floats, around: Floats) -> Floats:
    """Add the scatter of (draws, rows) predictions `around` others, as variances add."""
    scatter = np.sqrt(np.square(rule.scaled(drawn) - rule.scaled(around)).mean(axis=0))
    scaled = rule.scaled(outputs)
    reaches = np.hypot(scaled[:, 1:] - scaled[:, :1], _NORMAL_REACH * scatter[:, None])
    ends = rule.unscaled(scaled[:, :1] + reaches * (-1, 1))
    lower, upper = np.minimum(ends[:, 0], outputs[:, 1]), np.maximum(ends[:, 1], outputs[:, 2])
    return np.column_stack((outputs[:, 0], lower, upper))
