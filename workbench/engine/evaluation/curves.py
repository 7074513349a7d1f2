"""One class against the rest: ROC and precision-recall curves, rates and thresholds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions, ranked_counts, ratio
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.ranking import rankings
from workbench.engine.evaluation.uncertainty import Estimate, estimate_share
from workbench.engine.runtime.arrays import Floats

RATES = {
    "sensitivity": "The share of truly positive rows that are predicted positive.",
    "specificity": "The share of truly negative rows that are predicted negative.",
    "ppv": "Positive predictive value: the share of predicted positives that are truly positive.",
    "npv": "Negative predictive value: the share of predicted negatives that are truly negative.",
}


class Curve(NamedTuple):
    x: Floats
    y: Floats


def roc_curve(predictions: Predictions, label: int) -> Curve:
    """Return false positive rate against sensitivity, or no points if either is undefined."""
    _, true, false = ranked_counts(predictions, label)
    if true[-1] == 0 or false[-1] == 0:
        return Curve(np.empty(0), np.empty(0))
    return Curve(np.r_[0, false / false[-1]], np.r_[0, true / true[-1]])


def mean_roc_curve(plan: Plan, predictions: Predictions, label: int) -> Curve:
    """Return the splits' mean sensitivity at each false positive rate. Its area is the AUC."""
    curves = [(weight, roc_curve(part, 0)) for weight, part in rankings(plan, predictions, label)]
    curves = [(weight, curve) for weight, curve in curves if len(curve.x)]
    if len(curves) < 2:
        return curves[0][1] if curves else Curve(np.empty(0), np.empty(0))
    rates = np.linspace(0, 1, 1001)
    heights = [np.interp(rates, *curve) for _, curve in curves]
    mean = np.average(heights, axis=0, weights=[weight for weight, _ in curves])
    return Curve(np.r_[0, rates], np.r_[0, mean])


def precision_recall_curve(predictions: Predictions, label: int) -> Curve:
    """Return recall against precision, with all splits pooled.

    Each point is thus what one threshold gives on the test rows. A mean of the splits' own curves
    would flatter the model, since a small fold's first row is often right by luck.
    """
    _, true, false = ranked_counts(predictions, label)
    if true[-1] == 0:
        return Curve(np.empty(0), np.empty(0))
    return Curve(true / true[-1], true / (true + false))


def detection_rates(plan: Plan, predictions: Predictions, positive: int) -> dict[str, Estimate]:
    """Return the rates of `RATES` for one class against the rest, with their intervals."""

    def rate(side: str, is_positive: bool) -> Estimate:
        def share(part: Predictions) -> float:
            among = (getattr(part, side) == positive) == is_positive
            right = (part.classes == positive) == (part.predicted == positive)
            return ratio(part.weights[among & right].sum(), part.weights[among].sum())

        among = (getattr(predictions, side) == positive) == is_positive
        return estimate_share(plan, share, predictions, among)

    rates = (rate(side, kind) for side in ("classes", "predicted") for kind in (True, False))
    return dict(zip(RATES, rates, strict=True))


def thresholded(
    predictions: Predictions, positive: int, negative: int, threshold: float
) -> Predictions:
    """Return the predictions, with a row positive if its probability reaches the threshold."""
    called = predictions.probabilities[:, positive] >= threshold
    return replace(predictions, predicted=np.where(called, positive, negative))


def best_threshold(predictions: Predictions, positive: int, negative: int, metric: Metric) -> float:
    """Return the threshold that scores best, or the middle one of several that tie.

    No threshold changes AUC or log loss, so for those it is chosen by balanced accuracy.
    """
    metric = metric if metric.of_labels else METRICS["balanced-accuracy"]
    scores = np.unique(predictions.probabilities[:, positive]).astype(np.float64)
    cuts = (scores[1:] + scores[:-1]) / 2 if len(scores) > 1 else np.array([0.5])
    if len(cuts) > 200:  # dense among the positive rows, which may be very few
        own = predictions.probabilities[predictions.classes == positive, positive]
        marks = np.quantile(own if len(own) else scores, np.linspace(0, 1, 150))
        places = np.r_[np.searchsorted(cuts, marks) - 1, np.linspace(0, len(cuts) - 1, 50)]
        cuts = cuts[np.unique(places.astype(np.int64).clip(0))]
    merits = np.array([metric.merit(thresholded(predictions, positive, negative, c)) for c in cuts])
    best = cuts[merits >= merits.max() - 1e-12]
    return float(best[len(best) // 2])
