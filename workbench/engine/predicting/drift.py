"""Names the columns in which a new table is unlike the training table.

A difference counts only if it is both large and beyond chance, so that a clean file gets no note.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import DAY, Column, Kind
from workbench.engine.data.wording import counted, joined, listed
from workbench.engine.predicting.distribution import QUANTILES, Distribution, summarise
from workbench.engine.runtime.arrays import Bools, Floats, Ints

_FALSE_ALARMS = 0.01
_LEAST_DISTANCE = 0.25
_LEAST_STRAYS = 0.2
_MOST_PAIRED = 50
_EXAMPLES = 3
_CLEARLY_OUTSIDE = 0.1
"""As a share of the width of the training range."""


class Drift(NamedTuple):
    notes: list[str]
    """The gravest first."""
    named: Ints
    """The positions of the predictors that they are about."""


def drift(
    values: Floats, columns: Sequence[Column], training: Distribution, typed: Floats | None = None
) -> Drift:
    """Find the columns that are swapped, on another scale, or mostly empty.

    `typed` is `values` without the numbers that only stand in for a cell such as <0.05.
    """
    columns, old = [columns[place] for place in training.needed], training.quantiles
    new, missing = summarise(values, training.needed)
    unknown = missing
    if typed is not None and typed is not values:
        new, unknown = summarise(typed, training.needed)
    rows = len(values), len(training.hashes)
    known = np.outer(rows, np.ones(len(columns))) * (1 - np.array([unknown, training.missing]))
    is_number = np.array([not column.labels for column in columns], np.bool_) & known.all(axis=0)
    distances = _distance(new, old)
    differs = is_number & (distances > _by_chance(known, len(columns)).clip(_LEAST_DISTANCE))

    worst = np.argsort(-distances, kind="stable")
    pairs = _swapped(worst[differs[worst]][:_MOST_PAIRED], new, old, distances)
    notes = [
        f"'{columns[one].name}' and '{columns[other].name}' are likely swapped: each has the "
        "values that the other had in training. Check the header of the file."
        for one, other in pairs
    ]
    swapped = np.isin(np.arange(len(columns)), pairs)
    shifted = differs & ~swapped & _on_another_scale(new, old, known[0])
    if shifted.any():
        notes.append(_shift_note(worst[shifted[worst]], columns, new, old))
    margin = max(0.3, float(_by_chance(np.array(rows), len(columns))))
    if (emptier := (missing > training.missing + margin) & (missing < 1)).any():
        names = [columns[place].name for place in np.flatnonzero(emptier)]
        notes.append(
            f"Far more values are missing than in training in {listed(names, 8)}. The predictions "
            "for those rows are less reliable than the model's scores say."
        )
    return Drift(notes, training.needed[swapped | shifted])


def far_values(values: Floats, columns: Sequence[Column], ranges: Floats, named: Ints) -> list[str]:
    """Note cells that are too far from the training range for any tail, except in `named` columns.

    They are typing errors, codes for a missing value, or numbers in another unit.
    """
    (low, high), width = ranges, ranges[1] - ranges[0]
    tested = _varying_numbers(columns, ranges)
    tested[named] = False
    # The more cells there are, the farther into a long tail some of them lie.
    reach = width * (1 + 2 * math.log10(max(len(values) * tested.sum(), 1)))
    # Among thousands of logarithms, some that were positive in training come out near 0 or below.
    tail = width * max(math.log10(max(tested.sum(), 1)) - 1, 0) / 2
    least = np.where(low > width / 20, np.minimum(low / 10, low - tail), low - reach)
    far = ((values < least) | (values > high + reach)) & tested
    if not far.any():
        return []
    places = np.flatnonzero(far.any(axis=0)).tolist()
    row, first = int(far[:, places[0]].argmax()), columns[places[0]]
    rows = f" of {counted(int(far.any(axis=1).sum()), 'row')}" if len(values) > 1 else ""
    return [
        f"Values{rows} are far outside the training range in "
        f"{listed([columns[place].name for place in places])}. For example, '{first.name}' is "
        f"{_text(first, values[row, places[0]])}, and was {_span(first, ranges[:, places[0]])} in "
        "training. Check for a typing error or another unit."
    ]


def extrapolated(values: Floats, columns: Sequence[Column], ranges: Floats) -> Drift:
    """Find values clearly outside the training range, where no prediction interval was tested.

    A row is judged alone, so that it is told the same when it is typed and when it is in a file.
    """
    tested = np.flatnonzero(_varying_numbers(columns, ranges))
    (low, high), cells = ranges[:, tested], values[:, tested]
    # Among many columns, even an ordinary row lies a little outside in some.
    margin = (high - low) * _CLEARLY_OUTSIDE * (1 + math.log10(max(len(tested), 1))) ** 2
    outside = (cells < low - margin) | (cells > high + margin)
    if not (found := np.flatnonzero(outside.any(axis=0))).size:
        return Drift([], found)
    cells, low, high = cells[:, found], low[found], high[found]
    excess = np.nan_to_num(np.maximum(low - cells, cells - high) / (high - low))
    worst = np.argsort(-excess.max(axis=0), kind="stable")
    places, rows = tested[found][worst], excess.argmax(axis=0)[worst]
    examples = [
        f"'{columns[at].name}' {'reaches' if len(values) > 1 else 'is'} "
        f"{_text(columns[at], values[row, at])} ({_span(columns[at], ranges[:, at])} in training)"
        for at, row in zip(places[:_EXAMPLES], rows, strict=False)
    ]
    if more := len(places[_EXAMPLES:]):
        examples.append(f"there are such values in {counted(more, 'more column')}")
    count = int(outside.any(axis=1).sum())
    which = f"those of {counted(count, 'row')}" if len(values) > 1 else "these"
    doubt = "The prediction may be far off, and its interval"
    if count > 1:
        doubt = "Those predictions may be far off, and their intervals"
    note = f"The model has not seen values like {which}: {joined(examples)}. {doubt} may not hold."
    return Drift([note], places)


def _varying_numbers(columns: Sequence[Column], ranges: Floats) -> Bools:
    """Which columns are numbers or dates that the model uses, and that varied in training."""
    return np.asarray((ranges[1] > ranges[0]) & [not column.labels for column in columns])


def _distance(first: Floats, second: Floats) -> Floats:
    """Kolmogorov and Smirnov's distance between each column's two sets of quantiles."""
    gaps = [(first <= cut).sum(axis=0) - (second <= cut).sum(axis=0) for cut in (*first, *second)]
    return np.asarray(np.abs(gaps).max(axis=0) / QUANTILES)


def _by_chance(counts: Floats, columns: int) -> Floats:
    """The distance that two samples of one population hardly ever reach, in any of the columns."""
    surprise = math.log(2 * max(columns, 1) / _FALSE_ALARMS)
    return np.asarray(np.sqrt(surprise / 2 * (1 / np.maximum(counts, 1)).sum(axis=0)))


def _swapped(differing: Ints, new: Floats, old: Floats, distances: Floats) -> list[tuple[int, int]]:
    """Pair the columns that each fit the other's training values far better than their own.

    In a batch of one class or site some columns rise and others fall, so two may fit by chance.
    But such values also occurred in training, or else many more columns differ than pair up.
    """
    margin = (old[-1] - old[0]) / 10
    strays = ((new < old[0] - margin) | (new > old[-1] + margin)).mean(axis=0) >= _LEAST_STRAYS
    ones, others = (differing[side] for side in np.triu_indices(len(differing), 1))
    crosswise = np.maximum(
        _distance(new[:, ones], old[:, others]), _distance(new[:, others], old[:, ones])
    )
    fits, taken = crosswise <= np.minimum(distances[ones], distances[others]) / 2, set[int]()
    fits &= strays[ones] | strays[others]
    pairs = []
    for pair in np.flatnonzero(fits)[np.argsort(crosswise[fits], kind="stable")]:
        one, other = sorted((int(ones[pair]), int(others[pair])))
        if not {one, other} & taken:
            taken |= {one, other}
            pairs.append((one, other))
    return pairs if 2 * len(taken) >= len(differing) else []


def _on_another_scale(new: Floats, old: Floats, counts: Floats) -> Bools:
    """Whether the median lies beyond nearly all training values, or the spread is far from theirs.

    Less than that is usual in a file of one site or one class. A few rows may be replicates of
    just two or three samples, so they must lie farther out, and their spread says nothing.
    """
    median, spreads = new[QUANTILES // 2], np.array([new[-2] - new[1], old[-2] - old[1]])
    stretched = (spreads > 0).all(axis=0) & (spreads.max(axis=0) > 8 * spreads.min(axis=0))
    margin = spreads[1] * 6 / np.maximum(counts, 1)
    beyond = (median < old[0] - margin) | (median > old[-1] + margin)
    return np.asarray(beyond | (stretched & (counts >= 30)))


def _shift_note(places: Ints, columns: Sequence[Column], new: Floats, old: Floats) -> str:
    examples = " ".join(
        f"Most values of '{columns[at].name}' are {_span(columns[at], new[[1, -2], at])}, but they "
        f"were {_span(columns[at], old[[1, -2], at])}."
        for at in places[:_EXAMPLES]
    )
    return (
        f"The scale of {listed([columns[at].name for at in places], 8)} is not that of training. "
        f"{examples} Check the units, since these predictions may be wrong."
    )


def _span(column: Column, ends: Floats) -> str:
    low, high = (_text(column, end) for end in ends)
    return low if low == high else f"from {low} to {high}"


def _text(column: Column, value: float) -> str:
    rounded = value // DAY * DAY if column.kind is Kind.DATE else float(f"{value:.4g}")
    return replace(column, values=np.array([rounded])).text(0)
