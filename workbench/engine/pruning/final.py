"""The pool that is built from all rows: what is known of any subset of it, and its model."""

import time
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.data.recipe.fitted import Selection
from workbench.engine.data.samples import Samples
from workbench.engine.data.size import input_starts
from workbench.engine.data.table import Column
from workbench.engine.learners.inputs import fit_inputs
from workbench.engine.learners.learner import Model, check_models
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.learners.regression.regressor import LogModel
from workbench.engine.pruning.ballot import Ballot, share
from workbench.engine.pruning.margin import consulted_members, entropy_shares, margins
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.validated import ValidatedPool
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.codec import build
from workbench.engine.storage.registry import Former, migration, stored

_SAMPLE = 2000
"""The most rows that timings and live figures use."""
_CASCADE_SAMPLE = 200
_MOST_MAPPED_INPUTS = 1000


class Profile(NamedTuple):
    """A subset's figures."""

    diversity: float
    """The mean of the pool's `diversities` over its pairs. NaN for one member."""
    bytes: int
    seconds: float
    """To predict one row."""


class Explanation(NamedTuple):
    """How MCP treats one of the validation rows."""

    rows: Ints
    """The row itself, and then its neighbours, as rows of the ballot."""
    votes: Ints
    """(rows, members)"""
    margins: Floats
    shares: Floats
    """Each member's margin entropy, as a share of the most that it could have."""
    consulted: Bools

    @property
    def safe(self) -> bool:
        """Whether the members agree on all of the row's neighbours."""
        return bool((self.margins[1:] == 1).all())


@stored(
    "final-pool",
    former={"cascade_seconds": 0.0},
    renamed={"judged": "validated"},
    dropped=("places", "accuracies", "leaves", "bytes", "disagreements"),
)
@dataclass(frozen=True, eq=False)
class FinalPool:
    """The pool fitted on all rows. A subset is given as the positions of its members."""

    settings: PruneSettings
    validated: ValidatedPool
    predictors: tuple[Column, ...]
    """Without their cells, like the target."""
    target: Column
    table_rows: Ints
    """Where each validation row stands in the table."""
    regions: Ints
    """Each validation row's neighbours. They are stored, as the search compares all pairs."""
    seconds: Floats
    region_seconds: float
    cascade_seconds: float = 0.0

    @cached_property
    def places(self) -> Floats:
        """The validation rows on their first two principal components, as (rows, 2)."""
        return _principal_plane(self.validated.validation_rows)

    @property
    def has_margins(self) -> bool:
        """Whether the members vote, so that MCP can choose among them."""
        return self.settings.uses("margin")

    @cached_property
    def scores(self) -> Floats:
        """Each member's accuracy or RMSE, on the validation rows that it was not trained on."""
        return self.validated.member_scores()

    @cached_property
    def leaves(self) -> Ints:
        """The number of each member's leaves, or 0 for a member that is not a tree."""
        return np.array([_leaves(member) for member in self.validated.members])

    @cached_property
    def bytes(self) -> Ints:
        """The size of each member's arrays."""
        return np.array([_bytes(member) for member in self.validated.members])

    @cached_property
    def diversities(self) -> Floats:
        """Each pair's disagreement (Dis) or correlation of errors, as (members, members)."""
        return self.validated.diversities(UNWATCHED)

    def prepare(self, progress: Progress) -> Self:
        """Derive the figures above now, so that a window need not wait for them."""
        for name in ("scores", "leaves", "bytes", *(["places"] if self.has_margins else [])):
            progress.check()
            getattr(self, name)
        vars(self)["diversities"] = self.validated.diversities(progress)  # heeds Stop
        return self

    def model(self, members: tuple[int, ...], margin: bool) -> PrunedModel:
        """Return these members as a model, which uses MCP if `margin` is true."""
        return self.validated.model(members, margin, self.settings)

    def profile(self, members: tuple[int, ...], margin: bool) -> Profile:
        """Return the diversity, size and speed of these members."""
        chosen, pairs = np.array(members), len(members) * (len(members) - 1)
        among = self.diversities[np.ix_(chosen, chosen)]
        rows = self.model(members, margin).margin if margin else None
        return Profile(
            float((among.sum() - among.trace()) / (pairs or np.nan)),
            int(self.bytes[chosen].sum()) + _bytes((self.validated.cascade, rows)),
            float(self.seconds[chosen].sum()) + margin * self.region_seconds + self.cascade_seconds,
        )

    def margin_use(self, members: tuple[int, ...]) -> tuple[Floats, Floats]:
        """Return each member's mean margin entropy, and how often MCP consults it."""
        ballot = self._ballot_of(members)
        entropies = share(-np.log(margins(ballot)) @ ballot.hits, ballot.cast.sum(axis=0))
        regions = np.ascontiguousarray(self.regions[:: 1 + len(self.regions) // _SAMPLE])
        return entropies, consulted_members(ballot, regions, self.settings.threshold).mean(axis=0)

    def explain(self, members: tuple[int, ...], row: int) -> Explanation:
        """Return how MCP treats one validation row, with these members."""
        ballot, region = self._ballot_of(members), self.regions[row : row + 1]
        rows = np.append(row, region)
        return Explanation(
            rows,
            ballot.votes_by_row[rows],
            margins(ballot)[rows],
            entropy_shares(ballot, region)[0],
            consulted_members(ballot, region, self.settings.threshold)[0],
        )

    def disputed_rows(self, members: tuple[int, ...]) -> Ints:
        """Sort the validation rows, from the one whose neighbours the members dispute most."""
        ballot = self._ballot_of(members)
        return np.argsort(margins(ballot)[self.regions].sum(axis=1), kind="stable")

    def _ballot_of(self, members: tuple[int, ...]) -> Ballot:
        ballot = self.validated.record
        assert isinstance(ballot, Ballot)
        return ballot.of(np.array(members))

    def check(self) -> None:
        pool, classes = self.validated, len(self.target.labels) or 1
        labels = np.array([len(column.labels) for column in self.predictors])
        labels = pool.preprocessing.check_step(labels, classes)
        if pool.cascade:
            labels = pool.cascade.check_step(labels, classes)
        need(
            [
                np.array_equal(pool.validation_rows.label_counts, labels),
                pool.validation_rows.output_count == classes,
                pool.validation_rows.task is self.target.task is self.settings.task,
            ]
        )
        check_models(pool.members, labels, classes)
        rows = len(pool.validation_rows.classes)
        shaped(self.regions, "i8", rows, None)
        indices(self.regions, rows)


@migration("final-pool", before=3)
def _migrate(old: Former) -> object:
    """Rename the kinds of oblique tree, which a pool stores as they are shown."""
    titles = {
        "Random blends": "Oblique (random)",
        "Narrow blends": "Oblique (4 columns)",
        "Wide blends": "Oblique (16 columns)",
    }
    kinds = tuple(titles.get(kind, kind) for kind in old["judged"].kinds)
    return build(FinalPool, old | {"judged": replace(old["judged"], kinds=kinds)})


def describe_pool(
    problem: Problem, pool: ValidatedPool, settings: PruneSettings, progress: Progress
) -> FinalPool:
    """Time the pool's members, and find the neighbours of its validation rows."""
    sample = pool.validation_rows.values[:_SAMPLE]

    def seconds(member: Model) -> float:
        progress.check()
        started = time.perf_counter()
        member.outputs(sample)
        return (time.perf_counter() - started) / len(sample)

    # The least of three, as other threads get in the way.
    timings = np.min([list(map(seconds, pool.members)) for _ in range(3)], axis=0)
    started = time.perf_counter()
    if settings.uses("margin"):
        nearest_rows(pool.validation_rows, sample, settings.neighbours, progress)
    region_seconds = (time.perf_counter() - started) / len(sample)
    cascade_seconds = 0.0
    if pool.cascade:
        rows = pool.preprocessing.of(problem.samples.values[:_CASCADE_SAMPLE])
        started = time.perf_counter()
        pool.cascade.widen(rows)
        cascade_seconds = (time.perf_counter() - started) / len(rows)
    return FinalPool(
        settings,
        pool,
        tuple(replace(column, values=np.empty(0)) for column in problem.predictors),
        replace(problem.target, values=np.empty(0)),
        problem.table_rows[pool.rows],
        pool.regions(settings, progress),
        timings,
        region_seconds,
        cascade_seconds,
    ).prepare(progress)


def _leaves(member: Model) -> int:
    return getattr(member.model if isinstance(member, LogModel) else member, "leaves", 0)


def _bytes(part: object) -> int:
    if is_dataclass(part):
        part = tuple(getattr(part, field.name) for field in fields(part))
    return sum(map(_bytes, part)) if isinstance(part, tuple) else getattr(part, "nbytes", 0)


def _principal_plane(rows: Samples) -> Floats:
    widths = np.diff(input_starts(rows.label_counts))
    narrow_first = np.argsort(widths, kind="stable")
    rows = Selection(narrow_first[widths[narrow_first].cumsum() <= _MOST_MAPPED_INPUTS]).apply(rows)
    inputs = fit_inputs(rows).of(rows.values)
    inputs = np.pad(inputs - inputs.mean(axis=0), ((0, 0), (0, 2)))  # so that there are two axes
    axes = np.random.default_rng(0).normal(size=(inputs.shape[1], 2))
    for _ in range(15):
        axes = np.linalg.qr(inputs.T @ (inputs @ axes))[0]
    return inputs @ axes
