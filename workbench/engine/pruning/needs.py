"""The memory that a pruning run needs."""

from collections.abc import Sequence

from workbench.engine.data.size import Size
from workbench.engine.data.task import Task
from workbench.engine.deep_forest.growth import cascade_bytes
from workbench.engine.learners.tree_memory import growing_bytes, grown_bytes, kept_rank_bytes
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.pool import MOST_SUPPORTS
from workbench.engine.pruning.ridge_tree import quick_ridge
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.smooth import probe_count
from workbench.engine.pruning.validation import MOST_VALIDATED
from workbench.engine.pruning.wide import is_wide, wide_bytes
from workbench.engine.runtime.memory import Need, jobs_that_fit

_DISTINCT = 0.7  # about the share of a bootstrap's draws that are different rows
_MODEL_SHARE = 0.05  # of a fit's memory, what a learner other than a forest keeps
_PLANE_BYTES = 50  # for each input, as a mean over a mixed pool's members
_ROW_BYTES = {Task.CLASSIFICATION: (50, 8, 2), Task.REGRESSION: (80, 32, 40)}
"""For a member's word on a validation row and on a test row, and for a method's on an entry."""


def prune_jobs(size: Size, settings: PruneSettings, tests: Sequence[int]) -> int:
    """Return how many pools can be trained at once. Refuse a run in which not even one can."""
    advice = f"Use fewer members, lower 'Maximum rows', or {size.savings}."
    return jobs_that_fit(prune_need(size, settings, tests), settings.jobs, "This pool", advice)


def prune_need(size: Size, settings: PruneSettings, tests: Sequence[int]) -> Need:
    """Estimate the memory of a run. `tests` has the number of rows that each split tests."""
    members, methods = settings.pool_size, settings.tested_methods
    ranks = 0 if settings.steps else kept_rank_bytes(size)
    copied, size = size.copied_columns(settings.steps), size.after(settings.steps)
    training = size if settings.validation == "out-of-bag" else size.with_rows(size.rows // 2)
    wide = settings.pool == "mixed" and is_wide(size.rows, size.columns)
    models, fitting = wide_bytes(training, members) if wide else _pool_bytes(training, settings)
    if settings.pool == "mixed" and settings.task is Task.REGRESSION:
        bag = training.with_rows(round(_DISTINCT * min(training.rows, settings.most_rows)))
        models += members * _PLANE_BYTES * size.inputs
        fitting += quick_ridge(bag).peak_bytes(bag)
    held_out, tested = min(size.rows, MOST_VALIDATED), max(tests, default=0)
    for_held_out, for_tested, for_entry = _ROW_BYTES[settings.task]
    votes = (
        members * (for_held_out * held_out + for_tested * tested)
        + 16 * (held_out + tested) * size.classes
    )
    if any(METHODS[name].selector for name in methods):
        votes += 8 * min(members * (held_out + tested) * size.classes, 2 * MOST_SUPPORTS)
    copies = 8 * (copied * training.rows + size.columns * (held_out + tested))
    # The probes are gone before the search for neighbours makes its scaled copies.
    rows = max(probe_count(size.columns, wide), 4 * held_out)
    each = copies + models + max(fitting, votes + 8 * rows * size.columns)
    predictions = sum(tests) * (32 + (len(methods) + 1) * (for_entry + 4 * size.classes))
    hits_by_size = 16 * len(tests) * (members + 500) * size.classes
    return Need(ranks + models + predictions + hits_by_size, each)


def _pool_bytes(training: Size, settings: PruneSettings) -> tuple[float, float]:
    """The members, and what training one takes besides."""
    members = settings.pool_size
    bag = training.with_rows(round(_DISTINCT * min(training.rows, settings.most_rows)))
    ranking = growing_bytes(training, trees=0)
    if settings.pool == "deep-forest":
        whole = cascade_bytes(training, settings, members)
        return whole / 2, whole / 2
    if settings.pool == "learners" and settings.learners:
        fits = [one.peak_bytes(bag) for one in settings.learners]
        kept = [
            getattr(one.untuned, "trees", 0) * grown_bytes(bag, by_label=one.name == "rf")
            or _MODEL_SHARE * fit
            for one, fit in zip(settings.learners, fits, strict=True)
        ]
        return members * sum(kept) / len(kept), max(*fits, ranking)
    projecting = 16 * bag.cells + growing_bytes(bag) if settings.pool == "mixed" else 0
    return members * grown_bytes(bag, by_label=settings.pool == "rf"), ranking + projecting
