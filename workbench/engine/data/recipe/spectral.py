"""Steps for spectra. They take the columns in the table's order, as evenly spaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import factorial

import numpy as np

from workbench.engine.data.recipe.column_sets import OnColumnSet, RowTransform, row_means
from workbench.engine.data.recipe.step import Stage
from workbench.engine.data.samples import Samples
from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.table import Column, Table
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_OUTPUTS = {"smooth": "Smoothed values", "first": "First derivative", "second": "Second derivative"}
_ROUNDING = 1e-12


@stored("row-standardising")
@dataclass(frozen=True, eq=False)
class RowStandardising(RowTransform):
    def transform(self, cells: Floats) -> Floats:
        means = row_means(cells)
        cells -= means
        known = np.count_nonzero(~np.isnan(cells), axis=1, keepdims=True)
        spreads = np.sqrt(row_means(cells * cells) * known / np.maximum(known - 1, 1))
        # A flat spectrum has only rounding errors left, which must not be blown up.
        cells /= np.where(spreads > _ROUNDING * np.abs(means), spreads, np.inf)
        return cells


@stored("window-filter")
@dataclass(frozen=True, eq=False)
class WindowFilter(RowTransform):
    weights: Floats
    """(window, window): row i gives the value at place i of a window, from all of its cells."""

    def transform(self, cells: Floats) -> Floats:
        from scipy.ndimage import correlate1d

        missing, window = np.isnan(cells), len(self.weights)
        for row in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
            gaps, known = np.flatnonzero(missing[row]), np.flatnonzero(~missing[row])
            cells[row, gaps] = np.interp(gaps, known, cells[row, known])
        half = window // 2
        filtered: Floats = correlate1d(cells, self.weights[half], axis=1)
        filtered[:, :half] = np.einsum("rw,pw->rp", cells[:, :window], self.weights[:half])
        filtered[:, -half:] = np.einsum("rw,pw->rp", cells[:, -window:], self.weights[-half:])
        filtered[missing] = np.nan
        return filtered

    def check_step(self, labels: Ints, classes: int) -> Ints:
        window = len(self.weights)
        shaped(self.weights, "f8", window, window)
        need(window % 2 == 1 and 3 <= window <= len(self.columns))
        return super().check_step(labels, classes)


@dataclass(frozen=True)
class OnSpectrum(OnColumnSet):
    family = "spectra and compositions"
    stage = Stage.WHOLE_ROWS

    def usual_columns(self, table: Table) -> Sequence[Column]:
        spectrum = spectrum_columns(table)
        return spectrum.columns if spectrum else ()


@dataclass(frozen=True)
class Snv(OnSpectrum):
    key = "snv"
    title = "Standard normal variate (SNV)"
    citation = "Barnes et al. 1989"

    def describe(self) -> str:
        return f"Standard normal variate (SNV) of {self.columns_text}"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> RowStandardising:
        return RowStandardising(self.positions(training))


@dataclass(frozen=True)
class SavitzkyGolay(OnSpectrum):
    key = "savitzky-golay"
    title = "Smooth or differentiate (Savitzky-Golay)"
    citation = "Savitzky and Golay 1964"
    output: str = parameter(
        "first",
        "Result",
        "The first derivative removes a shift of the baseline, and the second a slope too.",
        choices=_OUTPUTS,
    )
    window: int = parameter(
        11,
        "Window",
        "An odd number of neighbouring columns. A wider window smooths more.",
        low=3,
        high=501,
    )
    degree: int = parameter(
        2, "Polynomial degree", "A higher degree follows narrower peaks.", low=0, high=6
    )

    @property
    def _derivative(self) -> int:
        return list(_OUTPUTS).index(self.output)

    def describe(self) -> str:
        what = _OUTPUTS[self.output].lower() if self._derivative else "smoothing"
        return (
            f"Savitzky-Golay {what} of {self.columns_text}, with a window of {self.window} and "
            f"degree {self.degree}"
        )

    def check_table(self, table: Table) -> None:
        self._check_settings(len(self._positions_among(table.predictors)))

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> WindowFilter:
        columns, half = self.positions(training), self.window // 2
        self._check_settings(len(columns))
        # Places from -1 to 1 keep the powers of a wide window well conditioned.
        powers = np.vander(np.linspace(-1, 1, self.window), self.degree + 1, increasing=True)
        derived = np.zeros(powers.shape)
        for power in range(self._derivative, self.degree + 1):
            lower = power - self._derivative
            derived[:, power] = factorial(power) / factorial(lower) * powers[:, lower]
        return WindowFilter(columns, derived @ np.linalg.pinv(powers) / half**self._derivative)

    def _check_settings(self, columns: int) -> None:
        if self.window % 2 == 0 or self.window > columns:
            raise UserError(
                "The Savitzky-Golay window must be an odd number, and no more than the "
                f"{columns:,} columns. It is {self.window}."
            )
        if not self._derivative <= self.degree < self.window:
            raise UserError(
                f"For this result and window, the Savitzky-Golay degree must be from "
                f"{self._derivative} to {self.window - 1}. It is {self.degree}."
            )
