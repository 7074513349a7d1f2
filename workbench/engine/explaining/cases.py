"""Why one case got its prediction: each column's part in its difference from the average."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.clusters import Cluster
from workbench.engine.data.privacy import is_private
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.data.table import Role
from workbench.engine.data.wording import joined, shortened
from workbench.engine.explaining.shapley import (
    cost_of_row,
    exact,
    opposite_orders,
    players_of,
    walk_blocks,
    walked,
)
from workbench.engine.predicting.background import Background, background_from_ranges
from workbench.engine.predicting.empty_columns import stand_ins
from workbench.engine.predicting.predict import Predicted
from workbench.engine.predicting.schema import Schema
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_MOST_WORK = 2_500_000
_LEAST_PAIRS = 3
"""Of orders for each typical case. Their spread gives the sampling error."""


@stored("contributor")
class Contributor(NamedTuple):
    """A column of the file, or several that are taken together."""

    title: str
    cell: str
    """The case's value, as the file has it. Empty if it is missing, and for several columns."""
    columns: tuple[str, ...]
    """As the training file names them."""
    private: bool
    """Whether the value may name a subject."""


@stored("case-explanation", former={"bounds": None, "unit": ""})
@dataclass(frozen=True, eq=False)
class CaseExplanation:
    model: str
    origin: str
    """Where the case came from, such as a file's row. It names no subject."""
    target: str
    labels: tuple[str, ...]
    """The classes. A continuous target has none, and one output."""
    label: int
    """The output that is shown."""
    average: Floats
    """(outputs,): the mean prediction of the typical cases."""
    contributors: tuple[Contributor, ...]
    contributions: Floats
    """(contributors, outputs). With `average`, they sum to the case's prediction."""
    errors: Floats
    """The standard errors that come from sampling the orders. All are 0 if none were sampled."""
    typical_cases: int
    """0 if the model knows only the ranges of its columns."""
    shifted: bool
    """Whether the probabilities are votes of members that learned from balanced classes."""
    bounds: tuple[float, float] | None = None
    """The prediction interval for a continuous target."""
    unit: str = ""

    @property
    def outputs(self) -> Floats:
        """The case's probabilities, or its predicted value."""
        return np.asarray(self.average + self.contributions.sum(axis=0))

    def is_like(self, other: "CaseExplanation") -> bool:
        """Whether both say the same of the same case."""
        own, theirs = ((e.model, e.origin, e.label, e.contributors) for e in (self, other))
        return own == theirs and np.allclose(
            self.contributions,
            other.contributions,
            atol=1e-8 * np.abs(self.contributions).max(initial=0),
        )

    def check(self) -> None:
        outputs = len(self.labels) or 1
        need(0 <= self.label < outputs and (self.bounds is None) == bool(self.labels))
        shaped(self.average, "f8", outputs)
        for figures in (self.contributions, self.errors):
            shaped(figures, "f8", len(self.contributors), outputs)


def explain_case(
    trained: TrainedModel, predicted: Predicted, row: int, origin: str, progress: Progress
) -> CaseExplanation:
    """Explain one row of what `predict_table` gave for this model."""
    if not predicted.is_case[row]:
        raise UserError("This row is no case, so it has no prediction.")
    schema = trained.schema
    background = trained.background or background_from_ranges(schema)
    empty, draws = stand_ins(trained, predicted.values[predicted.is_case])
    versions = np.tile(predicted.values[row], (1 if draws is None else len(draws), 1))
    if draws is not None:
        versions[:, empty] = draws
    sources = [tuple(sorted(schema.recipe.source_names([c.name]))) for c in schema.predictors]
    clusters = _by_source(background.clusters, sources)
    contributions, errors = _shapley_values(trained, background, versions, clusters, progress)
    average = background.weights @ trained.expected(background.cases)
    labels, outputs = schema.target.labels, predicted.outputs[row].tolist()
    label, bounds = (int(predicted.classes[row]), None) if labels else (0, tuple(outputs[1:]))
    if len(labels) == 2:  # A risk is that of the positive class.
        positive = getattr(trained.settings, "positive", "")
        label = labels.index(positive) if positive in labels else int(average.argmin())
    return CaseExplanation(
        trained.title,
        origin,
        schema.target.name,
        labels,
        label,
        average,
        _contributors(clusters, sources, schema, predicted, row, empty),
        contributions,
        errors,
        len(background.cases) if trained.background else 0,
        trained.settings.balance and isinstance(trained.model, PrunedModel),
        bounds,
        schema.target.notation.unit,
    )


def _by_source(clusters: tuple[Cluster, ...], sources: list[tuple[str, ...]]) -> list[Cluster]:
    """Predictors that come from the same column of the file, as a text's words do, become one."""
    made = defaultdict(list)
    for cluster in clusters:
        for column in cluster.columns.tolist():
            made[sources[column]].append(column)
    alone = np.array([len(made[names]) == 1 for names in sources])
    kept = [one._replace(columns=one.columns[alone[one.columns]]) for one in clusters]
    kept += [Cluster(np.array(columns)) for columns in made.values() if len(columns) > 1]
    return [cluster for cluster in kept if len(cluster.columns)]


def _contributors(
    clusters: list[Cluster],
    sources: list[tuple[str, ...]],
    schema: Schema,
    predicted: Predicted,
    row: int,
    empty: Bools,
) -> tuple[Contributor, ...]:
    trained_on = {source.name: source for source in schema.sources}
    found = {name: column for name, column in predicted.found.items() if column}

    parts = (step.column for step in schema.edits if isinstance(step, TakePart))
    ids = {source.name for source in schema.sources if source.role is Role.IDENTIFIER}
    cut = ids & schema.recipe.source_names(parts)

    def title(column: int) -> str:
        names = [found[name].name for name in sources[column] if name in found]
        own = schema.predictors[column].name
        if len(names) == 1:
            return f"part of {names[0]}" if cut.issuperset(sources[column]) else names[0]
        return f"{own} (from {joined(list(map(shortened, names)))})" if names else own

    titles = list(map(title, range(len(sources))))

    def contributor(cluster: Cluster) -> Contributor:
        names = tuple(dict.fromkeys(name for at in cluster.columns for name in sources[at]))
        if len(names) != 1 or names[0] not in found:
            return Contributor(cluster.title(titles), "", names, False)
        name, cell = titles[cluster.columns[0]], found[names[0]].text(row).strip()
        if not cell:
            name += " (not measured)" if empty[cluster.columns].all() else " (missing)"
        return Contributor(name, cell, names, is_private(trained_on[names[0]]))

    return tuple(map(contributor, clusters))


def _shapley_values(
    trained: TrainedModel,
    background: Background,
    versions: Floats,
    clusters: list[Cluster],
    progress: Progress,
) -> tuple[Floats, Floats]:
    """Return the contributions and their errors. The case is the mean of its `versions`."""
    count, columns, size = len(clusters), versions.shape[1], trained.size
    players = players_of([cluster.columns for cluster in clusters], columns)
    starts, ends, weights = _paired(background.weights, len(versions))
    affordable = _MOST_WORK // (cost_of_row(size) * len(weights))
    pairs = max(affordable // (2 * (count + 1)), _LEAST_PAIRS)
    sampled = 2**count > 2 * pairs * (count + 1)
    each, steps = (2 * pairs, count + 1) if sampled else (1, 2**count)
    turns = opposite_orders(len(weights) * pairs, count, np.random.default_rng(0))
    starts, ends = np.repeat(starts, each), np.repeat(ends, each)

    def worth(rows: Floats) -> Floats:
        progress.check()
        outputs = trained.model.outputs(rows.reshape(-1, columns))[:, : size.classes]
        return outputs.reshape(*rows.shape[:2], -1)

    def work(block: slice) -> Floats:
        firsts, lasts = background.cases[starts[block]], versions[ends[block]]
        if sampled:
            return walked(worth, firsts, lasts, players, turns[block])
        return exact(worth, firsts, lasts, players, count)

    changes = np.empty((len(starts), count, size.classes))
    blocks = walk_blocks(len(starts), steps, size.inputs + size.classes)
    with running(work, blocks, 0, progress) as finished:
        for done, (block, found) in enumerate(finished):
            changes[block] = found
            progress.report(done / len(blocks), "Explaining the case")
    if not sampled:
        return np.tensordot(weights, changes, 1), np.zeros(changes.shape[1:])
    by_pair = changes.reshape(len(weights), pairs, 2, count, -1).mean(axis=2)
    variances = np.tensordot(weights**2, by_pair.var(axis=1, ddof=1) / pairs, 1)
    return np.tensordot(weights, by_pair.mean(axis=1), 1), np.sqrt(variances)


def _paired(weights: Floats, versions: int) -> tuple[Ints, Ints, Floats]:
    """Pair typical cases with versions of the case, in few pairs, so that each keeps its weight."""
    bounds = np.cumsum(weights)[:-1]
    cuts = np.union1d(bounds.round(12), (np.arange(versions + 1) / versions).round(12))
    middles = (cuts[1:] + cuts[:-1]) / 2
    return np.searchsorted(bounds, middles), (middles * versions).astype(np.int64), np.diff(cuts)
