"""Orange's tables: delimited text whose header declares each column's type and role.

The header has three lines (names, types, flags), or one, with names such as `cD#species`.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from workbench.engine.data.reading.declared_roles import with_declared_roles
from workbench.engine.data.reading.delimited import read_delimited
from workbench.engine.data.reading.options import ReadError
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import Column, Kind, Role, Table

_DELIMITERS = {"\t": "tab", ",": "comma"}
_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|numeric|categorical")
_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|[^=]+=.*")
_PREFIXED = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(\S.*)")
_WORD = re.compile(r"(?:\\ |[^ ])+")
_ROLES = {"i": Role.LEFT_OUT, "w": Role.LEFT_OUT, "m": Role.IDENTIFIER, "c": Role.CLASS}


class Declared(NamedTuple):
    name: str
    flags: str = ""
    """The first letters of class, meta, ignore and weight."""
    is_discrete: bool = False
    is_string: bool = False
    labels: tuple[str, ...] = ()

    @property
    def role(self) -> Role:
        flags = self.flags or ("m" if self.is_string else "")
        return next((role for flag, role in _ROLES.items() if flag in flags), Role.PREDICTOR)


class Header(NamedTuple):
    columns: list[Declared]
    lines: int
    delimiter: str


def orange_header(start: str) -> Header | None:
    lines = start.split("\n", 4)[:4]
    delimiter = "\t" if "\t" in lines[0] else ","
    try:
        names, *below = ([c.strip() for c in r] for r in csv.reader(lines, delimiter=delimiter))
    except csv.Error:
        return None
    # An empty third line means no flags, unless it is a stray one above them.
    is_stray = len(below) > 2 and not any(below[1]) and {"class", "meta"} & set(below[2])
    types, flags = below[::2] if is_stray else [*below, [], []][:2]
    if _are_declarations(types, flags) and len(below) > 1 and len(types) <= len(names):
        cells = zip_longest(names, types, flags[: len(names)], fillvalue="")
        return Header([_declared(*three) for three in cells], 4 if is_stray else 3, delimiter)
    if "class" in flags and 2 * sum(bool(_TYPE.fullmatch(cell)) for cell in types) > len(names):
        raise ReadError(
            "This looks like Orange's header, but not every column has a type such as 'continuous' "
            "and a flag such as 'class' or none. Correct those two lines.",
            line=2,
        )
    # A lone C#4 is more likely a name. Orange's own prefixes nearly always include a role.
    prefixes = [match[1] for name in names if (match := _PREFIXED.fullmatch(name))]
    if len(prefixes) == len(names) > 1 or (not "".join(prefixes).isupper() and prefixes):
        return Header(list(map(_prefixed, names)), 1, delimiter)
    return None


def _are_declarations(types: list[str], flags: list[str]) -> bool:
    """Rows of data can hold c, d and m too, so something must be spelled out or left empty."""
    words = [word for cell in flags for word in _WORD.findall(cell)]
    return (
        all(not cell or " " in cell or _TYPE.fullmatch(cell) for cell in types)
        and all(map(_FLAG.fullmatch, words))
        and (any(map(_TYPE.fullmatch, types)) or "class" in words)
        and (not flags or not all(len(cell) == 1 for cell in flags))
    )


def _declared(name: str, kind: str, flags: str) -> Declared:
    labels = tuple(word.replace("\\ ", " ") for word in _WORD.findall(kind)) if " " in kind else ()
    return Declared(
        name,
        "".join(word[0] for word in _WORD.findall(flags) if "=" not in word),
        bool(labels) or kind in ("d", "discrete", "categorical"),
        kind in ("s", "string", "text"),
        labels,
    )


def _prefixed(name: str) -> Declared:
    if not (match := _PREFIXED.fullmatch(name)):
        return Declared(name)
    return Declared(match[2], match[1].strip("CDST"), "D" in match[1], "S" in match[1])


def read_orange(name: str, header: Header, pieces: Iterator[str], reading: Reading) -> Table:
    # Plain names take the place of the header's last line, so that lines keep their numbers.
    names = header.delimiter.join('"{}"'.format(c.name.replace('"', '""')) for c in header.columns)
    rows = "".join(next(pieces).split("\n", header.lines)[header.lines :])
    first = "\n" * (header.lines - 1) + f"{names}\n{rows}"
    options = reading.options.changed(
        delimiter=_DELIMITERS[header.delimiter], header="yes", first_line=header.lines
    )
    reading.form = "orange"
    reading.notes.append("The header is Orange's, and gives the columns' types and roles.")
    plain = replace(reading, options=options, form="text")
    table = read_delimited(name, chain([first], pieces), plain)
    if reading.as_typed:
        return table
    declared = {column.name: column for column in header.columns}
    columns = tuple(_as_declared(c, declared.get(c.name, Declared(c.name))) for c in table.columns)
    weighing = [c for c in table.columns if c.name in declared and "w" in declared[c.name].flags]
    table = replace(table, columns=columns)
    if weighing:
        table = replace(table, weights=_checked_weights(weighing[0]).values)
        reading.notes.append("The rows have weights, which count in fitting and scoring.")
    return with_declared_roles(table, {c.name: c.role for c in header.columns}, reading)


def _as_declared(column: Column, declared: Declared) -> Column:
    if not (declared.is_discrete or declared.is_string) or column.is_missing.all():
        return column
    nominal = column.as_nominal()
    if not declared.labels:
        # Two numbers tell a learner just what two labels do, and stay as a CSV file gives them.
        is_binary = column.kind is Kind.NUMERIC and len(nominal.labels) <= 2
        return column if is_binary or column.kind is Kind.TEXT else nominal
    labels = tuple(dict.fromkeys((*declared.labels, *nominal.labels)))
    places = {label: place for place, label in enumerate(labels)}
    values = nominal.by_label([places[label] for label in nominal.labels])
    return replace(nominal, values=values, labels=labels)


def _checked_weights(column: Column) -> Column:
    if column.kind is not Kind.NUMERIC or not np.all(column.values > 0):
        raise ReadError(
            f"'{column.name}' is marked as the rows' weights, so each of its cells must be a "
            "number above 0. Correct them, or take the flag 'weight' out of the header."
        )
    return column
