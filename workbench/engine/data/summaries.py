"""Summaries of columns, for display. They count rows, whatever their weights."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.engine.data.identifiers import is_whole
from workbench.engine.data.roles import class_problem
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import shortened
from workbench.engine.runtime.arrays import Floats, Ints

MOST_BARS = 30
MOST_LABEL_BARS = 60
MOST_COLOURS = 12
MOST_POINTS = 5000


@dataclass(frozen=True, eq=False)
class Colouring:
    names: tuple[str, ...]
    """One for each colour. A single empty name if there is no usable class."""
    codes: Ints
    """Each row's colour."""


@dataclass(frozen=True, eq=False)
class Summary:
    column: Column
    statistics: dict[str, str]
    counts: Ints
    """(bars, colours)"""
    edges: Floats
    """(bars + 1,)"""
    bar_names: tuple[str, ...]


def label_counts(column: Column, weights: Floats | None = None) -> Floats:
    """Return the number of rows, or their total weight, for each of the column's labels."""
    known = ~column.is_missing
    codes = column.values[known].astype(np.int64)
    totals = np.bincount(codes, None if weights is None else weights[known], len(column.labels))
    return totals.astype(np.float64)


def colour_by_class(table: Table) -> Colouring:
    """Give each row the colour of its class."""
    target = table.with_role(Role.CLASS)[0]
    if class_problem(target):
        return Colouring(("",), np.zeros(table.rows, np.int64))
    return colour_by_labels(target.as_nominal())


def colour_by_labels(target: Column) -> Colouring:
    names, codes = _commonest(target, MOST_COLOURS)
    if target.missing:
        return Colouring((*names, "(no class)"), np.where(target.is_missing, len(names), codes))
    return Colouring(names, codes)


def summarise(column: Column, colouring: Colouring) -> Summary:
    """Return a column's statistics and its histogram."""
    known = ~column.is_missing
    values = column.values[known]
    missing = len(known) - len(values)
    distinct = np.unique(values)
    statistics = {
        "Missing values": f"{missing:,} ({missing / len(known):.1%})" if missing else "none",
        "Different": f"{len(distinct):,}",
    }
    names: tuple[str, ...] = ()
    bars: Ints
    edges: Floats
    if not len(values):
        bars, edges = np.zeros(0, np.int64), np.zeros(1)
    elif column.labels:
        counts = label_counts(column)
        top = int(counts.argmax())
        statistics["Commonest"] = (
            f"{shortened(column.labels[top])} ({counts[top] / len(values):.1%})"
        )
        names, codes = _commonest(column, MOST_LABEL_BARS)
        bars, edges = codes[known], np.linspace(-0.5, len(names) - 0.5, len(names) + 1)
    else:
        figures = {
            "Least": distinct[0],
            "Median": np.median(values / 2) * 2,
            "Greatest": distinct[-1],
        }
        if column.kind is Kind.NUMERIC:
            unit = np.ldexp(0.5, np.frexp(np.abs(distinct).max())[1])  # or sums could overflow
            figures["Mean"] = (values / unit).mean() * unit
            if len(values) > 1:
                figures["Std. dev."] = float((values / unit).std(ddof=1)) * float(unit)
        statistics.update({name: brief(column, value) for name, value in figures.items()})
        edges = _edges(distinct, len(values))
        bars = np.searchsorted(edges[1:-1], values, "right")
        names = _range_names(column, edges)
    colours = len(colouring.names)
    cells = np.bincount(bars * colours + colouring.codes[known], minlength=len(names) * colours)
    return Summary(column, statistics, cells.reshape(-1, colours), edges, names)


def brief(column: Column, value: float) -> str:
    """Write a date, or a number to five significant figures but with all its whole digits."""
    if column.kind is Kind.DATE:
        return replace(column, values=np.array([round(value)], np.float64)).text(0)
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value + 0.0:.5g}"


def sort_order(column: Column, descending: bool) -> Ints:
    """Return the rows in sorted order, with missing values last in either direction.

    Labels go alphabetically, or by value if all of them are numbers.
    """
    keys = column.values
    if column.labels:
        try:
            label_keys = np.array([float(label) for label in column.labels])
        except ValueError:
            label_keys = np.array([label.casefold() for label in column.labels], "T")
        keys = column.by_label(np.argsort(np.argsort(label_keys, kind="stable")))
    return np.argsort(-keys if descending else keys, kind="stable")


def scatter_rows(x: Column, y: Column) -> tuple[Ints, int]:
    """A fixed random sample of the rows that have both values, and how many there are in all."""
    rows = np.flatnonzero(~x.is_missing & ~y.is_missing)
    return rows[some_rows(len(rows), MOST_POINTS)], len(rows)


def some_rows(rows: int, most: int) -> Ints:
    """A fixed random sample of so many rows, or all of them. Either way they are shuffled."""
    return np.random.default_rng(0).choice(rows, min(rows, most), replace=False)


def sample_remark(shown: int, rows: int) -> str:
    """The sentence that says so, if only some of the rows are shown."""
    return f"This is a random {shown:,} of {rows:,} rows." if shown < rows else ""


def even_cuts(column: Column, bins: int, *, by_rows: bool) -> tuple[float, ...]:
    """Return round cuts that divide a numeric column's rows, or else its range, equally."""
    known = column.values[~column.is_missing]
    if not len(known):
        return ()
    low, high = known.min(), known.max()
    shares = np.arange(1, bins) / bins
    cuts = np.quantile(known, shares) if by_rows else low + shares * (high - low)
    spread = float(np.subtract(*np.quantile(known, [0.75, 0.25]))) or high - low or 1
    rounded = np.unique(cuts.round(2 - int(np.floor(np.log10(spread)))))
    return tuple(rounded[rounded < high].tolist())


def _commonest(column: Column, most: int) -> tuple[tuple[str, ...], Ints]:
    """The labels in use, with the rarest lumped together, and each row's position among them."""
    counts = label_counts(column)
    kept = used = np.flatnonzero(counts)
    if len(used) > most:
        kept = np.sort(np.argsort(-counts, kind="stable")[: most - 1])
    positions = np.full(len(counts), len(kept))
    positions[kept] = np.arange(len(kept))
    names = tuple(column.labels[code] for code in kept)
    others = (f"({len(used) - len(kept):,} others)",) if len(used) > most else ()
    return names + others, positions[np.nan_to_num(column.values).astype(np.int64)]


def _edges(distinct: Floats, rows: int) -> Floats:
    low, high = float(distinct[0]), float(distinct[-1])
    span, bars = high - low, int(np.clip(np.sqrt(rows), 5, MOST_BARS))
    if span and (max(-low, high) > 2**52 or not is_whole(distinct)):
        return np.linspace(low / 2, high / 2, bars + 1) * 2  # halved, so that nothing overflows
    # Each bar must cover equally many whole numbers, or the histogram shows false peaks.
    width = 1 if span < MOST_BARS else np.ceil((span + 1) / bars)
    return np.asarray(low - 0.5 + width * np.arange(span // width + 2))


def _range_names(column: Column, edges: Floats) -> tuple[str, ...]:
    inset = 0.5 if is_whole(edges + 0.5) or len(edges) == 2 else 0
    ends = [(brief(column, a + inset), brief(column, b - inset)) for a, b in pairwise(edges)]
    return tuple(low if low == high else f"{low} to {high}" for low, high in ends)
