"""Weka's attribute-relation file format, and KEEL's, which adds @inputs and @outputs to it."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.reading.cells import Cells, Spelled
from workbench.engine.data.reading.dates import parse_date, seconds, strptime_format
from workbench.engine.data.reading.declared_roles import with_declared_roles
from workbench.engine.data.reading.grid import Grid
from workbench.engine.data.reading.hiding import EPOCH, LITERAL, hide, replaced, reveal
from workbench.engine.data.reading.lines import Block, Lines
from workbench.engine.data.reading.numbers import ALWAYS_MISSING, is_mark
from workbench.engine.data.reading.options import Fix, ReadError, items_of
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.reading.rows import even_rows
from workbench.engine.data.reading.typed import with_spellings
from workbench.engine.data.table import EXACT, Column, Kind, Role, Table, finite_number
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats

_QUOTED_OR_COMMENT = {
    quote: rf"{quote}(?<![^\s,{{}}].)(?:[^{quote}\\\n]++|\\.)*+{quote}" for quote in "'\""
} | {"%": "%.*"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_TOKEN = re.compile(r"[^ \t,]+")
_ATTRIBUTE = re.compile(r"@attribute[\s,]+([^\s,{]+)[\s,]*(?:\{([^}]*)\}|(\w+)\s*([^\s{]*))", re.I)
_KEEL_ROLES = re.compile(r"@(in|out)puts?\b(.*)", re.I)
_KEEL_MISSING = "<null>"
_WEIGHT = re.compile(r"(.*[^\s,])[\s,]*\{([^{}]*)\}[\s,]*")
_KINDS = dict.fromkeys(("numeric", "real", "integer"), Kind.NUMERIC)
_KINDS |= {"string": Kind.TEXT, "date": Kind.DATE}


class _Attribute(NamedTuple):
    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    date_pattern: str = ""

    @property
    def omitted(self) -> str:
        """The cell that a sparse row means by leaving it out."""
        if self.kind is Kind.NOMINAL:
            return LITERAL + hide(self.labels[0]) if self.labels else "?"
        return {Kind.NUMERIC: "0", Kind.TEXT: LITERAL, Kind.DATE: EPOCH}[self.kind]


def read_arff(name: str, pieces: Iterable[str], reading: Reading) -> Table:
    reading.form = "arff"
    with Lines(map(_plain, pieces), reading) as lines:
        attributes, roles, start = _header(lines)
        check_size(len(lines) - start, len(attributes))
        names = reading.distinct_names([attribute.name for attribute in attributes])
        grid, weights = _rows(lines, start, attributes, reading)
        spelled = [place for place, a in enumerate(attributes) if a.kind is not Kind.NUMERIC]
        read = grid.columns(spelled, items_of(reading.options.missing))
        reading.note_marks(grid.marks_seen - ALWAYS_MISSING)
        columns = tuple(
            _column(attribute._replace(name=name), cells, grid, reading)
            for attribute, name, cells in zip(attributes, names, read, strict=True)
        )
    reading.note_remarks()
    if reading.as_typed:
        columns = tuple(with_spellings(columns, read, grid, reading))
    table = Table(name, columns, weights)
    if weights is not None and not reading.as_typed:
        if not weights.any():
            raise ReadError("Every row has the weight 0, so there is nothing to learn from.")
        reading.notes.append("The rows have weights, which count in fitting and scoring.")
        reading.note_lines("Rows of weight 0 were left out", grid.line_numbers[weights == 0])
        table = table if weights.all() else table.take(weights > 0)
    return with_declared_roles(replace(table, notes=tuple(reading.notes)), roles, reading)


def _plain(text: str) -> Block:
    # A search for one sign alone is many times as fast as a search for any of three.
    patterns = [pattern for sign, pattern in _QUOTED_OR_COMMENT.items() if sign in text]
    return Block(replaced("|".join(patterns), _unquote, text) if patterns else text)


def _unquote(match: str) -> str:
    text = _ESCAPE.sub(_unescape, match[1:-1])
    return "" if match[0] == "%" else hide(text) or LITERAL


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPES.get(code, code)
    number = int(code[1:], 16) if code[0] == "u" else int(code, 8)
    return "\ufffd" if 0xD800 <= number < 0xE000 else chr(number)


def _header(lines: Lines) -> tuple[list[_Attribute], dict[str, Role], int]:
    """The attributes, any roles that are declared, and the place of the first line after @data."""
    attributes: list[_Attribute] = []
    named: dict[str, list[str]] = {"in": [], "out": []}
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        line = line.strip()
        keyword = line.lower()
        if keyword.startswith("@data") and attributes:
            return attributes, _roles(attributes, named["in"], named["out"]), number
        if keyword.startswith("@attribute"):
            parts = [line]
            while "{" in line and "}" not in parts[-1] and not parts[-1].startswith("@data"):
                parts.append(next(numbered, (0, "@data"))[1])  # labels may run over many lines
            attributes.append(_attribute(" ".join(parts), number))
        elif attributes and (keel := _KEEL_ROLES.match(line)):
            named[keel[1].lower()] += _named(keel[2], attributes, number)
        elif line and (attributes or keyword.startswith("@data")):
            found = listed([reveal(line)])
            cause = f"An ARFF header needs @attribute lines and then @data, not {found}."
            raise ReadError(cause, line=number)
    raise ReadError("This ARFF file has no @data line. It may have been cut short.")


def _named(text: str, attributes: list[_Attribute], number: int) -> list[str]:
    """The attributes that a line of KEEL's lists, in any letter case."""
    known = {a.name.casefold(): a.name for a in attributes} | {a.name: a.name for a in attributes}
    names = [reveal(token) for token in _TOKEN.findall(text)]
    if unknown := [name for name in names if name not in known and name.casefold() not in known]:
        raise ReadError(f"No @attribute line above declares {listed(unknown)}.", line=number)
    return [known.get(name) or known[name.casefold()] for name in names]


def _roles(attributes: list[_Attribute], inputs: list[str], outputs: list[str]) -> dict[str, Role]:
    """Where KEEL is given only one of its two lists, the other has all the rest."""
    listed_names = {*inputs, *outputs}
    rest = [a.name for a in attributes if a.name not in listed_names] if inputs else []
    return dict.fromkeys(rest, Role.LEFT_OUT) | dict.fromkeys(outputs or rest, Role.CLASS)


def _attribute(line: str, number: int) -> _Attribute:
    match = _ATTRIBUTE.match(line)
    name, labels, kind, pattern = match.groups() if match else ("", None, "", "")
    if labels is not None:
        # Weka splits at blanks too. Where commas do the splitting, a blank is in a label.
        texts = map(reveal, filter(str.strip, labels.split("," if "," in labels else None)))
        return _Attribute(reveal(name), Kind.NOMINAL, tuple(dict.fromkeys(texts)))
    if kind.lower() in _KINDS:
        return _Attribute(reveal(name), _KINDS[kind.lower()], date_pattern=reveal(pattern))
    raise ReadError(
        f"'{reveal(name)}' is a relational attribute (multi-instance data), which cannot be "
        "read. Flatten the file to one row for each case."
        if kind.lower() == "relational"
        else f"{listed([reveal(line)])} needs a name and then a type: numeric, string, date, or "
        "labels in braces. A name with blanks needs quotes around it.",
        line=number,
    )


def _rows(
    lines: Lines, start: int, attributes: list[_Attribute], reading: Reading
) -> tuple[Grid, Floats | None]:
    omitted = [attribute.omitted for attribute in attributes]
    weights: dict[int, float] = {}

    def tidy(line: str, number: int) -> list[str] | str:
        line = line.strip()
        if line.rstrip(", \t").endswith("}") and (weighted := _WEIGHT.fullmatch(line)):
            line, weight = weighted[1], finite_number(weighted[2])
            if not weight >= 0:
                cause = f"A row's weight must be a number from 0 up, not '{weighted[2]}'."
                raise ReadError(cause, line=number)
            weights[number] = weight
        if line.startswith("{"):
            return _sparse_row(line, omitted.copy(), number)
        cells = _TOKEN.findall(line)
        if cells and len(cells) != len(omitted) == line.strip(",").count(",") + 1:
            return line.strip(",").split(",")
        return cells or ""

    names, places = [attribute.name for attribute in attributes], range(start, len(lines))
    grid = even_rows(lines, places, ",", names, tidy, reading, starts="{,", ends="}, \t")
    if not weights:
        return grid, None
    return grid, np.array([weights.get(number, 1.0) for number in grid.line_numbers.tolist()])


def _sparse_row(line: str, cells: list[str], number: int) -> list[str]:
    tokens = _TOKEN.findall(line.strip("{}, \t"))
    try:
        for place, cell in zip(tokens[::2], tokens[1::2], strict=True):
            cells[int(place) if place.isdecimal() else len(cells)] = cell
    except (ValueError, IndexError):
        raise ReadError(
            f"A sparse row needs pairs of a column number (0 to {len(cells) - 1}) and a value.",
            line=number,
        ) from None
    return cells


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return math.nan if is_mark(text) else None


def _date(text: str, form: str) -> float | None:
    if text == EPOCH:
        return 0.0
    if form:
        try:
            return seconds(datetime.strptime(text, form))
        except (ValueError, re.error):
            return None
    date = parse_date(text)
    return date.value("day") if date and not date.ambiguous else None


def _column(attribute: _Attribute, cells: Floats | Cells, grid: Grid, reading: Reading) -> Column:
    name, kind, labels = attribute.name, attribute.kind, attribute.labels
    if not isinstance(cells, Cells):
        return Column(name, kind, cells, notation=EXACT)
    reading.progress.check()
    column = Spelled(name, cells, list(map(reveal, cells.spellings)), grid.line_numbers, reading)
    missing = items_of(reading.options.missing) | {_KEEL_MISSING}.difference(labels)
    texts = [
        None if cell.strip() in ALWAYS_MISSING or text in missing else text
        for cell, text in zip(cells.spellings, column.texts, strict=True)
    ]
    value_of: Callable[[str], float | None] = _number
    if kind is Kind.DATE:
        value_of = partial(_date, form=strptime_format(attribute.date_pattern))
    elif kind is not Kind.NUMERIC:
        rule = "add" if kind is Kind.TEXT else reading.options.undeclared
        new = sorted({text for text in texts if text is not None}.difference(labels))
        if new and kind is Kind.NOMINAL and rule != "refuse":
            done = "added" if rule == "add" else "read as missing"
            reading.notes.append(f"Undeclared labels of '{name}' were {done}: {listed(new)}.")
        labels += tuple(new if rule == "add" else ())
        places = dict.fromkeys(new if rule == "gap" else (), math.nan)
        value_of = (places | {label: place for place, label in enumerate(labels)}).get
    values = [math.nan if text is None else value_of(text) for text in texts]
    if any(wrong := [value is None for value in values]):
        raise _misfit(attribute, column, wrong)
    numbers = np.array(values, np.float64)
    column.note_cells("Infinite values were read as missing", infinite := np.isinf(numbers))
    return Column(name, kind, cells.spread(np.where(infinite, np.nan, numbers)), labels)


def _misfit(attribute: _Attribute, column: Spelled, wrong: list[bool]) -> ReadError:
    if attribute.kind is Kind.NOMINAL:
        why = f"is not one of its declared labels: {listed(attribute.labels, 20)}."
        add = Fix("Add the label", "undeclared", "add")
        return column.refusal(wrong, why, add, Fix("Read it as missing", "undeclared", "gap"))
    pattern = attribute.date_pattern or "yyyy-MM-dd'T'HH:mm:ss"
    wanted = "a number" if attribute.kind is Kind.NUMERIC else f"a date of the form {pattern}"
    text = column.texts[wrong.index(True)]
    fixes = [] if "," in text else [column.reading.adding("Read it as missing", "missing", text)]
    return column.refusal(wrong, f"is not {wanted}.", *fixes)
