"""How sure a rate is."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.runtime.arrays import Floats


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float


def estimate_rate(rates: Floats, test_rows: float, other_rows: float) -> Estimate:
    """From the rates of repeated random splits of one table.

    The splits overlap, so their spread is widened as in Nadeau and Bengio (2003). The interval is
    never narrower than Wilson's for all the rows that can have been tested.
    """
    from scipy.special import stdtrit  # slow to import, and only needed at the end of a run

    mean, repeats = float(np.mean(rates)), len(rates)
    low, high = wilson(mean, min(repeats * test_rows, test_rows + other_rows))
    if repeats > 1:
        variance = np.var(rates, ddof=1) * (1 / repeats + test_rows / other_rows)
        margin = float(stdtrit(repeats - 1, 0.975) * np.sqrt(variance))
        low, high = min(low, mean - margin), max(high, mean + margin)
    return Estimate(mean, max(low, 0.0), min(high, 1.0))


def wilson(rate: float, rows: float) -> tuple[float, float]:
    shrink = 1.959964**2 / rows
    margin = (shrink * rate * (1 - rate) + shrink**2 / 4) ** 0.5
    return (rate + shrink / 2 - margin) / (1 + shrink), (rate + shrink / 2 + margin) / (1 + shrink)
