"""Summaries of columns, for display. They count rows, whatever their weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.engine.data.identifiers import is_whole
from workbench.engine.data.roles import class_problem
from workbench.engine.data.table import Column, Kind, Role, Table, number_text
from workbench.engine.data.task import Task
from workbench.engine.data.wording import shortened
from workbench.engine.runtime.arrays import Floats, Ints

MOST_BARS = 30
MOST_LABEL_BARS = 60
MOST_COLOURS = 12
MOST_POINTS = 5000
BANDS = 5


@dataclass(frozen=True, eq=False)
class Colouring:
    names: tuple[str, ...]
    """One for each colour. A single empty name if there is no usable class."""
    codes: Ints
    """Each row's colour."""
    bands: int = 0
    """So many of the colours are rising bands of a continuous target. Any further one is grey."""


@dataclass(frozen=True, eq=False)
class Summary:
    column: Column
    statistics: dict[str, str]
    counts: Ints
    """(bars, colours)"""
    edges: Floats
    """(bars + 1,)"""
    bar_names: tuple[str, ...]
    bands: int = 0
    """As in the `Colouring`."""


def label_counts(column: Column, weights: Floats | None = None) -> Floats:
    """Return the number of rows, or their total weight, for each of the column's labels."""
    known = ~column.is_missing
    codes = column.values[known].astype(np.int64)
    totals = np.bincount(codes, None if weights is None else weights[known], len(column.labels))
    return totals.astype(np.float64)


def colour_by_class(table: Table) -> Colouring:
    """Give each row the colour of its class, or of its band of a continuous target."""
    target = table.with_role(Role.CLASS)[0]
    if class_problem(target):
        return Colouring(("",), np.zeros(table.rows, np.int64))
    return colour_by_target(target)


def colour_by_target(target: Column, bands: int = BANDS) -> Colouring:
    if target.task is Task.CLASSIFICATION:
        return colour_by_labels(target.as_nominal())
    colouring = colour_by_labels(as_classes(target, bands), "(no value)")
    return replace(colouring, bands=len(colouring.names) - bool(target.missing))


def as_classes(target: Column, bands: int) -> Column:
    """Return its classes, or up to so many bands of a continuous target with equally many rows."""
    if target.task is Task.CLASSIFICATION:
        return target.as_nominal()
    cuts = even_cuts(target, bands, by_rows=True) or even_cuts(target, bands, by_rows=False)
    return binned(target, cuts)


def binned(column: Column, cuts: Sequence[float]) -> Column:
    """The cuts rise. A value that equals one belongs to the bin below it."""
    codes = np.where(column.is_missing, np.nan, np.searchsorted(cuts, column.values))
    labels = bin_labels(cuts)
    return replace(column, kind=Kind.NOMINAL, values=codes, labels=labels, ordered=True, scale=None)


def colour_by_labels(target: Column, missing: str = "(no class)") -> Colouring:
    names, codes = commonest(target, MOST_COLOURS)
    if target.missing:
        return Colouring((*names, missing), np.where(target.is_missing, len(names), codes))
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
        names, codes = commonest(column, MOST_LABEL_BARS)
        bars, edges = codes[known], np.linspace(-0.5, len(names) - 0.5, len(names) + 1)
    else:
        statistics |= {name: brief(column, value) for name, value in figures_of(column).items()}
        edges = _edges(distinct, len(values))
        bars = np.searchsorted(edges[1:-1], values, "right")
        names = _range_names(column, edges)
    colours = len(colouring.names)
    cells = np.bincount(bars * colours + colouring.codes[known], minlength=len(names) * colours)
    return Summary(column, statistics, cells.reshape(-1, colours), edges, names, colouring.bands)


def figures_of(column: Column) -> dict[str, float]:
    """Describe numbers or dates, of which at least one is known."""
    values = column.values[~column.is_missing]
    figures = {"Least": values.min(), "Median": np.median(values / 2) * 2, "Greatest": values.max()}
    if column.kind is Kind.NUMERIC:
        unit = np.ldexp(0.5, np.frexp(np.abs(values).max())[1])  # or sums could overflow
        figures["Mean"] = (values / unit).mean() * unit
        if len(values) > 1:
            figures["Std. dev."] = float((values / unit).std(ddof=1)) * float(unit)
    return {name: float(figure) for name, figure in figures.items()}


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


def bin_labels(cuts: Sequence[float]) -> tuple[str, ...]:
    """Return the label of each bin. A value that equals a cut belongs to the bin below it."""
    if not cuts:
        return ("all",)
    texts = [number_text(cut) for cut in cuts]
    between = (f"{low} to {high}" for low, high in pairwise(texts))
    return (f"up to {texts[0]}", *between, f"over {texts[-1]}")


def commonest(column: Column, most: int) -> tuple[tuple[str, ...], Ints]:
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
