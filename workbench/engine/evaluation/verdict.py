"""The phrases in which every kind of run states its scores and comparisons."""

import math

from workbench.engine.evaluation.metrics import Metric
from workbench.engine.evaluation.uncertainty import Difference, Estimate


def interval_text(metric: Metric, score: Estimate) -> str:
    """Write the interval that follows a score, or nothing if the test was too small for one."""
    if math.isnan(score.low):
        return ""
    return f" (95% interval {metric.text(score.low)} to {metric.text(score.high)})"


def lead_sentence(metric: Metric, lead: Difference, rival: str) -> str:
    """Say how much better or worse than the rival the main entrant is, and how surely."""
    size = abs(lead.size.mean)
    if math.isnan(size):
        return f"On these test rows it cannot be compared with {rival}."
    if size < 0.0005:
        return f"It is level with {rival}."
    amount = f"{100 * size:.1f} points" if metric.percent else f"{size:.3f}"
    relation = f"It is {amount} {'better' if lead.size.mean > 0 else 'worse'} than {rival}"
    if math.isnan(lead.p_value):
        return f"{relation}, on too few rows to tell that from chance."
    p_value = "p < 0.001" if lead.p_value < 0.001 else f"p = {lead.p_value:.2g}"
    likelihood = "is unlikely to be" if lead.clear else "could be"
    return f"{relation}, which {likelihood} chance ({p_value})."
