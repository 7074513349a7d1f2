"""What a variant of a finished stack keeps of a threshold that was moved by hand."""

from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.run import restack, with_threshold
from workbench.engine.stacking.settings import StackSettings


def threshold_by_hand(result: StackResult) -> float | None:
    """Return the threshold that was set for all splits after the test, or None."""
    thresholds = {choice.threshold for choice in result.choices}
    # Where one choice serves every row, a tuned threshold and one set by hand look alike.
    return thresholds.pop() if result.hindsight and len(thresholds) == 1 else None


def variant_of(earlier: StackResult, settings: StackSettings, progress: Progress) -> StackResult:
    """Restack, keeping a threshold that was moved by hand. A tuned one is chosen again."""
    variant, threshold = restack(earlier, settings, progress), threshold_by_hand(earlier)
    if threshold is None:
        return variant
    tuned = earlier.settings.tune_threshold
    if tuned and restack(earlier, earlier.settings, progress).threshold == threshold:
        return variant
    return with_threshold(variant, threshold)
