"""Empty cells that tell something: those that predict the target, and those that mean "no"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.checks.advice import Advice, names_of, noun_of
from workbench.engine.checks.likeness import class_entropy
from workbench.engine.checks.sampling import missing_by_class, sample_of
from workbench.engine.data.presence import ABSENT, is_ticked, with_absent_label
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.summaries import as_classes
from workbench.engine.data.table import Column, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Ints

_FALSE_ALARMS = 0.01
_BANDS = 3
_WEAK, _MODERATE, _STRONG = 0.01, 0.2, 0.4
"""Shares of the class's entropy. With two equal classes, 75% against 25% missing explains 0.19."""


def ticked_columns(table: Table, target: Column) -> Iterator[Advice]:
    if not (names := names_of([*filter(is_ticked, table.predictors)])):
        return
    text = f"Every cell of {listed(names)} has the same value or is empty. "
    title = counted(len(names), "present-or-missing column")
    if table.independent and 2 * len(names) < len(table.predictors):
        # Such a run is to be comparable with Weka's, unless little would be left to learn from.
        text += "The empty cells count as missing values, as in Weka."
        yield Advice("present-or-missing", title, text, names)
        return

    def mend(table: Table) -> Table:
        ticked = set(names)
        columns = (with_absent_label(c) if c.name in ticked else c for c in table.columns)
        return replace(table, columns=tuple(columns))

    text += f"The learners get the empty cells as the label '{ABSENT}', so that they can use them."
    yield Advice("present-or-missing", title, text, names, mend=mend)


def telling_missing_values(table: Table, target: Column) -> Iterator[Advice]:
    told = {name for found in table.findings if found.kind == "giveaway" for name in found.columns}
    columns = [column for column in table.predictors if column.name not in told]
    classes = as_classes(target, _BANDS)
    sample = sample_of(columns, classes)
    sizes = np.bincount(sample.classes, minlength=len(classes.labels))
    missing = missing_by_class(sample, len(sizes))
    tested = np.count_nonzero((missing.sum(axis=1) > 0) & (missing.sum(axis=1) < sizes.sum()))
    if not tested or np.count_nonzero(sizes) < 2:
        return
    whole = float(class_entropy(sizes))
    gains = whole - class_entropy(missing) - class_entropy(sizes - missing)
    # Twice the gain is the G statistic. This bounds its tail (Laurent and Massart, 2000).
    freedom, surprise = np.count_nonzero(sizes) - 1, math.log(tested / _FALSE_ALARMS)
    least = max(freedom / 2 + math.sqrt(freedom * surprise) + surprise, _WEAK * whole)
    found = [at for at in np.argsort(-gains, kind="stable").tolist() if gains[at] > least]
    strong = [at for at in found if _is_strong(gains[at] / whole, missing[at], sizes)]
    weak = [at for at in found if at not in strong]
    for places, serious in ((strong, True), (weak, False)):
        if places:
            names = names_of([columns[at] for at in places])
            example = _example(names[0], missing[places[0]], sizes, target, classes.labels)
            yield Advice(
                "missing",
                f"Missing values predict the {noun_of(target)}",
                f"Whether a value is missing in {listed(names)} predicts '{target.name}': "
                f"{example}. A model can learn "
                "that, and will then be wrong where values are missing for other reasons.",
                names,
                serious,
                {"Leave out": SetRole(names, "left-out")},
            )


def _is_strong(share: float, missing: Ints, sizes: Ints) -> bool:
    """Less will do if a missing value points to one class, and halves the chance of any other."""
    points = (1 - missing / missing.sum() < (1 - sizes / sizes.sum()) / 2).any()
    return share >= (_MODERATE if points else _STRONG)


def _example(name: str, missing: Ints, sizes: Ints, target: Column, labels: Sequence[str]) -> str:
    """Compare the class that has most missing values beyond its share with the other rows."""
    code = int(np.argmax(missing - sizes * missing.sum() / sizes.sum()))
    others = (missing.sum() - missing[code]) / (sizes.sum() - sizes[code])
    which = f"of class {listed([labels[code]])}"
    if target.task is Task.REGRESSION:
        which = f"where the target is {labels[code]}"
    return (
        f"{listed([name])} is missing in {missing[code] / sizes[code]:.0%} of the rows {which}, "
        f"and in {others:.0%} of the others"
    )
