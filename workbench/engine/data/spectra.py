"""Finds the columns of a spectrum among a table's predictors."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.arrays import Floats

_LEAST_COLUMNS = 15
_LEAST_CORRELATION = 0.8
_ROWS_LOOKED_AT = 200
_NUMBERED = re.compile(r"(.*?)(\d+(?:[.,]\d+)?)(\D*(?:(?<=cm)-1\W*)?)")
"""What stands before the last number of a name, the number, and a unit such as nm or cm-1."""


class Spectrum(NamedTuple):
    columns: tuple[Column, ...]
    """In the table's order."""
    wavelengths: Floats
    """The number in each one's name. They all rise or all fall."""


def spectrum_columns(table: Table) -> Spectrum | None:
    """Return the table's longest spectrum, or None if it has none.

    Its columns are numeric predictors whose names differ only in a number that rises or falls,
    such as 1100, nm_1100 or X1100.5. Genes and questions are numbered so too, so neighbouring
    columns must also have like values.
    """
    alike = defaultdict(list)
    for column in table.predictors:
        if column.kind is Kind.NUMERIC and (parts := _NUMBERED.fullmatch(column.name)):
            alike[parts[1], parts[3]].append((column, float(parts[2].replace(",", "."))))
    runs = [_longest_run(named) for named in alike.values() if len(named) >= _LEAST_COLUMNS]
    spectra = [run for run in runs if len(run.columns) >= _LEAST_COLUMNS and _is_smooth(run)]
    return max(spectra, key=lambda spectrum: len(spectrum.columns), default=None)


def _longest_run(named: list[tuple[Column, float]]) -> Spectrum:
    """The longest stretch of these columns in which the number only rises or only falls."""
    columns, numbers = zip(*named, strict=True)
    directions = np.sign(np.diff(numbers))
    turns = np.flatnonzero(np.diff(directions)) + 1
    steps = max(np.split(np.arange(len(directions)), turns), key=len)
    run = slice(steps[0], steps[-1] + 2)
    return Spectrum(columns[run], np.array(numbers[run]))


def _is_smooth(spectrum: Spectrum) -> bool:
    """Whether most columns rise and fall with the next one, from row to row."""
    stride = max(1, len(spectrum.columns[0].values) // _ROWS_LOOKED_AT)
    cells = np.array([column.values[::stride] for column in spectrum.columns])
    known = ~np.isnan(cells)
    if ((cells == 0) | (cells == 1) | ~known).all():  # the bits of a fingerprint
        return False
    with np.errstate(all="ignore"):
        means = np.nansum(cells, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
        centred = np.where(known, cells - means, 0)
        lengths = np.linalg.norm(centred, axis=1)
        correlations = (centred[1:] * centred[:-1]).sum(axis=1) / (lengths[1:] * lengths[:-1])
    varying = correlations[np.isfinite(correlations)]
    return len(varying) > 0 and bool(np.median(varying) > _LEAST_CORRELATION)
