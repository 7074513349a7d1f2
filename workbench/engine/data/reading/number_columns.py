"""Makes a column of numbers from cells with units, limits, words and other spellings."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.identifiers import is_whole
from workbench.engine.data.reading import limits, numbers
from workbench.engine.data.reading.cells import FEW, Spelled
from workbench.engine.data.reading.codes import are_codes
from workbench.engine.data.reading.options import AUTO, BELOW_LIMIT, DECIMAL_FIXES, Fix
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.reading.units import HOURS, MONTH, SECONDS, factor, scaled
from workbench.engine.data.table import Column, Kind, Notation
from workbench.engine.runtime.arrays import Bools, Floats

_FEW_WORDS, _MOST_WORD_CELLS = 3, 100
Parsed = list[numbers.Number | None]
Texts = NDArray[np.str_]


def number_column(column: Spelled, decimal_of_file: str, marks: set[str]) -> Column | None:
    """None if the cells are no numbers. Their marks for a missing value are added to `marks`."""
    name, cells, texts = column.name, column.cells, column.texts
    if not any(texts):
        return Column(name, Kind.NUMERIC, np.full(len(cells.codes), np.nan))
    if not (parsed := column.parse_most(numbers.parse_number, _FEW_WORDS)):
        return None
    decimal = _decimal(column, parsed, decimal_of_file)
    values = numbers.values_of(parsed, decimal)
    bounds = np.array([number.bound if number else "" for number in parsed])
    units = np.array([number.unit if number else "" for number in parsed])
    exact = (bounds == "") & np.isfinite(values)
    marked = np.array([not n and numbers.is_mark(t) for n, t in zip(parsed, texts, strict=True)])
    words = np.isnan(values) & ~marked
    if not exact.any() or are_codes(column, values[exact]):
        return None
    unit = _to_one_unit(column, parsed, values, units) if (units != "").any() else ""
    if unit is None or _are_grades(column, values[exact], unit, bounds, words):
        return None
    marks.update(compress(texts, marked))
    infinite = np.isinf(values)
    values = without_codes(name, np.where(infinite, np.nan, values), column.reading)
    for at in np.flatnonzero(exact & (units == "")).tolist():
        text = texts[at].replace(",", ".") if decimal == "comma" else texts[at]
        if not numbers.PLAIN.fullmatch(text):
            example = f"'{texts[at]}' is {values[at]:.15g}"
            column.reading.remark("Numbers in other spellings were converted", name, example)
            break
    if (others := (units != "") & (units != unit)).any():
        column.note_cells(f"Numbers were converted to {unit}", others)
    elif unit == HOURS:
        column.note("Times were read as hours, so that 6:30 is 6.5")
    elif unit:
        column.note("A unit was dropped from numbers", unit)
    _lower_to_limits(column, values, bounds == "<")
    column.note_cells("Values above a limit were read as that limit", bounds == ">")
    column.note_cells("Infinite values were read as missing", infinite)
    column.note_cells("Marks among numbers were read as missing", marked & [*map(bool, texts)])
    column.note_cells("Words among numbers were read as missing", words)
    rows = column.rows(words)[:_MOST_WORD_CELLS].tolist()
    word_cells = tuple((row, texts[cells.codes[row]]) for row in rows)
    notation = Notation(decimal, unit=unit, words=column.some_texts(words), word_cells=word_cells)
    notation = replace(notation, undetected=bool((values[bounds == "<"] == 0).any()))
    return Column(name, Kind.NUMERIC, cells.spread(values), notation=notation)


def without_codes(name: str, values: Floats, reading: Reading) -> Floats:
    if (least := np.fmin.reduce(values)) not in limits.USUAL_CODES:
        return values
    codes = limits.is_code(values, limits.extent(values[~np.isin(values, limits.USUAL_CODES)])[0])
    what = "Kept as a number, though it may be a mark for missing"
    if codes.any():
        what = "Codes far below all other numbers were read as missing"
    reading.remark(what, name, f"'{least:.0f}'", substituted=bool(codes.any()))
    return np.where(codes, np.nan, values)


def _decimal(column: Spelled, parsed: Parsed, of_file: str) -> str:
    chosen = column.reading.options.decimal.removeprefix(AUTO)
    if decimal := chosen or numbers.decimal_shown(parsed) or of_file:
        return decimal
    doubts = [
        bool(n and n.ambiguous and "," in t) for n, t in zip(parsed, column.texts, strict=True)
    ]
    if any(doubts):
        raise column.doubt(doubts, "have a decimal comma or a thousands comma", *DECIMAL_FIXES)
    return ""


def _to_one_unit(column: Spelled, parsed: Parsed, values: Floats, units: Texts) -> str | None:
    """Convert `values` to one unit and return it, or ask. None means that they are labels."""
    counts = Counter[str]({unit: column.count(units == unit) for unit in np.unique(units).tolist()})
    counts.pop("", 0)
    usual, known = counts.most_common(1)[0][0], np.isfinite(values)
    if HOURS in counts and any(text.count(":") == 2 for text in column.texts):
        short = (values >= 25) & (values < 60) & [text.count(":") == 1 for text in column.texts]
        if short.any():
            why = "be hours and minutes, or minutes and seconds"
            raise column.doubt(short, why, _as_labels(column))
    if list(counts) == ["%"]:
        fractions = numbers.fractions_among_percents(parsed, values)
        values[fractions] = scaled(values[fractions], 100)
        bare = [bool(number and not (number.unit or number.bound)) for number in parsed]
        done = "multiplied by 100" if fractions.any() else "taken for percents"
        column.note_cells(f"Numbers without % were {done}", bare)
        return usual
    unnamed = known & (units == "") & (values != 0)
    lengths = {SECONDS.get(unit, 0) for unit in counts}
    suit_hours = all(0 < length < MONTH for length in lengths)
    wanted = HOURS if len(lengths) > 1 and suit_hours and not unnamed.any() else usual
    factors = {unit: by for unit in counts if (by := factor(unit, wanted))}
    if column.count(unnamed) > counts.total():
        # The column's own unit is not stated. Another shows in numbers of another size.
        sizes = np.abs(values)
        odd = (sizes > 10 * sizes[unnamed].max()) | (sizes < sizes[unnamed].min() / 10)
        odd = (units != "") & ((odd & (sizes > 0)) | (len(counts) > 1))
    elif len(factors) == len(counts):
        for unit, by in factors.items():
            if by != 1:
                values[units == unit] = scaled(values[units == unit], by)
        return wanted
    else:
        odd = (units != "") & (units != usual)
    if 0 < column.count(odd) <= column.count(known) / 5 and known.sum() > FEW:
        fixes, texts = [_as_labels(column)], list(compress(column.texts, odd))
        if len(texts) <= FEW and "," not in "".join(texts):
            fixes.insert(0, column.reading.adding("Read such cells as missing", "missing", *texts))
        why = "seems to be in another unit than the other numbers, and cannot be converted."
        raise column.refusal(odd, f"{why} Correct it in the file if you can.", *fixes)
    return usual if len(counts) == 1 else None


def _as_labels(column: Spelled) -> Fix:
    return column.reading.adding("Keep the column as labels", "as_labels", column.name)


def _are_grades(column: Spelled, exact: Floats, unit: str, bounds: Texts, words: Bools) -> bool:
    """Whole numbers beside words are often labels: 2, 4, more; or 1 to 22, X, Y."""
    if not is_whole(exact):
        return False
    if len(np.unique(exact)) > FEW:
        words = words & [text != "None" for text in column.texts]
        if len(exact) > 3 * FEW and words.sum() <= _FEW_WORDS:
            return False  # but so many different ones are counts
    elif column.is_last:
        return bool(unit or words.any() or (bounds != "").any())
    elif unit.isalpha() and unit not in SECONDS:
        return True  # a few doses
    else:
        words = words | (bounds == ">")
    return column.count(words) > max(1, len(column.line_numbers) / 100)


def _lower_to_limits(column: Spelled, values: Floats, limited: Bools) -> None:
    rule, least = column.reading.options.below_limit, min(limits.extent(values)[0], 0)
    share, meaning = BELOW_LIMIT[rule]
    unstated, negative = (limited & which & (share >= 0) for which in (values == 0, values < 0))
    values[limited] = limits.below(values[limited], rule, least)
    floor = "the least value of their column" if least else "0"
    what = f"Values below a limit were read as {meaning}"
    column.note_cells(what, limited & ~unstated & ~negative)
    column.note_cells("Values below a negative limit were read as that limit", negative)
    column.note_cells(f"Values below a limit that is not stated were read as {floor}", unstated)
