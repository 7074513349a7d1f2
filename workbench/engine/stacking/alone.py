"""A run of one learner. It has no level 1: the predictions are the learner's own."""

import numpy as np

from workbench.engine.data.samples import class_shares
from workbench.engine.evaluation.decision import predictions_of
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.calibration import Calibration, unchanged
from workbench.engine.runtime.arrays import Floats, Ints, Outputs
from workbench.engine.stacking.intervals import with_intervals
from workbench.engine.stacking.level1 import MetaRun
from workbench.engine.stacking.result import MemberRun, split_decision_weights
from workbench.engine.stacking.settings import StackSettings

_LEAST_SHARE = 1e-30


def own_calibration(
    plan: Plan, run: MemberRun, split: int, training: Ints, settings: StackSettings
) -> Calibration:
    """Return what is done to a lone learner's probabilities, which is usually nothing.

    Trained on balanced classes, it takes them to be equally common. Bayes' rule then puts their
    true shares back, which needs no inner folds, and the decision weights keep its own classes.
    """
    samples = plan.problem.samples
    if settings.calibrates_alone(run.learner):
        return run.calibrations[split]
    if not settings.balance:
        return unchanged(samples.output_count)
    shares = class_shares(samples.without_values(training))
    return Calibration(1.0, np.log(np.maximum(shares, _LEAST_SHARE)))


def decided_alone(plan: Plan, run: MemberRun, settings: StackSettings) -> MetaRun:
    """Return the learner's predictions in the form that level 1 would give them."""
    samples, decided = plan.problem.samples, MetaRun([], [])

    def predict(rows: Ints, raw: Outputs, calibration: Calibration, factors: Floats) -> Predictions:
        return predictions_of(samples.without_values(rows), calibration.of(raw), factors)

    for split, (_, training, test) in enumerate(plan.splits):
        calibration = own_calibration(plan, run, split, training, settings)
        factors = split_decision_weights(plan, training, settings)
        tested = predict(test, run.outer[plan.entries[split]], calibration, factors)
        decided.tested.append(with_intervals(tested, plan, [run], split))
        if run.inner and settings.tune_threshold:
            decided.tried.append(predict(training, run.inner[split], calibration, factors))
    return decided
