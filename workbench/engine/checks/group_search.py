"""Finds which rows belong together.

Each kind of evidence proposes groups. They are taken if their rows are more alike in the target
than chance allows, which would flatter a score, and if they are units such as subjects, not useful
labels.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.engine.checks.clocks import in_order_of, is_clock
from workbench.engine.checks.copies import exact_copies
from workbench.engine.checks.likeness import Likeness, spread_out
from workbench.engine.checks.naming import filled_down, name_stems
from workbench.engine.checks.near_copies import MOST_REPLICATES, near_copies
from workbench.engine.checks.partitions import merged
from workbench.engine.checks.references import hold_replicates, shared_references
from workbench.engine.checks.resemblance import resemblance
from workbench.engine.checks.truths import Truths, truths_of
from workbench.engine.data.identifiers import (
    UNIT_WORDS,
    could_name,
    names_measurement,
    names_rows,
    words_of,
)
from workbench.engine.data.problem import as_partition
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import DAY, Column, Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.foreground import give_way

_MANY_SUBJECTS = 20
_RESEMBLANCE = 0.1
_SCREENED_ROWS = 50_000
_END_COLUMNS = 100


class Evidence(NamedTuple):
    text: str
    groups: Ints
    """For each row of the table."""
    column: Column | None = None
    is_column: bool = False
    """Whether the groups are just the column's own values."""
    of_copies: bool = False


class GroupSearch:
    def __init__(self, table: Table, target: Column) -> None:
        self.naming: list[Column] = []
        """The columns that were found to name groups, even if others name larger ones."""
        self._table, self._target = table, target
        self._rows = np.flatnonzero(~target.is_missing)
        self._truths = truths_of(target, self._rows)
        self._kinds = self._truths.kinds
        self._measured = [column for column in table.predictors if not is_clock(column, target)]

    def groups(
        self, groups: Ints, *, by_columns: bool = True, by_time: bool = True
    ) -> tuple[Ints, list[Evidence]]:
        """Widen these groups by all the evidence. Also return the evidence that joined any rows."""
        found = []

        def take(evidence: Iterable[Evidence]) -> None:
            nonlocal groups
            for one in evidence:
                wider = merged(groups, one.groups)
                if 2 * self._kinds <= wider.max() + 1 <= groups.max():
                    groups = wider
                    found.append(one)

        if by_columns:
            named = sorted(self._by_columns(), key=_best_column_first)
            self.naming = [one.column for one in named if one.column]
            take(named)
        take(self._by_copies())
        near = list(self._by_near_copies(groups))
        take(self._by_references(groups, near))
        if by_columns and by_time:
            # Near copies may be only parts of a batch, so a batch comes first.
            units = merged(groups, near[0].groups) if near else groups
            are_replicates = groups.max() + 1 <= MOST_REPLICATES * (units.max() + 1)
            take(self._by_time(groups, units if are_replicates else groups))
        take(near)
        return groups, found

    def _by_columns(self) -> Iterator[Evidence]:
        columns = self._table.columns
        for place, column in enumerate(columns):
            # Among thousands of counts, an id has a name that says so or stands near an end.
            inside = _END_COLUMNS <= place < len(columns) - _END_COLUMNS and not column.labels
            open_role = column.role in (Role.PREDICTOR, Role.IDENTIFIER)
            kept_as_predictor = isinstance(column, ChosenColumn) and column.role is Role.PREDICTOR
            if open_role and not kept_as_predictor and (not inside or names_rows(column.name)):
                give_way()
                yield from islice(self._by_column(column), 1)

    def _by_column(self, column: Column) -> Iterator[Evidence]:
        name, named = column.name, names_rows(column.name)
        could_be_id = could_name(column) and not names_measurement(name)
        if could_be_id:
            filled = filled_down(column)
            if filled is not None and self._holds(column, filled, named, must_resemble=not named):
                text = f"'{name}' seems to be typed only on the first of each subject's rows."
                yield Evidence(text, as_partition(filled), column)
        if column.role is Role.IDENTIFIER or named or column.kind is Kind.TEXT:
            for stems in name_stems(column):
                by_name = named or column.kind is Kind.NOMINAL
                if not self._are_doses(stems) and self._holds(column, stems, by_name):
                    text = f"The names in '{name}' share their stems, as those of replicates do."
                    yield Evidence(text, as_partition(stems), column)
        if could_be_id and self._holds(column, column.values, named):
            text = f"Rows with the same '{name}' are alike, as those of one subject are."
            yield Evidence(text, as_partition(column.values), column, is_column=True)

    def _holds(
        self, column: Column, values: Floats, named: bool, must_resemble: bool = False
    ) -> bool:
        """Whether the rows that share one of these values are units that would flatter a score."""
        values, truths = values[self._rows], self._truths
        if len(values) > _SCREENED_ROWS and not named:
            part = np.random.default_rng(0).integers(len(values), size=_SCREENED_ROWS)
            part = np.unique(part)
            if truths.take(part).likeness(values[part]).differing > 0.85:
                return False
        sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        repeated = sizes[sizes > 1]
        # With about as many values as classes, it is the class under another name.
        if len(repeated) < 4 or len(sizes) < 2 * self._kinds or self._kinds < 2:
            return False
        if not named and (repeated.sum() < len(values) / 2 or sizes.max() > len(values) / 3):
            return False
        alike = truths.likeness(values)

        def resembles(least_leak: float = 0) -> bool:
            others = [other for other in self._measured if other is not column]
            share = resemblance(values, truths, others, self._rows)
            return share >= _RESEMBLANCE and _leaks(share, alike, least_leak)

        many, is_numeric = len(sizes) >= _MANY_SUBJECTS, not column.labels
        if named:
            return alike.differing <= 0.5 or (many and (alike.is_clear or resembles()))
        if not alike.is_clear or (repeated - 1).sum() * alike.chance < 10:
            return False
        if is_numeric and alike.is_measured:
            return False
        if alike.differing <= 0.02 and not must_resemble:
            # A few such values may be only the class under finer names, or the levels of a dose.
            enough = 10 if is_numeric and alike.has_trend else 3 * self._kinds
            return len(sizes) >= enough or resembles()
        if alike.differing > 0.1:
            small = alike.in_blocks or (
                not is_numeric and sizes.max() <= len(values) / _MANY_SUBJECTS
            )
            if UNIT_WORDS.isdisjoint(words_of(column.name)):
                if is_numeric and alike.has_trend:
                    return False
                if many and small:
                    return resembles(truths.least_leak)
                # A continuous target always varies within a tank. An even design then shows it.
                planned = sizes.min() == sizes.max() and self._target.task is Task.REGRESSION
                return bool(planned) and resembles(2 * truths.least_leak)
        return resembles()

    def _are_doses(self, stems: Floats) -> bool:
        """Whether names such as D10_3 only repeat the levels of a dose, and count within them."""
        groups = as_partition(stems)
        if groups.max() >= _MANY_SUBJECTS:
            return False
        doses = (as_partition(c.values) for c in self._measured if names_measurement(c.name))
        return any(
            len(np.unique(groups + 1j * dose)) - 1 == dose.max() == groups.max() for dose in doses
        )

    def _by_copies(self) -> Iterator[Evidence]:
        roles = (Role.PREDICTOR, Role.CLASS)
        copies = exact_copies([column for column in self._table.columns if column.role in roles])
        if copies is not None:
            count = len(copies) - int(copies.max()) - 1
            verb = "is a copy of another" if count == 1 else "are copies of others"
            yield Evidence(
                f"{counted(count, 'row')} {verb}{_example(copies)}.", copies, of_copies=True
            )

    def _by_near_copies(self, groups: Ints) -> Iterator[Evidence]:
        rows, truths = self.first_rows(groups)
        near = near_copies(self._measured, rows, truths)
        if near is not None and 2 * self._kinds <= near.max() + 1 < len(near):
            count = np.count_nonzero(np.bincount(near)[near] > 1)
            near = _for_all_rows(near, rows, groups)
            text = f"{count:,} rows are near copies of others, as replicates are{_example(near)}."
            yield Evidence(text, near)

    def _by_references(self, groups: Ints, near: list[Evidence]) -> Iterator[Evidence]:
        if self._target.task is Task.CLASSIFICATION:
            return
        # Clear near copies are the finer evidence, since two samples can have one rounded value.
        if near and hold_replicates(near[0].groups[self._rows], self._truths.values):
            groups = merged(groups, near[0].groups)
        rows = self.first_rows(groups)[0]
        shared = shared_references(self._target.values[rows], self._measured, rows)
        if shared is not None:
            count = np.count_nonzero(np.bincount(shared)[shared] > 1)
            shared = _for_all_rows(shared, rows, groups)
            text = (
                f"{count:,} rows share their exact value of '{self._target.name}' with others, as "
                f"the replicates of one sample do{_example(shared)}."
            )
            yield Evidence(text, shared)

    def _by_time(self, certain: Ints, groups: Ints) -> Iterator[Evidence]:
        """Seek batches among the `certain` groups that are more alike than `groups` explain."""
        rows, truths = self.first_rows(certain)
        units, unit_truths = self.first_rows(groups)
        clocks = [
            c for c in self._table.columns if c.role is not Role.CLASS and is_clock(c, self._target)
        ]
        for clock in (*clocks, None):
            proposed = [
                _for_all_rows(one, rows, certain) for one in self._batches(clock, rows, truths)
            ]
            # A batch may span several days, or a day several stretches, so the larger come first.
            for batches in sorted(proposed, key=np.max):
                sizes = np.unique(batches[rows], return_counts=True)[1]
                if len(sizes) < (2 if clock else 3) * self._kinds or sizes.max() > len(rows) / 2:
                    continue
                alike = resemblance(batches[units], unit_truths, self._measured, units)
                # The order of a file can have many causes, so it needs stronger evidence.
                least, leak = (0, 0) if clock else (_RESEMBLANCE, 1.5 * truths.least_leak)
                if alike > least and _leaks(alike, truths.likeness(batches[rows]), leak):
                    along = f"In the order of '{clock.name}'" if clock else "In the file's order"
                    text = (
                        f"{along}, rows come in batches that share {truths.shared} and are alike."
                    )
                    yield Evidence(text, batches, clock)
                    return

    def _batches(self, clock: Column | None, rows: Ints, truths: Truths) -> Iterator[Floats]:
        """Proposes the days, and the stretches of a like target along the clock or the file."""
        times = clock.values[rows] if clock else rows.astype(np.float64)
        if clock and clock.kind is Kind.DATE and truths.likeness(times // DAY).is_clear:
            yield times // DAY
        order = in_order_of(times)
        stretches = truths.take(order).stretches()
        if stretches is not None and (clock or not self._is_sorted(rows, truths, stretches)):
            batches = np.full(len(rows), np.nan)
            batches[order] = stretches
            yield batches

    def _is_sorted(self, rows: Ints, truths: Truths, stretches: Ints) -> bool:
        """Whether the file is sorted by a column, or a stretch resembles the next of its class."""
        continuous = [self._target] if self._target.task is Task.REGRESSION else []
        for column in (*spread_out(self._measured), *continuous):
            steps = np.diff(column.values[rows])
            if column.labels and 0 < np.count_nonzero(steps) <= stretches[-1] / 4:
                return True
            rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
            if not column.labels and 10 * min(rises, falls) < max(rises, falls):
                return True
        firsts = np.flatnonzero(np.diff(stretches, prepend=-1))
        firsts = firsts[np.argsort(truths.values[firsts], kind="stable")]
        pairs = np.arange(len(firsts)) // 2
        return resemblance(pairs, truths.take(firsts), self._measured, rows[firsts], 2) > 0

    def first_rows(self, groups: Ints) -> tuple[Ints, Truths]:
        """One row of each group so far, and its target. New evidence must show among these."""
        places = np.sort(np.unique(groups[self._rows], return_index=True)[1])
        return self._rows[places], self._truths.take(places)


def given_groups(table: Table) -> Ints:
    """The groups of the column that has that role. Without one, each row is its own."""
    chosen = table.with_role(Role.GROUP)
    return as_partition(chosen[0].values) if chosen else np.arange(table.rows)


def _leaks(resembling: float, alike: Likeness, least: float) -> bool:
    """A model gains as far as the columns show the group, and the group shows the target."""
    return not least or resembling * (1 - alike.differing) >= least


def _example(groups: Ints) -> str:
    """Name a small group by the numbers of its rows, so that the user can look at them."""
    sizes = np.bincount(groups)[groups]
    first = np.argmax(sizes == np.quantile(sizes[sizes > 1], 0.25, method="lower"))
    *others, last = (np.flatnonzero(groups == groups[first])[:4] + 1).tolist()
    return f" (for example, rows {', '.join(map(str, others))} and {last})"


def _for_all_rows(found: Floats | Ints, first_rows: Ints, groups: Ints) -> Ints:
    """Give each row the value that was found for the first row of its group."""
    of_groups = np.full(groups.max() + 1, np.nan)
    of_groups[groups[first_rows]] = found
    return as_partition(of_groups)[groups]


def _best_column_first(evidence: Evidence) -> tuple[bool, bool, int]:
    """Of nested identifiers, such as samples within patients, the coarsest keeps both together."""
    assert evidence.column
    return not names_rows(evidence.column.name), not evidence.column.labels, evidence.groups.max()
