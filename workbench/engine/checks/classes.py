"""Classes that are too rare to learn or to test."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.learned import BalanceClasses
from workbench.engine.data.recipe.rows import FilterByLabel
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Ints

RARE_BELOW = 5
UNBALANCED_FROM = 5


def _in_one_group(table: Table, target: Column) -> Ints:
    """The classes whose rows, though not too few, all have the same group."""
    groups, known = table.with_role(Role.GROUP), ~target.is_missing
    if not groups:
        return np.arange(0)
    codes, cells = target.values[known].astype(np.int64), groups[0].values[known]
    one_of_each = np.zeros(len(target.labels))
    one_of_each[codes] = cells
    elsewhere = np.bincount(codes, cells != one_of_each[codes], len(target.labels))
    return np.flatnonzero((elsewhere == 0) & (label_counts(target) >= RARE_BELOW))


def one_group_classes(table: Table, target: Column) -> Iterator[Advice]:
    target = target.as_nominal()
    if lone := tuple(target.labels[code] for code in _in_one_group(table, target)):
        others = np.count_nonzero(label_counts(target)) - len(lone)
        yield Advice(
            "one-group-class",
            f"{counted(len(lone), 'class')} from a single group",
            f"All rows of {'each of ' if len(lone) > 1 else ''}{listed(lone)} have one "
            f"'{table.with_role(Role.GROUP)[0].name}'. When that is tested, none is left to learn "
            "from, so the class is never found. It needs rows from more groups.",
            (target.name,),
            fixes={"Drop their rows": FilterByLabel(target.name, labels=lone)}
            if others > 1
            else {},
        )


def class_sizes(table: Table, target: Column) -> Iterator[Advice]:
    target = target.as_nominal()
    counts = label_counts(target)
    common = np.flatnonzero(counts >= RARE_BELOW)
    rare = tuple(target.labels[k] for k in np.flatnonzero((counts > 0) & (counts < RARE_BELOW)))
    if rare and len(common):
        fixes: dict[str, Step] = {}
        if len(common) > 1:
            fixes["Drop their rows"] = FilterByLabel(target.name, labels=rare)
        if len(rare) > 1:
            fixes["Merge as 'other'"] = RenameLabels(target.name, tuple((r, "other") for r in rare))
        if fixes:
            yield Advice(
                "rare-class",
                counted(len(rare), "rare class"),
                f"Under {RARE_BELOW} rows are too few to learn and test {listed(rare)}.",
                (target.name,),
                fixes=fixes,
            )
    judged = common if len(common) > 1 else np.flatnonzero(counts)
    judged = np.setdiff1d(judged, _in_one_group(table, target))  # balancing cannot help those
    if len(judged) < 2:
        return
    weights = label_counts(target, table.weights)
    most, least = judged[weights[judged].argmax()], judged[weights[judged].argmin()]
    if weights[most] >= UNBALANCED_FROM * weights[least] > 0:
        yield Advice(
            "unbalanced",
            "Unbalanced classes",
            f"'{target.labels[most]}' outweighs '{target.labels[least]}' by "
            f"{weights[most] / weights[least]:,.0f} to 1, so always guessing it already scores "
            f"{weights[most] / weights.sum():.0%}. Balancing finds more rows of the rare classes, "
            "at the price of more false positives.",
            (target.name,),
            fixes={"Balance the classes": BalanceClasses()},
        )
