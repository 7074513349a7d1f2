"""CSV and its relatives."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, groupby
from statistics import mode

import numpy as np

from workbench.engine.data.reading.blocks import NO_ROWS, is_blank, is_comment, sample_size
from workbench.engine.data.reading.codes import may_be_code
from workbench.engine.data.reading.grid import Grid
from workbench.engine.data.reading.hiding import CONTINUED, HIDDEN_NEWLINE, LITERAL, hide, replaced
from workbench.engine.data.reading.kinds import Kinds
from workbench.engine.data.reading.layout import Layout
from workbench.engine.data.reading.lines import Block, Lines
from workbench.engine.data.reading.numbers import COMMON_MARKS, decimal_shown, parse_number
from workbench.engine.data.reading.options import AUTO, Fix, ReadError, items_of
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.reading.rows import even_rows
from workbench.engine.data.reading.subtotals import subtotals
from workbench.engine.data.reading.typed import typed_column, with_spellings
from workbench.engine.data.reading.units import as_unit
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import listed

# In order of preference: commas turn up inside cells more often than the others do.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_NEEDLESS_QUOTES = re.compile(r'(?<![^\n,;|\t ])"(?!na"|nan"|null")\w[\w.]*"(?!")', re.IGNORECASE)
_WIDE_SPACE = re.compile(r"\s{2,}|\t")
_STRAY_QUOTES = "Quote marks with whole rows between them were read as plain text."
_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)


def read_delimited(name: str, pieces: Iterator[str], reading: Reading) -> Table:
    if hint := _HINT.match(first := next(pieces)):
        first = first[hint.end() - 1 :]
    separator = reading.options.delimiter
    if separator == AUTO:
        hinted = {mark: word for word, mark in _SEPARATORS.items()}.get(hint[1] if hint else "")
        separator = hinted or _find_separator(first, reading.options.first_line)
        reading.found["delimiter"] = separator
        if separator != "comma":
            marks = f"{separator}s" if separator in _SEPARATORS else "blanks"
            reading.notes.append(f"The columns are separated by {marks}.")
    delimiter = _SEPARATORS.get(separator, "\t")
    # A file that quotes only where it must has a reason for quoting ? or NA.
    sparing = not _NEEDLESS_QUOTES.search(first, 0, 10_000)
    blocks = (_plain(piece, separator, reading.notes, sparing) for piece in chain([first], pieces))
    # R quotes every label, and writes a missing value as a bare NA.
    bare_na = not sparing and re.search(rf"{re.escape(delimiter)}NA\b", first)
    with Lines(blocks, reading) as lines:
        return read_lines(name, lines, delimiter, reading, {"NA"} if bare_na else set())


def _plain(text: str, separator: str, notes: list[str], sparing: bool = False) -> Block:
    """One line of the grid for each line of text."""
    ends = re.escape(_SEPARATORS.get(separator, " \t")) + "\n"
    # A quote opens a cell only at its start. Looking back after the quote keeps the search fast.
    opening = rf"(?:(?<![^{ends}].)|(?<=[{ends}] .))"
    closing = rf"(?= *[{ends}])"

    def unquote(match: str) -> str:
        if "\n" in match and _holds_rows(match, _SEPARATORS.get(separator, ""), text):
            notes.extend({_STRAY_QUOTES}.difference(notes))
            return match
        cell = match[1:-1].replace(match[0] * 2, match[0])
        if not cell:
            return "" if separator in _SEPARATORS else LITERAL
        return hide(cell) + LITERAL * (sparing and cell in COMMON_MARKS)

    # Only double quotes may run over lines: a single one is more often an apostrophe.
    for quote, stops in (('"', '"'), ("'", "'\n")):
        if quote in text:
            cell = f"(?:[^{stops}]++|{quote}{quote})*+"
            text = replaced(f"{quote}{opening}{cell}{quote}{closing}", unquote, text)
    if separator in _SEPARATORS and HIDDEN_NEWLINE not in text:
        return Block(text)
    lines = text.split("\n")[:-1]
    if separator not in _SEPARATORS:
        split = str.split if separator == "blanks" else _WIDE_SPACE.split
        lines = ["\t".join(split(line.strip())) for line in lines]
    return Block.of(line + f"\n{CONTINUED}" * line.count(HIDDEN_NEWLINE) for line in lines)


def _holds_rows(quoted: str, delimiter: str, text: str) -> bool:
    """Whether two stray quote marks, such as a ditto or an inch mark, enclose rows of the text."""
    if not delimiter or quoted.count(delimiter) == quoted.count(f"{delimiter} "):
        return False  # in prose, a blank follows each comma
    usual = mode(line.count(delimiter) for line in text[-20_000:].splitlines()[-50:])
    start = text.find(quoted)
    lines = text[text.rfind("\n", 0, start) + 1 : text.find("\n", start + len(quoted))]
    first, *whole, last = (line.count(delimiter) for line in lines.split("\n"))
    return usual > 0 and (usual == mode(whole) if whole else usual == first == last)


def _find_separator(text: str, first_line: int) -> str:
    skipped = max(0, first_line - 1)
    whole = text.split("\n", skipped + 2000)[skipped:-1]
    ends = accumulate(len(line) for line in whole)
    head = "\n".join(whole[: max(3, sum(end < 30_000 for end in ends))])
    shares, only_decimal_commas = {}, {}
    for separator in (*_SEPARATORS, "blanks", "aligned"):
        delimiter = _SEPARATORS.get(separator, "\t")
        lines = _plain(head + "\n", separator, []).split()
        lines = [line for line in lines if not (is_blank(line, "\t") or is_comment(line))]
        widths = Counter(counts := [line.count(delimiter) for line in lines])
        widths.pop(0, 0)
        if widths:
            width, count = widths.most_common(1)[0]
            shares[separator] = (count + widths.total()) / (2 * len(lines))
            block = max(len(list(run)) for own, run in groupby(counts) if own == width)
            if separator in _SEPARATORS and block >= 4:
                shares[separator] = max(shares[separator], 0.6)  # a table amid much other text
            rows = [line for line in lines if line.count(delimiter) == width]
            cells = delimiter.join(rows[-sample_size(width) :][len(rows) > 2 :]).split(delimiter)
            cells += lines[-1].split(delimiter)
            only_decimal_commas[separator] = all(parse_number(c.strip()) for c in cells if "," in c)
    rivals = [s for s, share in shares.items() if s != "comma" and share >= 0.6]
    if any(only_decimal_commas[s] and (s in _SEPARATORS or shares[s] > 0.9) for s in rivals):
        shares.pop("comma", 0)
    blanks, aligned = shares.pop("blanks", 0), shares.pop("aligned", 0)
    spacing, blanks = ("aligned", aligned) if aligned > blanks else ("blanks", blanks)
    best = max(shares, key=shares.__getitem__, default="comma")
    share = shares.get(best, 0)
    # Columns lined up with several tabs are uneven by tabs, and even by blanks.
    lined_up = best == "tab" and "\t\t" in head and blanks > share
    return spacing if lined_up or (share < 0.5 and blanks > max(share, 0.7)) else best


def read_lines(name: str, lines: Lines, delimiter: str, reading: Reading, marks: set[str]) -> Table:
    """Read a table from lines in the plain form, leaving out titles and notes around it."""
    layout = Layout(lines, delimiter, reading)
    if layout.width == 1 and any(row[0].count(" ") > 2 for row in layout.sample):
        raise ReadError("This file reads as running text, not as a table. Check the separator.")
    names = reading.distinct_names([n or f"column_{c}" for c, n in enumerate(layout.names, 1)])
    grid = _grid(lines, delimiter, names, layout, reading)
    decimal = _decimal(layout, delimiter, reading)
    as_labels = items_of(reading.options.as_labels)
    if unknown := as_labels.difference(names):
        cause = f"There is no column '{min(unknown)}'. The columns are {listed(names, 20)}."
        raise ReadError(cause, Fix("Keep no column as typed", "as_labels", ""))
    spelled = {c for c, name in enumerate(names) if name in as_labels or c in layout.labelled}
    spelled.update(c for c in layout.measured if may_be_code(names[c], layout.sample[0][c]))
    if decimal == "comma" and delimiter == ",":
        spelled.update(range(grid.width))  # here a bare 1.234 has a thousands point
    elif decimal == "comma":
        grid.decimal = ","
    read = grid.columns(spelled, items_of("" if reading.as_typed else reading.options.missing))
    numbers = grid.line_numbers
    is_case = ~(subtotals(read, len(numbers)) | np.isin(numbers - 1, list(layout.remarks)))
    what = "Rows that look like totals were kept, so remove them if they are no samples"
    reading.note_lines(what, np.setdiff1d(layout.inner_totals, numbers[~is_case]))
    weights = None
    if reading.as_typed:
        typed = [typed_column(*pair, reading) for pair in zip(names, read, strict=True)]
        columns = list(with_spellings(typed, read, grid, reading))
        what = "Rows that look like totals or comments do not count as cases"
        reading.note_lines(what, numbers[~is_case])
        weights = None if is_case.all() else is_case.astype(np.float64)
    else:
        reading.note_lines("Rows that sum up those above them were left out", numbers[~is_case])
        reading.note_marks(seen := grid.marks_seen - {""})
        read = read if is_case.all() else [cells[is_case] for cells in read]
        columns = Kinds(reading, numbers[is_case], decimal, marks | seen).columns(names, read)
    if layout.subheadings:
        columns = [_with_subheadings(column, c, layout) for c, column in enumerate(columns)]
    unnamed = [column for column, given in zip(columns, layout.names, strict=True) if not given]
    if empty := {column for column in unnamed if column.is_missing.all()}:
        reading.notes.append("Columns with no name and no values were left out.")
    if len(empty) == len(columns):
        raise ReadError(NO_ROWS)
    if layout.header and (named := [column.name for column in unnamed if column not in empty]):
        reading.notes.append(f"Columns without a name were given one: {listed(named)}.")
    return Table(name, tuple(c for c in columns if c not in empty), weights, tuple(reading.notes))


def _with_subheadings(column: Column, place: int, layout: Layout) -> Column:
    texts = tuple(row[place] for row in layout.subheadings)
    if place in layout.labelled:
        return column.noted(subheadings=texts)
    unit = next(filter(None, (column.notation.unit, *map(as_unit, texts))), "")
    return column.noted(unit=unit, subheadings=texts)


def _grid(lines: Lines, delimiter: str, names: list[str], layout: Layout, reading: Reading) -> Grid:
    header = lines[layout.header.place] if layout.header else ""
    width, needed = layout.width, layout.header.used if layout.header else layout.width

    def tidy(line: str, number: int) -> list[str] | str:
        cells = line.split(delimiter)
        # Predictions are pasted back beside their rows, so whatever may be a new row stays.
        stays = reading.as_typed and len(cells) == width
        if is_blank(line, delimiter):
            return "" if line == CONTINUED else cells if stays else "Empty rows"
        if is_comment(line) or (line[0] == "#" and len(cells) == 1 < width):
            if not (stays and any(map(parse_number, cells[1:]))):
                return "Comments"
            layout.remarks.add(number - 1)
        elif number - 1 in layout.remarks and len(cells) != width:
            return "Notes"
        elif line == header and width > 1:
            return "Repeats of the header"
        fits = needed <= len(cells) and not "".join(cells[width:]).strip()
        return (cells + [""] * width)[:width] if fits else cells

    places, starts = range(layout.start, layout.stop), f"#%/`{CONTINUED}"
    return even_rows(lines, places, delimiter, names, tidy, reading, starts=starts, header=header)


def _decimal(layout: Layout, delimiter: str, reading: Reading) -> str:
    if reading.options.decimal != AUTO:
        return reading.options.decimal
    cells = (row[column] for row in layout.sample for column in layout.measured)
    marked = [cell for cell in cells if "," in cell or "." in cell]
    decimal = decimal_shown(map(parse_number, marked[:200]))
    if not (decimal or reading.as_typed) and delimiter == ";" and "," in "".join(marked):
        decimal = "comma"  # semicolons are in use because the comma is taken
    reading.found["decimal"] = decimal
    if decimal == "comma":
        reading.notes.append("The decimal mark is a comma.")
    return decimal
