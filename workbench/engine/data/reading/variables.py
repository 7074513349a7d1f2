"""Makes columns of a statistical package's variables, with their labels and missing codes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.engine.data.reading.cells import Cells
from workbench.engine.data.reading.hiding import hide
from workbench.engine.data.reading.kinds import Kinds
from workbench.engine.data.reading.label_columns import labelled
from workbench.engine.data.reading.limits import within
from workbench.engine.data.reading.options import items_of
from workbench.engine.data.reading.package_dates import as_time
from workbench.engine.data.reading.reading import Reading, some
from workbench.engine.data.table import EXACT, Column, Kind, finite_number, number_text
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats

Code = float | str

_USUAL_CODE = re.compile(r"9+\d?|([6-8])\1+")
_NO_ANSWER = re.compile(
    r"missing|refus|unknown|n.t know|no answer|not (?:appl|asked|measured|recorded)|^n/?a$", re.I
)


@dataclass(frozen=True)
class Variable:
    name: str
    cells: pd.Series
    stored_as: str
    """ReadStat's type, such as `string`, `float` or `double`."""
    shown_as: str
    """The package's display format, such as `DATE11` or `%td`."""
    description: str
    value_labels: Mapping[Code, str]
    missing: Sequence[tuple[Code, Code]]
    """The ends of each range of codes that is declared to mean missing."""


def columns_of(variables: Sequence[Variable], package: str, reading: Reading) -> tuple[Column, ...]:
    builder = _Builder(package, reading)
    built = {v.name: builder.column(v) for v in variables}
    columns = {name: column for name, column in built.items() if isinstance(column, Column)}
    typed = {name: cells for name, cells in built.items() if isinstance(cells, Cells)}
    # People keep results such as <0.05, and dates, in string variables.
    kinds = Kinds(reading, np.arange(len(variables[0].cells)) + 1, "", set())
    columns.update(zip(typed, kinds.columns(list(typed), list(typed.values())), strict=True))
    return tuple(columns[v.name].noted(description=v.description) for v in variables)


@dataclass
class _Builder:
    package: str
    reading: Reading

    def column(self, variable: Variable) -> Column | Cells:
        """Strings come back as cells if their kind is still to be inferred."""
        self.reading.progress.check()
        is_text = variable.stored_as.startswith("string")
        return self._strings(variable) if is_text else self._numbers(variable)

    def _strings(self, variable: Variable) -> Column | Cells:
        name, options = variable.name, self.reading.options
        places, distinct = pd.factorize(variable.cells.fillna(""))
        missing = {str(code).strip() for code, _ in variable.missing} | items_of(options.missing)
        texts = [str(text).strip() for text in distinct]
        self._remark_missing(name, sorted(missing.intersection(texts) - {""}))
        texts = ["" if text in missing else text for text in texts]
        cells = Cells(list(map(hide, texts)), places)
        column = labelled(name, cells, [text or None for text in texts])
        named = {str(code).strip(): label for code, label in variable.value_labels.items()}
        if named.keys() & column.labels:
            return _with_value_labels(column, named)
        # Whole numbers in a string variable are codes by their author's choice.
        if self.reading.as_typed or all(map(str.isdecimal, column.labels)):
            return column if column.labels else replace(column, kind=Kind.NUMERIC)
        return cells

    def _numbers(self, variable: Variable) -> Column:
        name, options = variable.name, self.reading.options
        values = variable.cells.to_numpy(np.float64, na_value=np.nan)
        values = np.where(np.isinf(values), np.nan, values)
        if variable.stored_as == "float":
            values = _as_typed(values)
        # Stata's and SAS's own missing codes, .a to .z, are letters here, and never reach a cell.
        named = {c: label for c, label in variable.value_labels.items() if not isinstance(c, str)}
        missing = [(float(low), float(high)) for low, high in variable.missing]
        missing += [(code, code) for code in map(finite_number, sorted(items_of(options.missing)))]
        known = ~np.isnan(values) & ~within(values, missing)
        used: list[float] = np.unique(values[known]).tolist() if named else []
        unnamed = [value for value in used if value not in named]
        is_coded = 2 * len(unnamed) < len(used)
        if unnamed and not is_coded:
            missing += [(c, c) for c in named if _is_no_measurement(c, named[c], unnamed)]
        lost = within(values, missing)
        self._remark_missing(name, list(map(number_text, np.unique(values[lost]))))
        values[lost] = np.nan
        column = Column(name, Kind.NUMERIC, values, notation=EXACT)
        if time := as_time(values, self.package, variable.shown_as):
            kind, converted = time
            if np.isnan(converted).sum() > column.missing:
                self.reading.remark("Dates outside the years 1 to 9999 were read as missing", name)
            if kind is Kind.NUMERIC:
                self.reading.remark("Times were read as numbers of hours", name)
            return replace(column, kind=kind, values=converted)
        column = column.noted(missing_codes=tuple(ends for ends in missing if ends[0] <= ends[1]))
        if is_coded:
            kept = {number_text(c): named[c] for c in named if not within(np.array(c), missing)}
            return _with_value_labels(column.as_nominal(), kept)
        if labels := [named[c] for c in used if c in named and (values == c).any()]:
            what = "Kept as numbers, since most of their values have no label"
            self.reading.remark(what, name, listed(labels))
        return column.as_nominal() if name in items_of(options.as_labels) else column

    def _remark_missing(self, name: str, codes: list[str]) -> None:
        if codes:
            what = "Codes for a missing value were read as missing"
            self.reading.remark(what, name, some(codes), substituted=True)


def _as_typed(values: Floats) -> Floats:
    """Stata's usual type has four bytes, in which 58.8 is 58.799999237."""
    distinct, places = np.unique(values.astype(np.float32), return_inverse=True)
    return np.where(values % 1 == 0, values, distinct.astype(str).astype(np.float64)[places])


def _is_no_measurement(code: float, label: str, measured: Sequence[float]) -> bool:
    """Whether a labelled value is like 999 'Refused', and not like the end of a scale."""
    least, most, text = measured[0], measured[-1], number_text(code)
    is_usual = code > most + 2 and _USUAL_CODE.fullmatch(text) and text not in label
    return bool(_NO_ANSWER.search(label) or code < 0 <= least or is_usual)


def _with_value_labels(column: Column, named: Mapping[str, str]) -> Column:
    """Give a nominal column of codes their labels. Codes that share one are told apart."""
    labels = [named.get(code, "").strip() or code for code in column.labels]
    uses = Counter(labels)
    labels = [
        f"{label} ({code})" if uses[label] > 1 else label
        for code, label in zip(column.labels, labels, strict=True)
    ]
    pairs = tuple(zip(column.labels, labels, strict=True))
    return replace(column, labels=tuple(labels)).noted(value_labels=pairs)
