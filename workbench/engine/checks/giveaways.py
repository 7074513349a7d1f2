"""Columns that give the class away: the class under other labels, or filled for one class only.

Neither rule allows an exception. A column that is sometimes wrong, or a number that merely
separates the classes, may be a true finding. It stays, and the verdict says how well it does alone.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.engine.checks.advice import Advice, giving_role, names_of, noun_of, open_predictors
from workbench.engine.checks.sampling import Sample, missing_by_class, sample_of
from workbench.engine.data.presence import is_ticked
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import is_continuous
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Bools

_FALSE_ALARMS = 0.001
"""The most that the chance of any column's fitting a rule by luck may be."""
_RELABELLED = "'{}' is repeated under other labels in"
_MOST_TYPED_COLUMNS = 200
_LABELS_A_CLASS = 3
"""Subtypes or spellings of a class are few. Many labels, such as soil types, are a predictor."""

Found = dict[str, list[Column]]
"""Columns, each under one piece of evidence, which their names will complete."""
Search = Callable[[Sequence[Column], Column, float], Found]
"""It gets the predictors, the target, and the log of the chance from which a match is luck."""


def giveaways(table: Table, target: Column) -> Iterator[Advice]:
    return advice_on(table, target, _class_giveaways)


def relabelled_scores(table: Table, target: Column) -> Iterator[Advice]:
    """A target of few values that is predicted as a number can be repeated just as a class can."""

    def search(columns: Sequence[Column], target: Column, limit: float) -> Found:
        scores = target.as_nominal()
        copies = _copies(columns, scores, sample_of(columns, scores), limit)
        return {_RELABELLED.format(target.name): copies}

    return iter(()) if is_continuous(target) else advice_on(table, target, search)


def advice_on(table: Table, target: Column, search: Search) -> Iterator[Advice]:
    """Leave out what the search finds, apart from the predictors that the user has chosen."""
    if not (columns := table.predictors):
        return
    by_evidence = search(columns, target, math.log(_FALSE_ALARMS / len(columns)))
    free, noun = set(open_predictors(table)), noun_of(target)
    nothing_left = free.issuperset(columns) and sum(map(len, by_evidence.values())) == len(columns)
    for evidence, found in by_evidence.items():
        if left_out := names_of([column for column in found if column in free]):
            yield _left_out(left_out, evidence, noun, nothing_left)
        if chosen := names_of([column for column in found if column not in free]):
            yield _kept(chosen, evidence, noun)


def _class_giveaways(columns: Sequence[Column], target: Column, limit: float) -> Found:
    target = target.as_nominal()
    sample = sample_of(columns, target)
    copies = _copies(columns, target, sample, limit)
    one_sided = [
        column
        for column in compress(columns, _may_be_one_sided(sample, len(target.labels)))
        if column not in copies and _log_chance_of_one_side(column, target) < limit
    ]
    zeroed = [
        column
        for column in _zero_for_one_class(columns, target, limit)
        if column not in (*copies, *one_sided)
    ]
    return {
        _RELABELLED.format(target.name): copies,
        f"The class '{target.name}' decides whether there is a value in": one_sided,
        f"The class '{target.name}' decides whether there is a 0 in": zeroed,
    }


def _copies(
    columns: Sequence[Column], target: Column, sample: Sample, limit: float
) -> list[Column]:
    sieved = compress(columns, _may_be_copies(sample))
    return [column for column in sieved if _log_chance_of_copy(column, target) < limit]


def _left_out(names: tuple[str, ...], evidence: str, noun: str, nothing_left: bool) -> Advice:
    subject = "that column is" if len(names) == 1 else "those columns are"
    text = (
        f"{evidence} {listed(names)}. What is filled in once the {noun} is known makes every "
        f"score too good, so {subject} left out."
    )
    if nothing_left:
        text += " No other column is left to predict from."
    fixes: dict[str, Step] = {"Use as predictor": SetRole(names, "predictor")}
    mend = giving_role(names, Role.LEFT_OUT)
    return Advice("giveaway", _title(names, noun), text, names, True, fixes, mend)


def _kept(names: tuple[str, ...], evidence: str, noun: str) -> Advice:
    text = (
        f"{evidence} {listed(names)}, which was chosen as a predictor. The scores are too good "
        f"unless that is known before the {noun} is."
    )
    return Advice(
        "giveaway",
        _title(names, noun),
        text,
        names,
        True,
        {"Leave out": SetRole(names, "left-out")},
    )


def _title(names: tuple[str, ...], noun: str) -> str:
    return f"{'A column gives' if len(names) == 1 else 'Columns give'} the {noun} away"


def _zero_for_one_class(
    columns: Sequence[Column], target: Column, limit: float
) -> Iterator[Column]:
    """The columns in which 0 stands for "does not apply", as a healthy person's tumour size does.

    Among many classes or many columns, such as genes, a 0 in just one class is a real marker.
    """
    sizes = label_counts(target)
    if np.count_nonzero(sizes) != 2 or len(columns) > _MOST_TYPED_COLUMNS:
        return
    for column in (column for column in columns if column.kind is Kind.NUMERIC):
        if (is_zero := column.values == 0).sum() + column.missing >= sizes[sizes > 0].min():
            filled = replace(column, values=np.where(is_zero, np.nan, column.values))
            by_class = label_counts(replace(target, values=target.values[~filled.is_missing]))
            mostly = by_class.max() >= 0.8 * sizes[by_class.argmax()]
            if (
                mostly
                and np.count_nonzero(by_class) == 1
                and not is_ticked(filled)
                and _log_chance_of_one_side(filled, target) < limit
            ):
                yield column


def _may_be_copies(sample: Sample) -> Bools:
    """A quick sieve: some value repeats, and no value is in two classes, among a few rows."""
    step = max(len(sample.classes) // max(100, 4 * int(sample.classes.max(initial=0))), 1)
    cells, classes = sample.cells[:, ::step], sample.classes[::step]
    order = np.argsort(cells, axis=1)
    ordered, classes = np.take_along_axis(cells, order, axis=1), classes[order]
    same = ordered[:, 1:] == ordered[:, :-1]
    mixed = same & (classes[:, 1:] != classes[:, :-1])
    return np.asarray(same.any(axis=1) & ~mixed.any(axis=1))


def _log_chance_of_copy(column: Column, target: Column) -> float:
    """The log of the chance that each value has one class by luck, or 0 if it is no copy."""
    labelled = ~target.is_missing
    known = labelled & ~column.is_missing
    if 2 * np.count_nonzero(known) < np.count_nonzero(labelled):
        return 0.0
    values, classes = column.values[known], target.values[known].astype(np.int64)
    by_class = np.bincount(classes)
    # More numbers than classes make a scale, on which a measurement may well separate them.
    most = np.count_nonzero(by_class) * (_LABELS_A_CLASS if column.labels else 1)
    if len(np.unique(values[: 10 * most])) > most:
        return 0.0
    distinct, sizes = np.unique(values, return_counts=True)
    places, class_of = np.searchsorted(distinct, values), np.zeros(len(distinct), np.int64)
    class_of[places] = classes
    if len(distinct) > most or (class_of[places] != classes).any():
        return 0.0
    log_shares = np.log(by_class[by_class > 0] / len(classes))
    return float(np.logaddexp.reduce(np.outer(sizes, log_shares), axis=1).sum())


def _may_be_one_sided(sample: Sample, class_count: int) -> Bools:
    """A quick sieve: some class has no value in the sample."""
    sizes = np.bincount(sample.classes, minlength=class_count)
    return np.asarray(((missing_by_class(sample, class_count) == sizes) & (sizes > 0)).any(axis=1))


def _log_chance_of_one_side(column: Column, target: Column) -> float:
    """The log of the chance that only these classes are filled by luck, or 0 if all is well."""
    sizes = label_counts(target)
    by_class = label_counts(replace(target, values=target.values[~column.is_missing]))
    rows, own, filled = sizes.sum(), sizes[by_class > 0].sum(), by_class.sum()
    classes = int(np.count_nonzero(by_class))
    if classes == 1:
        # A tick that a minority of one class has is a sign of that class, like a rare symptom.
        if 2 * filled < own and is_ticked(column):
            return 0.0
    elif filled < 0.9 * own or own > 0.75 * rows:
        # Filled for several classes, it is a measurement unless it marks them off from many rows.
        return 0.0
    drawn, choices = np.arange(filled), math.comb(int(np.count_nonzero(sizes)), classes)
    return math.log(choices) + float(np.log((own - drawn) / (rows - drawn)).sum())
