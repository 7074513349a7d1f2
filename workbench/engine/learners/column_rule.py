"""A model that looks at one column: what a decision stump and OneR both give."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.outline import MOST_LINES
from workbench.engine.learners.ranks import Ranked
from workbench.engine.learners.trees.splitting import TIE
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored


@stored("column-rule")
class ColumnRule(NamedTuple):
    column: int
    cuts: Floats
    """For a number, rising. A value that equals a cut takes the branch below it."""
    routes: Ints
    """For labels, the branch of each. Empty for a number."""
    shares: Floats
    """(branches, classes). The last branch is for a missing value."""
    rows: Floats
    """(branches,): the weight of each one's training rows."""

    def outputs(self, values: Floats) -> Floats:
        return self.shares[self.branches(values)]

    def branches(self, values: Floats) -> Ints:
        cells = values[:, self.column]
        known, branches = ~np.isnan(cells), np.full(len(cells), len(self.rows) - 1)
        if len(self.routes):
            branches[known] = self.routes[cells[known].astype(np.int64)]
        else:
            branches[known] = np.searchsorted(self.cuts, cells[known])
        return branches

    @property
    def columns_used(self) -> Ints:
        return np.array([self.column])

    def premises(self, words: Vocabulary) -> list[str]:
        return [f"If {self._condition(branch, words)}" for branch in range(len(self.rows))]

    def _condition(self, branch: int, words: Vocabulary) -> str:
        name, column = words.columns[self.column].column.name, self.column
        if branch == len(self.rows) - 1:
            return f"{name} is missing"
        if len(self.routes):
            own = self.routes == branch
            if own.sum() == 1:
                return words.test(column, "=", int(own.argmax()))
            return words.test(column, "≠", int(own.argmin()))
        tests = [words.test(column, ">", cut) for cut in self.cuts[max(branch - 1, 0) : branch]]
        tests += [words.test(column, "≤", cut) for cut in self.cuts[branch : branch + 1]]
        return " and ".join(tests) or f"{name} is known"

    def as_text(self, words: Vocabulary) -> str:
        labels = range(self.shares.shape[1])
        lines = [
            f"If {self._condition(branch, words)}  →  "
            f"{words.outcome(labels, self.shares[branch], self.rows[branch])}"
            for branch in range(min(len(self.rows), MOST_LINES))
        ]
        if len(self.rows) > MOST_LINES:
            lines.append(f"… and more, beyond {MOST_LINES:,} lines")
        return "\n".join(lines)

    def check_model(self, labels: Ints, classes: int) -> None:
        need(type(self.column) is int and 0 <= self.column < len(labels))
        shaped(self.cuts, "f8", None)
        shaped(self.routes, "i8", int(labels[self.column]))
        shaped(self.rows, "f8", None)
        shaped(self.shares, "f8", len(self.rows), classes)
        indices(self.routes, len(self.rows) - 1)
        need(len(self.routes) > 0 or len(self.rows) == len(self.cuts) + 2)


def counted_rule(samples: Samples, column: int, cuts: Floats, routes: Ints) -> ColumnRule:
    """Give each branch the class shares of its rows. One without rows gets those of all rows."""
    count, classes = int(routes.max(initial=len(cuts))) + 2, samples.class_count
    rule = ColumnRule(column, cuts, routes, np.empty((count, classes)), np.empty(count))
    cells = rule.branches(samples.values) * classes + samples.classes
    counts = np.bincount(cells, samples.weights, count * classes).reshape(count, classes)
    rows = counts.sum(axis=1)
    filled = np.where(rows[:, None] > 0, counts, counts.sum(axis=0))
    return rule._replace(shares=filled / filled.sum(axis=1, keepdims=True), rows=rows)


def best_column(ranked: Ranked, losses: Callable[[int, int], Floats], progress: Progress) -> int:
    """The first column of least loss. `losses` takes a range of columns, so that Stop works."""
    columns, rows = ranked.ranks.shape
    found = []
    for block in column_blocks(np.arange(columns), rows):
        progress.check()
        found.append(losses(int(block[0]), int(block[-1]) + 1))
    all_losses = np.concatenate(found)
    return int(np.argmax(all_losses <= all_losses.min() + TIE))


@inner
def cut_between(ranked: Ranked, column: int, below: int, above: int) -> float:
    """Half way between the values of two ranks, unless rounding would put that on the upper one."""
    low = ranked.levels[ranked.starts[column] + below]
    high = ranked.levels[ranked.starts[column] + above]
    middle: float = low / 2 + high / 2
    return middle if middle < high else low


@kernel
def counts_by_rank(
    ranked: Ranked, column: int, classes: Ints, weights: Floats, class_count: int
) -> Floats:
    """The weight of each (rank, class) in a column. The first rank is that of a missing value."""
    counts = np.zeros((ranked.starts[column + 1] - ranked.starts[column], class_count))
    ranks = ranked.ranks[column]
    for row in range(len(ranks)):
        counts[ranks[row], classes[row]] += weights[row]
    return counts
