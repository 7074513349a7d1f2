"""Reads new rows as the training file was read. Every road to a model comes through here.

What new cells show beyond doubt counts first. What they leave open, the training column settles,
by its kind, its labels, its `Notation` and its range.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from workbench.engine.data.matching import TRUTHS, look_for_columns, matched_values, with_all_labels
from workbench.engine.data.reading.dates import (
    Date,
    are_day_numbers,
    column_seconds,
    from_day_numbers,
    may_start_with_year,
    order_shown,
    parse_date,
    spelled_out,
    unswapped,
)
from workbench.engine.data.reading.limits import below, extent, is_code, within
from workbench.engine.data.reading.numbers import (
    COMMON_MARKS,
    SPREADSHEET_ERRORS,
    Number,
    decimal_shown,
    fractions_among_percents,
    is_mark,
    parse_number,
    values_of,
)
from workbench.engine.data.reading.options import (
    AUTO,
    DATE_FIXES,
    DECIMAL_FIXES,
    YEAR_FIX,
    Fix,
    ReadError,
    ReadOptions,
    items_of,
)
from workbench.engine.data.reading.units import factor, scaled, split_unit
from workbench.engine.data.table import Column, Kind, Table, TypedColumn, finite_number
from workbench.engine.data.value_labels import coded_like
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.foreground import give_way
from workbench.engine.runtime.parameters import Value

_SAMPLED_ROWS = 200
_FAR = 20
"""A number this many times beyond the training range is on another scale."""


def as_reference(column: Column) -> Column:
    """All that `NewRows` needs of a training column. Of its cells, only the range is kept."""
    values = np.empty(0) if column.labels else extent(column.values)
    notation = replace(column.notation, word_cells=())
    return Column(column.name, column.kind, values, column.labels, column.role, notation)


@dataclass
class NewRows:
    table: Table
    matches: Mapping[Column, Column]
    """For each training column, the table's column."""
    training_options: Mapping[str, Value]
    reference: str = "training"
    """What the messages call the rows that were read first."""
    notes: list[str] = field(default_factory=list)

    def read(self, like: Column) -> Column:
        """Return the new cells as a column like this training column, or raise `UserError`."""
        give_way()
        column = coded_like(self.matches[like], like)
        if like.kind is Kind.NUMERIC:
            return replace(like, values=self._numbers(column, like))
        if like.kind is Kind.DATE:
            return replace(like, values=self._dates(column, like))
        column = column.as_nominal()
        marks = (COMMON_MARKS | SPREADSHEET_ERRORS).difference(like.labels) | self._missing_codes
        codes = [math.nan if text in marks else code for code, text in enumerate(column.labels)]
        column = replace(column, values=column.by_label(codes))
        if not like.labels:  # A model keeps no texts or names of samples.
            return replace(like, values=column.values, labels=column.labels)
        like = with_all_labels(like, column)
        return replace(like, values=matched_values(column, like)[0])

    @property
    def _file(self) -> str:
        return "the training file" if self.reference == "training" else self.reference

    def _doubt(self, text: str, like: Column, why: str, fixes: Iterable[Fix]) -> ReadError:
        cause = f"'{text}' in column '{like.name}' {why}, and {self._file} does not show which."
        return ReadError(cause, *fixes)

    @cached_property
    def _options(self) -> ReadOptions:
        return ReadOptions().changed(**self.table.read_options)

    @cached_property
    def _missing_codes(self) -> set[str]:
        return items_of(f"{self._options.missing},{self.training_options.get('missing', '')}")

    def _without_codes(self, values: Floats, like: Column) -> Floats:
        codes = list(map(finite_number, self._missing_codes))
        missing = (
            np.isinf(values) | np.isin(values, codes) | is_code(values, extent(like.values)[0])
        )
        return np.where(missing | within(values, like.notation.missing_codes), np.nan, values)

    def _texts(self, column: Column) -> list[str]:
        texts = (label.strip() for label in column.labels)
        return ["" if text in self._missing_codes else text for text in texts]

    def _note_words(
        self, column: Column, like: Column, texts: list[str], parsed: Iterable[object]
    ) -> None:
        """Words count as missing values. If there is nothing else, it is the wrong column."""
        used = np.isin(np.arange(len(texts)), column.values)
        read = [(text, value) for text, value, one in zip(texts, parsed, used, strict=True) if one]
        words = [text for text, value in read if value is None and not is_mark(text)]
        if set(words).difference(like.notation.words) and not any(value for _, value in read):
            raise UserError(
                f"'{like.name}' is {like.kind} in {self.reference}, but has {listed(words)} here."
            )
        if words:
            self.notes.append(f"'{like.name}' has words, which count as missing: {listed(words)}.")

    def _numbers(self, column: Column, like: Column) -> Floats:
        if column.kind is Kind.DATE and not column.is_missing.all():
            raise UserError(
                f"'{like.name}' is {like.kind} in {self.reference}, but {column.kind} here."
            )
        if isinstance(column, TypedColumn) and is_in_doubt(column):
            column = column.as_nominal()
        if not column.labels:
            values = self._without_codes(column.values, like)
            return self._in_unit(values, _unit_of(column, like), like)
        texts = self._texts(column)
        numbers = [_number(text) for text in texts]
        self._note_words(column, like, texts, numbers)
        decimal = self._decimal(column, like, texts, numbers)
        values = self._without_codes(values_of(numbers, decimal), like)
        own = _unit_of(column, like)
        units = np.array([(number and number.unit) or own for number in numbers])
        if (fractions := fractions_among_percents(numbers, values)).any():
            values[fractions] = scaled(values[fractions], 100)
            units = np.where(fractions, "%", units)
            self.notes.append(f"In '{like.name}', numbers without % were multiplied by 100.")
        # Among cells with a unit, a bare number is in that unit too, as in a training file.
        if len(named := set(units.tolist()) - {""}) == 1 and np.mean(units != "") > 0.5:
            units = np.full(len(units), min(named))
        if len(named) > 1 and not _unit_wanted(like):
            raise UserError(
                f"'{like.name}' has several units here, {listed(sorted(named))}, and "
                f"{self._file} states none. Give all its values in the unit of {self._file}."
            )
        for unit in sorted(set(units.tolist())):
            values[units == unit] = self._in_unit(values[units == unit], unit, like)
        limited: Bools = np.array([bool(number and number.bound == "<") for number in numbers])
        rule = {"below_limit": "half", **self.training_options, **self.table.read_options}
        values[limited] = below(values[limited], str(rule["below_limit"]), extent(like.values)[0])
        return column.by_label(values)

    def _decimal(
        self, column: Column, like: Column, texts: list[str], numbers: list[Number | None]
    ) -> str:
        doubts = {text: n for text, n in zip(texts, numbers, strict=True) if n and n.ambiguous}
        if not doubts:
            return "point"
        if shown := column.notation.decimal or self._options.decimal.removeprefix(AUTO):
            return shown
        if shown := decimal_shown(numbers) or self._decimal_of_file:
            return shown
        # The two readings differ a thousandfold, so often only one is like the training values.
        marks = ("point", "comma")
        fitting = [mark for mark in marks if _fits(values_of(doubts.values(), mark), like)]
        units = {number.unit or _unit_of(column, like) for number in doubts.values()}
        if len(fitting) == 1 and units <= {"", _unit_wanted(like)}:
            if like.notation.decimal not in ("", *fitting):
                text, number = next(iter(doubts.items()))
                self.notes.append(
                    f"In '{like.name}', '{text}' was read as {number.value(fitting[0]):.15g}. With "
                    f"the decimal mark of {self._file}, it would be far out of range."
                )
            return fitting[0]
        if not like.notation.decimal and (commas := [text for text in doubts if "," in text]):
            why = "could have a decimal comma or a thousands comma"
            raise self._doubt(commas[0], like, why, DECIMAL_FIXES)
        return like.notation.decimal or "point"

    @cached_property
    def _decimal_of_file(self) -> str:
        return decimal_shown(
            parse_number(column.text(row))
            for like, column in self.matches.items()
            if like.kind is Kind.NUMERIC and not column.notation.decimal
            if column.labels or isinstance(column, TypedColumn)
            for row in range(min(self.table.rows, _SAMPLED_ROWS))
        )

    def _in_unit(self, values: Floats, unit: str, like: Column) -> Floats:
        """Convert numbers in this unit, which may be unstated, to that of the training column."""
        wanted = _unit_wanted(like)
        if unit == wanted or not (np.abs(values) > 0).any():
            return values
        if by := _percent_factor(values, unit, like):
            unit, wanted = unit or "fractions", wanted or "fractions"
        elif not unit:
            return values
        elif not wanted and _fits(values, like):
            if unit != "%":
                self.notes.append(
                    f"'{like.name}' is in {unit} here, and {self._file} states no unit. "
                    "Check that it was the same."
                )
            return values
        elif not (by := factor(unit, wanted)):
            trained = f"in {wanted}" if wanted else "far from these numbers, with no unit,"
            raise UserError(
                f"'{like.name}' is in {unit} here, but was {trained} in {self.reference}. That "
                f"cannot be converted. Give its values in the unit of {self._file}."
            )
        if by == 1:
            return values
        self.notes.append(
            f"'{like.name}' was converted from {unit} to {wanted}, as in {self.reference}."
        )
        distinct, places = np.unique(values, return_inverse=True)
        return np.nan_to_num(scaled(distinct, by), nan=np.nan, posinf=np.nan, neginf=np.nan)[places]

    def _dates(self, column: Column, like: Column) -> Floats:
        if column.kind is Kind.DATE or column.is_missing.all():
            return column.values
        if not column.labels:
            days = self._without_codes(column.values, like)
            if are_day_numbers(days):
                return from_day_numbers(days)
            column = column.as_nominal()
        texts = list(map(spelled_out, self._texts(column)))
        dates = unswapped(texts, read := list(map(parse_date, texts)))
        if dates != read:
            self.notes.append(
                f"In '{like.name}', day and month were swapped back in dates that a spreadsheet "
                "had converted."
            )
        self._note_words(column, like, texts, dates)
        order, trained = self._options.date_order.removeprefix(AUTO), like.notation.date_order
        # Nearly any date such as 22.06.14 can have its day first, so that shows nothing.
        if not order and trained == "year" and _all_fit_year_first(dates):
            order = trained
        order = order or order_shown(dates) or self._order_of_file or trained.removeprefix("year")
        written = {text: date for text, date in zip(texts, dates, strict=True) if date}
        if not order and may_start_with_year(dates):
            why = "could have its year first or last"
            raise self._doubt(next(iter(written)), like, why, (YEAR_FIX, *DATE_FIXES))
        if not order and (doubts := [text for text, date in written.items() if date.ambiguous]):
            raise self._doubt(doubts[0], like, "could have its day or its month first", DATE_FIXES)
        return column.by_label(column_seconds(dates, order, extent(like.values)))

    @cached_property
    def _order_of_file(self) -> str:
        columns = (column for like, column in self.matches.items() if like.kind is Kind.DATE)
        return order_shown(parse_date(text) for column in columns for text in column.labels)


def matches_in(table: Table, training: Sequence[Column]) -> dict[Column, Column]:
    """For each training column that the table has, the table's column."""
    found = look_for_columns(table, [like.name for like in training])
    return {like: column for like, column in zip(training, found, strict=True) if column}


def _number(text: str) -> Number | None:
    truth = TRUTHS.get(text.casefold())
    return parse_number(text) if truth is None else Number(truth, truth)


def _all_fit_year_first(dates: Iterable[Date | None]) -> bool:
    return not any(date and date.ambiguous and math.isnan(date.year_first) for date in dates)


def is_in_doubt(column: TypedColumn) -> bool:
    """Whether the mark in its numbers may group thousands, as in 7.400."""
    if column.notation.decimal:
        return False
    marked = column.take(slice(_SAMPLED_ROWS)).rows_with(b".,")  # most columns show it at once
    if not len(marked := marked if len(marked) else column.rows_with(b".,")):
        return False
    numbers = (parse_number(column.text(row)) for row in marked[:_SAMPLED_ROWS].tolist())
    return all(number.ambiguous for number in numbers if number)


def _unit_wanted(like: Column) -> str:
    return like.notation.unit or split_unit(like.name)[1]


def _unit_of(column: Column, like: Column) -> str:
    """The unit of the column's bare numbers. A name that is as in training says nothing new."""
    named = split_unit(column.name)[1]
    return column.notation.unit or ("" if named == split_unit(like.name)[1] else named)


def _fits(values: Floats, like: Column) -> bool:
    """Whether the numbers are of the size of those in training."""
    low, high = extent(like.values)
    least, most = max(low, -high, 0), max(-low, high)
    size = np.median(np.abs(values[np.abs(values) > 0]))
    return not (size / _FAR > most or size < least / _FAR)


def _percent_factor(values: Floats, unit: str, like: Column) -> Fraction | None:
    """Many programs save 25% as a bare 0.25. Return the factor that undoes that, if it is so."""
    (low, high), wanted = extent(like.values), _unit_wanted(like)
    if (unit, wanted) == ("%", "") and max(-low, high) <= 1.5:
        return Fraction(1, 100)
    if (unit, wanted) == ("", "%") and (most := np.nanmax(np.abs(values))) <= 1:
        many = len(np.unique(values)) >= 5
        if 3 * most < low or (many and high > _FAR * most and low > -1):
            return Fraction(100)
    return None
