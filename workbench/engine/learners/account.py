"""What a learner declares for the methods of a report, and the words that learners share."""

from typing import NamedTuple


class Account(NamedTuple):
    """Learners that give the same words for `inputs` or `missing` share one sentence."""

    settings: str = ""
    """Follows its name, as in "with 100 trees"."""
    inputs: str = ""
    """How it transforms the predictors, as a clause. Empty if it takes them as they are."""
    missing: str = ""
    """Completes "a missing value …"."""


def range_scaled(low: int) -> str:
    return f"labels were one-hot encoded, and each input was scaled to run from {low} to 1"


STANDARDISED = "labels were one-hot encoded, and numbers were standardised"
COMPRESSED = (
    "labels were one-hot encoded, and numbers were centred on their median, divided by the range "
    "from their 10th to their 90th percentile, arcsinh-transformed and standardised"
)

AS_TYPICAL = "was replaced by the training rows' mean or commonest label"
AS_MEAN = "was replaced by the training rows' mean or, for a label, by 0.5 in each indicator"
AS_MIDDLE = "was replaced by the middle of its input's range"
DOWN_EVERY_BRANCH = "sent its row down every branch, weighted by the branches' sizes"
AS_OWN_BRANCH = "had a branch of its own"

BY_FOLDS = (
    "each fit chose its settings by the Brier score in five folds of its own training rows (fewer "
    "folds if they had tested 1,000 rows), with any groups kept whole"
)
BY_SQUARED_ERROR = BY_FOLDS.replace("Brier score", "squared error")
ON_A_PATH = f"{BY_FOLDS}, and calibrated its probabilities on those folds"


def depth_words(depth: int) -> str:
    """0 is no limit."""
    return f"a depth of at most {depth:,}" if depth else "no limit on depth"


def tried_words(count: int, automatic: str) -> str:
    """`automatic` is the rule, in terms of p, that a count of 0 stands for."""
    tried = f"{count:,} of the" if count else f"{automatic} of the p"
    return f"{tried} predictors tried at each split"
