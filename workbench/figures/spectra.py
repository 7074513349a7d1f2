"""Spectra as lines, coloured by the target."""

import numpy as np
import pyqtgraph as pg

from workbench.engine.data.spectrum_lines import SpectrumLines
from workbench.engine.data.summaries import Colouring
from workbench.engine.data.table import Column, Kind
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.plot import Plot
from workbench.figures.row_colours import row_colour


class Spectra(Plot):
    def __init__(self) -> None:
        super().__init__("Spectra")
        self.setAxisItems({"left": ColumnAxis("left")})
        self.label_axes("Wavelength or wavenumber, from the columns' names", "Value")

    def draw(self, lines: SpectrumLines, colouring: Colouring) -> None:
        self.clear()
        known = lines.values[~np.isnan(lines.values)]
        axis = self.getAxis("left")
        heights = axis.show_column(Column("", Kind.NUMERIC, known), (), known)
        for values, code in zip(lines.values, colouring.codes[lines.rows].tolist(), strict=True):
            colour = row_colour(code, colouring.bands)
            colour.setAlphaF(0.6)
            line = pg.PlotCurveItem(
                lines.wavelengths, values / axis.unit, pen=colour, connect="finite"
            )
            self.addItem(line, ignoreBounds=True)
        first, last = lines.wavelengths[[0, -1]]
        self.invertX(bool(first > last))  # Wavenumbers are read from high to low.
        self.setXRange(min(first, last), max(first, last), padding=0.04)
        if len(heights):
            self.setYRange(heights.min(), heights.max(), padding=0.04)
