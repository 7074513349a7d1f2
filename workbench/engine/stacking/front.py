"""The smaller stacks that a finished one offers, each with the score to expect of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.evaluation.curves import thresholded
from workbench.engine.evaluation.metrics import Metric
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.uncertainty import Estimate, estimate
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.choosing import choose_level_1, stacked
from workbench.engine.stacking.forecast import Forecast
from workbench.engine.stacking.level1 import fit_metas
from workbench.engine.stacking.limit import AUTO, MOST_PRICE, Limit
from workbench.engine.stacking.needs import stack_jobs
from workbench.engine.stacking.result import MemberRun, StackResult
from workbench.engine.stacking.subsets import search_fronts
from workbench.engine.stacking.tracking import Tracker

MOST_POINTS = 10
"""Each costs a fit of level 1 in every split."""
Prices = tuple[tuple[str, int], ...]


class SmallerStack(NamedTuple):
    prune: str
    """The setting that gives it. It is empty for the whole stack."""
    members: tuple[Learner, ...]
    """Those of the model that would be saved."""
    price: int
    score: Estimate
    """On the test rows, of the subset that each split's own training rows chose."""

    @property
    def labels(self) -> str:
        if not self.prune:
            return f"All {len(self.members):,} members"
        return " + ".join(member.label for member in self.members)


@dataclass(frozen=True, eq=False)
class StackFront:
    metric: Metric
    timed: bool
    """Whether a price is a share of the prediction time, and not a number of members."""
    points: tuple[SmallerStack, ...]
    """By rising price. The last is the whole stack."""

    @property
    def default(self) -> SmallerStack:
        """The training rows' choice."""
        return next((point for point in self.points if point.prune == AUTO), self.points[-1])

    def point_for(self, result: StackResult) -> SmallerStack | None:
        """Return the point with this result's setting, or else with its members and its score."""
        own = tuple(run.learner for run in result.kept()), result.score.mean
        same = [point for point in self.points if point.prune == result.settings.prune]
        alike = (point for point in self.points if (point.members, point.score.mean) == own)
        return same[0] if same else next(alike, None)

    def share_of(self, point: SmallerStack) -> float:
        return point.price / self.points[-1].price


_fronts: WeakKeyDictionary[Plan, dict[object, StackFront]] = WeakKeyDictionary()
"""A run and its pruned variants have one front."""


def time_prices(result: StackResult) -> Prices:
    """Return each member's thousandths of the time to predict, or nothing if one was not timed."""
    if (limit := result.settings.limit) and limit.prices:
        return limit.prices
    if not all(seconds := [run.seconds_a_row for run in result.runs]):
        return ()
    shares = [max(round(MOST_PRICE * own / sum(seconds)), 1) for own in seconds]
    return tuple(zip([run.learner.key for run in result.runs], shares, strict=True))


def stack_front(result: StackResult, progress: Progress, prices: Prices = ()) -> StackFront:
    """Return the front by these prices, or else by the number of members. No member is refitted."""
    by_hand = None if result.settings.tune_threshold else result.threshold_by_hand
    key = result.settings.changed(prune=""), prices, by_hand
    if key not in (known := _fronts.setdefault(result.plan, {})):
        known[key] = _front(result, prices, by_hand, progress)
    front = known[key]
    if front.point_for(result):
        return front
    # Two limits can give the model the same members, and yet the splits different ones.
    members = tuple(run.learner for run in result.kept())
    price = sum(Limit(prices=prices).prices_of(members))
    own = SmallerStack(result.settings.prune, members, price, result.score)
    return replace(front, points=_by_price((own, *front.points)))


def _by_price(points: Iterable[SmallerStack]) -> tuple[SmallerStack, ...]:
    return tuple(sorted(points, key=lambda point: point.price))


def _front(
    result: StackResult, prices: Prices, threshold: float | None, progress: Progress
) -> StackFront:
    plan, runs, quiet = result.plan, result.runs, progress.silent()
    settings = result.settings.changed(jobs=stack_jobs(plan, result.settings, ()))
    learners = [run.learner for run in runs]
    price = dict(zip(learners, Limit(prices=prices).prices_of(learners), strict=True))
    fronts = by_size = search_fronts(plan, runs, [1] * len(runs), settings, quiet)
    if prices:
        fronts = search_fronts(plan, runs, list(price.values()), settings, quiet)
    # The default never goes by time, so it is the same on any machine.
    kept = {"": [runs] * (len(plan.splits) + 1), AUTO: by_size.kept(runs, Limit())}
    if len(kept[AUTO][-1]) == len(runs):
        del kept[AUTO]
    for place in np.unique(np.linspace(0, len(fronts.final) - 1, MOST_POINTS).round()):
        limit = Limit(fronts.price_of(fronts.final[int(place)]), prices)
        subsets = fronts.kept(runs, limit)
        if all(subsets[-1] != other[-1] for other in kept.values()):
            kept[limit.text] = subsets

    def tested(subsets: list[list[MemberRun]]) -> Estimate:
        metas, _ = fit_metas(plan, subsets, settings, Tracker(Forecast(plan, settings, ()), quiet))
        predictions = stacked(plan, metas, choose_level_1(plan, metas, settings), settings)
        if threshold is not None and result.two_classes:
            predictions = thresholded(predictions, *result.two_classes, threshold)
        return estimate(plan, result.metric, predictions)

    points = []
    for done, (prune, (*subsets, final)) in enumerate(kept.items()):
        progress.report(done / len(kept), "Testing smaller stacks")
        members = tuple(run.learner for run in final)
        is_own = (prune, threshold) == (result.settings.prune, result.threshold_by_hand)
        score = result.score if is_own else tested(subsets)
        points.append(SmallerStack(prune, members, sum(price[one] for one in members), score))
    return StackFront(result.metric, bool(prices), _by_price(points))
