"""The importance of each band of a spectrum, along its wavelengths."""

from dataclasses import astuple

import numpy as np
import pyqtgraph as pg

from workbench.engine.explaining.columns import ColumnEffect, Importance
from workbench.engine.explaining.losses import Loss
from workbench.figures.number_axis import NumberAxis
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT_SOFT, CONTRAST_TINT, FAINT, INK, LINE, PAPER


class BandImportance(Plot):
    def __init__(self) -> None:
        super().__init__("Importance by wavelength")
        self.setAxisItems({"left": NumberAxis("left")})
        self.getAxis("left").geometryChanged.connect(self._wrap_axis_titles)

    def show_bands(self, found: Importance, loss: Loss, chosen: ColumnEffect | None = None) -> None:
        self.clear()
        self.label_axes("Wavelength or wavenumber", loss.rise)
        bands = [effect for effect in found.effects if effect.cluster.band]
        wavelengths = found.wavelengths[~np.isnan(found.wavelengths)]
        half_step = np.median(np.abs(np.diff(wavelengths))) / 2
        spans = [found.wavelengths[band.cluster.columns] for band in bands]
        lefts = np.array([span.min() - half_step for span in spans])
        rights = np.array([span.max() + half_step for span in spans])
        rises = np.array([astuple(band.importance) for band in bands]).T
        means, lows, highs = self.getAxis("left").show_numbers(rises)
        brushes = [ACCENT_SOFT if band.stands_out else LINE for band in bands]
        for band, left, right in zip(bands, lefts, rights, strict=True):
            if band is chosen:
                shade = pg.LinearRegionItem(
                    (left, right), brush=CONTRAST_TINT, pen=PAPER, movable=False
                )
                self.addItem(shade, ignoreBounds=True)
        self.addItem(pg.BarGraphItem(x0=lefts, x1=rights, height=means, brushes=brushes, pen=PAPER))
        margins = np.nan_to_num(highs - lows)
        self.addItem(pg.ErrorBarItem(x=(lefts + rights) / 2, y=means, height=margins, pen=INK))
        self.addItem(pg.InfiniteLine(0, angle=0, pen=FAINT))
        self.show_key([("Stands out", ACCENT_SOFT), ("Does not", LINE)])
        self.invertX(bool(wavelengths[0] > wavelengths[-1]))  # Wavenumbers run from high to low.
        self.setXRange(lefts.min(), rights.max(), padding=0.03)
        ends = np.array([0, *(means - margins / 2), *(means + margins / 2)])
        self.setYRange(
            ends.min(), ends.max() if loss.in_units else max(ends.max(), 1e-3), padding=0.04
        )
