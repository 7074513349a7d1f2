"""The rows of a spectrum as lines, few enough to draw."""

from math import ceil
from typing import NamedTuple

import numpy as np

from workbench.engine.data.spectra import Spectrum
from workbench.engine.data.summaries import some_rows
from workbench.engine.data.table import Kind, Table
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError

_MOST_LINES, _MOST_WAVELENGTHS, _MOST_POINTS = 300, 2000, 120_000


class SpectrumLines(NamedTuple):
    wavelengths: Floats
    values: Floats
    """(lines, wavelengths)"""
    rows: Ints
    """Each line's row. They are shuffled, so that the last class does not hide the rest."""


def spectrum_lines(table: Table, spectrum: Spectrum) -> SpectrumLines:
    """Take the spectrum's columns by name, since `table` may be a preview of learned steps."""
    numeric = {column.name: column for column in table.columns if column.kind is Kind.NUMERIC}
    kept = [place for place, column in enumerate(spectrum.columns) if column.name in numeric]
    if len(kept) < 2:
        raise UserError("The learned steps leave no spectra. Switch off the preview to see them.")
    kept = kept[:: ceil(len(kept) / _MOST_WAVELENGTHS)]
    rows = some_rows(table.rows, min(_MOST_LINES, _MOST_POINTS // len(kept)))
    values = np.column_stack([numeric[spectrum.columns[place].name].values[rows] for place in kept])
    return SpectrumLines(spectrum.wavelengths[kept], values, rows)
