"""Infers the kind of each column, when the file does not declare it."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, filterfalse, islice
from operator import itemgetter, ne
from typing import TypeVar

import numpy as np

from workbench.engine.data.formulas import unguarded
from workbench.engine.data.identifiers import names_rows, names_units
from workbench.engine.data.reading.dates import (
    Date,
    column_seconds,
    from_day_numbers,
    may_start_with_year,
    order_shown,
    parse_date,
    unswapped,
)
from workbench.engine.data.reading.grid import Cells
from workbench.engine.data.reading.hiding import LITERAL, reveal
from workbench.engine.data.reading.limits import USUAL_CODES, below, extent, is_code
from workbench.engine.data.reading.numbers import (
    ALWAYS_MISSING,
    HOURS,
    PLAIN,
    SPREADSHEET_ERRORS,
    Number,
    decimal_shown,
    fractions_among_percents,
    is_mark,
    parse_number,
)
from workbench.engine.data.reading.options import (
    AUTO,
    BELOW_LIMIT,
    DATE_FIXES,
    DECIMAL_FIXES,
    YEAR_FIX,
    Fix,
    ReadError,
    items_of,
)
from workbench.engine.data.reading.reading import Reading, some
from workbench.engine.data.reading.units import powers_of_ten, shifted
from workbench.engine.data.table import Column, Kind, Notation
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats, Ints

T = TypeVar("T")

WELL = re.compile(r"[1-9]\d{0,2}[A-P]\d\d?")
"""A plate and a well, or a clone. Those of row E look like numbers."""
_WELL_NAME = re.compile(r"well|plate|clone|sample|position|(?<![a-z])id\b", re.IGNORECASE)
_WELLS_AS_NUMBERS = (
    "Cells such as 1E2 were read as numbers. If they name wells, set the import option to keep "
    "their column as labels, as typed"
)
_CODE = re.compile(r"0[0-9]+|[0-9]{17,}")
_DOTTED = re.compile(r"\d+\.\d+")
_DATE_NAME = re.compile(r"(?<![a-z])(?:date|datum|fecha)(?![a-z])", re.IGNORECASE)
_DILUTION = re.compile(r"1:\d+")
_MINUTES = re.compile(r"(?:2[5-9]|[3-5]\d):\d\d")
_NA = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL"})
_AS_LABELS = (
    "Numbers were read as labels, because of words or other units among them. To get numbers, "
    "add those to the missing value codes in the import options"
)
_LETTERED = re.compile(r"[A-Za-z]{1,2}[-_]?\d+|\d+[-_]?[A-Za-z]{1,2}\d*")
_AS_IDS = "Numbers were read as labels, because some have letters, as ids do"
_UNSHOWN = ", and the file does not show which."
_FEW_WORDS, _MANY_NUMBERS = 3, 10
_MOST_WORD_CELLS = 100


@dataclass
class Kinds:
    """Types the columns of one file. What one column shows settles doubts in the others."""

    reading: Reading
    line_numbers: Ints
    decimal: str
    """`point` or `comma`; empty if nothing shows which."""
    marks: set[str]
    """The file's own marks for a missing value, such as R's NA. They count among labels too."""
    repairs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The columns that each repair was made in, so that a wide table gets few notes."""

    def columns(self, names: Sequence[str], read: Sequence[Floats | Cells]) -> list[Column]:
        """Convert each column's cells to its inferred kind, and note every repair."""
        options = self.reading.options
        as_typed, missing = items_of(options.as_labels), items_of(options.missing)
        typed: dict[str, Column] = {}
        rest: list[tuple[str, Cells, list[str], list[Date | None] | None]] = []
        for name, cells in zip(names, read, strict=True):
            self.reading.progress.check()
            if not isinstance(cells, Cells):
                typed[name] = self._plain(name, cells)
                continue
            texts = ["" if t in missing else t for t in texts_of(cells.spellings, self.reading)]
            if name in as_typed:
                typed[name] = labelled(name, cells, [text or None for text in texts])
            elif column := self._numbers(name, cells, texts, is_last=name == names[-1]):
                typed[name] = column
            else:
                rest.append((name, cells, texts, self._parse_most(parse_date, cells, texts)))
        order = order_shown(date for *_, dates in rest for date in dates or ())
        for name, cells, texts, dates in rest:
            typed[name] = (
                self._dates(name, cells, texts, dates, order)
                if dates
                else self._labels(name, cells, texts, is_last=name == names[-1])
            )
        self.reading.notes += [f"{what}: {some(where)}." for what, where in self.repairs.items()]
        return [typed[name] for name in names]

    @cached_property
    def _plain_notation(self) -> Notation:
        return Notation(decimal=self.decimal)

    def _plain(self, name: str, values: Floats) -> Column:
        if _DATE_NAME.search(name) and (seconds := from_day_numbers(values)) is not None:
            what = "A spreadsheet's day numbers were read as dates"
            self._repaired(what, name, [])
            self.reading.substitutions.append(f"{what}.")
            return Column(name, Kind.DATE, seconds)
        values = self._without_codes(name, values)
        return Column(name, Kind.NUMERIC, values, notation=self._plain_notation)

    def _without_codes(self, name: str, values: Floats) -> Floats:
        if (least := np.fmin.reduce(values)) not in USUAL_CODES:
            return values
        codes = is_code(values, extent(values[~np.isin(values, USUAL_CODES)])[0])
        what = "Kept as a number, though it may be a mark for missing"
        if codes.any():
            what = "Codes far below all other numbers were read as missing"
            self.reading.substitutions.append(f"{what}.")
        self._repaired(what, name, [f"{least:.0f}"])
        return np.where(codes, np.nan, values)

    def _parse_most(
        self, parse: Callable[[str], T | None], cells: Cells, texts: list[str], words: int = 0
    ) -> list[T | None] | None:
        """Each spelling parsed; or None, as soon as too many cells are something else.

        Among many different values, so many `words` may fill any number of cells.
        """
        counts = cells.counts.tolist()
        parsed: list[T | None] = []
        good = bad = others = 0
        for text, count in zip(texts, counts, strict=True):
            if len(parsed) % 10_000 == 0:
                self.reading.progress.check()
            parsed.append(parse(text.strip()))
            if parsed[-1] is not None:
                good += count
            elif not is_mark(text.strip()) and text != "None":
                bad, others = bad + count, others + 1
                if others > words and bad > max(1, len(cells.codes) / 5):
                    return None
        if others <= words and len(parsed) - parsed.count(None) > 2 * _MANY_NUMBERS:
            return parsed
        return parsed if good > bad and bad <= max(1, (good + bad) / 5) else None

    def _numbers(self, name: str, cells: Cells, texts: list[str], is_last: bool) -> Column | None:
        if not any(texts):
            return Column(name, Kind.NUMERIC, cells.spread([math.nan] * len(texts)))
        numbers = self._parse_most(parse_number, cells, texts, _FEW_WORDS)
        if numbers is None or all(map(_DILUTION.fullmatch, filterfalse(is_mark, texts))):
            return None
        texts = [text.strip() for text in texts]
        if all(map(WELL.fullmatch, filterfalse(is_mark, texts))):
            if _WELL_NAME.search(name) or any(WELL.fullmatch(t) and "E" not in t for t in texts):
                return None
            self._repaired(_WELLS_AS_NUMBERS, name, [])
        decimal = self._decimal(name, cells, texts, numbers)
        mark = decimal or "point"
        values = np.array([number.value(mark) if number else math.nan for number in numbers])
        bounds = np.array([number.bound if number else "" for number in numbers])
        units = {number.unit for number in numbers if number} - {""}
        short = [bool(_MINUTES.fullmatch(text)) for text in texts if HOURS in units]
        if any(short) and any(text.count(":") == 2 for text in texts):
            why = "could be hours and minutes, or minutes and seconds"
            raise self._refusal(name, cells, short, why + _UNSHOWN, self._as_labels(name))
        if units == {"%"}:
            fractions = fractions_among_percents(numbers, mark)
            values[fractions] = [shifted(value, 2) for value in values[fractions]]
            bare = [bool(number and not (number.unit or number.bound)) for number in numbers]
            what = "were multiplied by 100" if any(fractions) else "were taken for percents"
            self._repaired_cells(f"Numbers without % {what}", name, cells, texts, bare)
        elif units and not self._to_one_unit(name, cells, texts, numbers, values):
            return None
        exact = values[(bounds == "") & np.isfinite(values)]
        odd = [not (number or is_mark(text)) for number, text in zip(numbers, texts, strict=True)]
        if not len(exact):
            return None
        if names_units(name) and len(np.unique(exact)) < len({*filter(_DOTTED.fullmatch, texts)}):
            self._repaired("Codes such as 1.1 and 1.10 were kept apart, as labels", name, [])
            return None
        if not (exact % 1).any():
            if codes := list(islice(filter(_loses_digits, texts), 1)):
                self._repaired("Codes were kept as labels, with all their digits", name, codes)
                return None
            if names_rows(name) and any(map(_is_lettered, compress(texts, odd))):
                return None  # 200b is one more id, and must not be lost.
            # Whole numbers beside words are often labels: 2, 4, more; or 1 to 22, X, Y.
            few = len(np.unique(exact)) <= 10
            words = np.array(odd) & (few | (np.array(texts, object) != "None"))
            words |= few & (bounds == ">")
            allowed = 0 if few and is_last else max(1, len(cells.codes) / 100)
            if len(exact) > 3 * _MANY_NUMBERS and words.sum() <= _FEW_WORDS:
                allowed = len(cells.codes)  # but so many different ones are counts
            if cells.counts[words].sum() > allowed or (few and any(map(str.isalpha, units))):
                return None
            if few and is_last and (units or (bounds != "").any()):
                return None

        rule, infinite, limited = self.reading.options.below_limit, np.isinf(values), bounds == "<"
        values = self._without_codes(name, np.where(infinite, np.nan, values))
        share, meaning = BELOW_LIMIT[rule]
        unstated = limited & (values == 0) & (share >= 0)
        negative = limited & (values < 0) & (share >= 0)
        least = min(extent(values)[0], 0)
        values[limited] = below(values[limited], rule, least)
        floor = "the least value of their column" if least else "0"
        marks = [n is None and is_mark(t) for n, t in zip(numbers, texts, strict=True)]
        self.marks.update(compress(texts, marks))
        respelled = (
            text
            for text, number in zip(texts, numbers, strict=True)
            if number and not (number.bound or number.unit or math.isinf(number.with_point))
            if not PLAIN.fullmatch(text.replace(",", ".") if decimal == "comma" else text)
        )
        for text in islice(respelled, 1):
            example = f"'{name}' ('{text}' is {values[texts.index(text)]:.15g})"
            self.repairs["Numbers in other spellings were converted"].append(example)
        unit = _usual_unit(cells, numbers) if units else ""
        if len(units) > 1:
            others = [bool(number and number.unit not in ("", unit)) for number in numbers]
            self._repaired_cells(f"Numbers were converted to {unit}", name, cells, texts, others)
        elif unit == HOURS:
            self._repaired("Times were read as hours, so that 6:30 is 6.5", name, [])
        elif units:
            self._repaired("A unit was dropped from numbers", name, list(units))
        for what, which in {
            f"Values below a limit were read as {meaning}": limited & ~unstated & ~negative,
            "Values below a negative limit were read as that limit": negative,
            f"Values below a limit that is not stated were read as {floor}": unstated,
            "Values above a limit were read as that limit": bounds == ">",
            "Infinite values were read as missing": infinite,
            "Marks among numbers were read as missing": np.array(marks) & [*map(bool, texts)],
            "Words among numbers were read as missing": np.array(odd),
        }.items():
            self._repaired_cells(what, name, cells, texts, which.tolist())
        notation = Notation(decimal=decimal, unit=unit, words=_few(compress(texts, odd)))
        if any(odd):
            rows = np.flatnonzero(np.array(odd)[cells.codes])[:_MOST_WORD_CELLS].tolist()
            notation = replace(notation, word_cells=tuple((r, texts[cells.codes[r]]) for r in rows))
        return Column(name, Kind.NUMERIC, cells.spread(values), notation=notation)

    def _to_one_unit(
        self, name: str, cells: Cells, texts: list[str], read: list[Number | None], values: Floats
    ) -> bool:
        """Convert `values` to the commonest unit, or ask. False means that they are labels."""
        units = np.array([number.unit if number else "" for number in read])
        known, usual = np.isfinite(values), _usual_unit(cells, read)
        bare, named = known & (units == "") & (values != 0), set(units.tolist()) - {""}
        if cells.counts[bare].sum() > cells.counts[units != ""].sum():
            # The column's own unit is not stated. Another shows in numbers of another size.
            sizes = np.abs(values)
            odd = (sizes > 10 * sizes[bare].max()) | (sizes < sizes[bare].min() / 10)
            odd = (units != "") & ((odd & (sizes > 0)) | (len(named) > 1))
        elif powers := powers_of_ten(named, usual):
            for at in np.flatnonzero(known & (units != "") & (units != usual)):
                values[at] = shifted(values[at], powers[units[at]])
            return True
        else:
            odd = (units != "") & (units != usual)
        few_odd = cells.counts[odd].sum() <= cells.counts[known].sum() / 5
        if odd.any() and few_odd and np.count_nonzero(known) > _MANY_NUMBERS:
            fixes, spellings = [self._as_labels(name)], list(compress(texts, odd))
            if len(spellings) <= _MANY_NUMBERS and "," not in "".join(spellings):
                missing = _with(self.reading.options.missing, *spellings)
                fixes.insert(0, Fix("Read such cells as missing", "missing", missing))
            why = (
                "seems to be in another unit than the other numbers, and cannot be converted. "
                "Correct it in the file if you can."
            )
            raise self._refusal(name, cells, odd.tolist(), why, *fixes)
        return len(named) == 1

    def _decimal(
        self, name: str, cells: Cells, texts: list[str], numbers: list[Number | None]
    ) -> str:
        if self.reading.options.decimal != AUTO:
            return self.reading.options.decimal
        if decimal := decimal_shown(numbers) or self.decimal:
            return decimal
        doubts = [bool(n and n.ambiguous and "," in t) for n, t in zip(numbers, texts, strict=True)]
        if any(doubts):
            why = "could have a decimal comma or a thousands comma"
            raise self._refusal(name, cells, doubts, why + _UNSHOWN, *DECIMAL_FIXES)
        return ""

    def _dates(
        self, name: str, cells: Cells, texts: list[str], read: list[Date | None], of_file: str
    ) -> Column:
        dates, chosen = unswapped(texts, read), self.reading.options.date_order.removeprefix(AUTO)
        what = "Day and month were swapped back in dates that a spreadsheet had converted"
        self._repaired_cells(what, name, cells, texts, list(map(ne, dates, read)))
        order = chosen or order_shown(dates) or of_file
        if not chosen and order != "year" and may_start_with_year(dates):
            why = "could have its year first or last"
            raise self._refusal(
                name, cells, list(map(bool, dates)), why + _UNSHOWN, YEAR_FIX, *DATE_FIXES
            )
        if any(doubts := [bool(date and date.ambiguous) for date in dates]) or order == "year":
            if not order:
                why = "could have its day or its month first"
                raise self._refusal(name, cells, doubts, why + _UNSHOWN, *DATE_FIXES)
            self.reading.found["date_order"] = order
            self._repaired(f"Dates were read with the {order} first", name, [])
        lost = [bool(text) and not date for text, date in zip(texts, dates, strict=True)]
        self._repaired_cells(
            "Cells that are no date were read as missing", name, cells, texts, lost
        )
        values = column_seconds(dates, order)
        notation = Notation(date_order=order, words=_few(compress(texts, lost)))
        return Column(name, Kind.DATE, cells.spread(values), notation=notation)

    def _labels(self, name: str, cells: Cells, texts: list[str], is_last: bool) -> Column:
        self._note_numbers(name, texts)
        marks = self.marks & {*_NA, "null", "\\N", "."}
        if is_last or {"TRUE", "FALSE"} <= set(texts[:5]):
            marks |= _NA  # it is no class, nor a third truth value
        if any(re.fullmatch("(?!NA)[A-Z]{2}", text) for text in texts[:100]):
            marks -= {"NA"}  # beside EU and AS, it is North America
        marks |= ALWAYS_MISSING | SPREADSHEET_ERRORS
        labels = [
            None if not text or (text in marks and LITERAL not in cell) else text
            for text, cell in zip(texts, cells.spellings, strict=True)
        ]
        lost = [bool(text) and not label for text, label in zip(texts, labels, strict=True)]
        self._repaired_cells("Marks among labels were read as missing", name, cells, texts, lost)
        if kept := sorted(_NA.intersection(labels)):
            self._repaired("Kept as a label, though it may mean missing", name, kept)
        column = labelled(name, cells, labels)
        free = len(column.labels) > max(100, 0.9 * (len(cells.codes) - column.missing))
        return Column(name, Kind.TEXT, column.values, column.labels) if free else column

    def _note_numbers(self, name: str, texts: list[str]) -> None:
        """Name what kept a column of mostly numbers from being read as numbers."""
        sample = filterfalse(is_mark, texts[:: len(texts) // 200 + 1])
        read = {text: parse_number(text.strip()) for text in sample}
        units = Counter(number.unit for number in read.values() if number)
        usual, count = max(units.items(), key=itemgetter(1), default=("", 0))
        if count >= max(3, len(read) / 3):
            odd = (t for t in texts if not ((n := parse_number(t.strip())) and n.unit == usual))
            if examples := list(islice(filterfalse(is_mark, odd), 3)):
                are_ids = not usual and all(map(_is_lettered, examples))
                self._repaired(_AS_IDS if are_ids else _AS_LABELS, name, examples)

    def _as_labels(self, name: str) -> Fix:
        names = _with(self.reading.options.as_labels, name)
        return Fix("Keep the column as labels", "as_labels", names)

    def _repaired(self, what: str, name: str, examples: list[str]) -> None:
        self.repairs[what].append(f"'{name}' ({listed(examples)})" if examples else f"'{name}'")

    def _repaired_cells(
        self, what: str, name: str, cells: Cells, texts: list[str], which: list[bool]
    ) -> None:
        if any(which):
            count, line = cells.counts[which].sum(), self.line_numbers[cells.first_row(which)]
            where = f"{count:,} cells from line {line}" if count > 1 else f"line {line}"
            examples = listed([*dict.fromkeys(compress(texts, which))])
            self.repairs[what].append(f"'{name}' ({examples}; {where})")
            self.reading.substitutions.append(f"{what}.")

    def _refusal(
        self, name: str, cells: Cells, which: list[bool], why: str, *fixes: Fix
    ) -> ReadError:
        row = cells.first_row(which)
        cause = f"'{reveal(cells.spellings[cells.codes[row]])}' in column '{name}' {why}"
        return ReadError(cause, *fixes, line=int(self.line_numbers[row]))


def texts_of(spellings: Iterable[str], reading: Reading) -> list[str]:
    """What the cells say, without what an export added for the sake of spreadsheets."""
    # Some write ="007", to keep the zeros.
    texts = [t[2:-1] if t[:2] == '="' and t[-1] == '"' else t for t in map(reveal, spellings)]
    return list(map(unguarded, texts)) if reading.form == "text" else texts


def _is_lettered(text: str) -> bool:
    """Whether it is a whole number with a letter or two that are no unit, as in 200b."""
    return _LETTERED.fullmatch(text.strip()) is not None and not parse_number(text.strip())


def _few(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(words))[:_MANY_NUMBERS])


def _usual_unit(cells: Cells, numbers: list[Number | None]) -> str:
    counts = Counter[str]()
    for number, count in zip(numbers, cells.counts.tolist(), strict=True):
        if number and number.unit:
            counts[number.unit] += count
    return max(sorted(counts), key=counts.__getitem__)


def _with(option: str, *items: str) -> str:
    """Add items to a comma-separated option."""
    return ",".join(filter(None, (option, *items)))


def _loses_digits(text: str) -> bool:
    """Whether a number would lose a leading zero or a last digit."""
    if len(text) == 16 and text.isdecimal():
        return int(text) > 2**53 or text[0] == "0"
    return _CODE.fullmatch(text) is not None


def labelled(name: str, cells: Cells, labels: Sequence[str | None]) -> Column:
    """Make a nominal column from each spelling's label. The order of rows does not affect it."""
    distinct = list({label for label in labels if label is not None})
    key = _natural if len(distinct) <= 10_000 else None
    # In runs, since one sort of a million names would hold the interpreter for half a second.
    runs = [sorted(distinct[at : at + 50_000], key=key) for at in range(0, len(distinct), 50_000)]
    ordered = tuple(heapq.merge(*runs))
    places = {label: place for place, label in enumerate(ordered)}
    values = cells.spread([math.nan if label is None else places[label] for label in labels])
    return Column(name, Kind.NOMINAL, values, ordered)


def _natural(label: str) -> tuple[str, str]:
    """Sorts `plot 2` before `plot 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold()), label
