"""The probability at which a model of two classes changes its prediction, and where it is from."""

import math
from enum import Enum
from typing import NamedTuple

from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats


class Origin(Enum):
    """Each value is a few words that can stand beside the number."""

    USUAL = "the likelier class wins"
    VOTES = "a majority of the votes"
    BALANCE = "from balancing the classes"
    COSTS = "from the costs of mistakes"
    TRAINING = "chosen in training"
    TEST = "chosen on the test rows"
    HAND = "picked in hindsight"
    MODEL = "kept in the model"


class Threshold(NamedTuple):
    positive: str
    """The class whose probability is compared with it."""
    value: float
    origin: Origin
    inclusive: bool = True
    """Whether a probability that equals it counts as positive."""

    @property
    def decimals(self) -> int:
        """Three, or as many as keep a very rare class's threshold from being written as 0."""
        margin = min(self.value, 1 - self.value)
        return max(3, 1 - math.floor(math.log10(margin))) if margin > 0 else 3

    @property
    def text(self) -> str:
        return f"{self.value:.{self.decimals}f}"

    @property
    def sentence(self) -> str:
        measure = "its share of the votes" if self.origin is Origin.VOTES else "its probability"
        return (
            f"The class {listed([self.positive])} is predicted if {measure} is "
            f"{'at least' if self.inclusive else 'above'} the threshold of {self.text} "
            f"({self.origin.value})."
        )


def threshold_of_weights(
    weights: Floats, pair: tuple[int, int], labels: tuple[str, ...], origin: Origin
) -> Threshold:
    """Return the threshold of a model that predicts the largest weighted probability."""
    positive, negative = pair
    value = float(weights[negative] / (weights[positive] + weights[negative]))
    # A tie goes to the first class.
    return Threshold(labels[positive], value, origin, positive < negative)
