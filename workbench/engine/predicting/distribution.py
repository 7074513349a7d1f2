"""What a model remembers of its training rows, to compare new ones with. It holds no row."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.duplicates import Hashes, repeats_beyond_chance, row_hashes
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.storage.bounds import codes, need, shaped
from workbench.engine.storage.registry import stored

QUANTILES = 20
_MOST_ROWS = 20_000


@stored("distribution")
class Distribution(NamedTuple):
    needed: Ints
    """The positions of the predictors that the model needs. The other arrays are about these."""
    quantiles: Floats
    """(QUANTILES, needed): values that each stand for an equal share of a column's known cells."""
    missing: Floats
    """The share of each column's cells that are missing."""
    hashes: Hashes
    """One for each row, sorted."""

    def repeated_rows(self, values: Floats) -> Bools:
        """Which of these rows the model has learned from."""
        return repeats_beyond_chance(self.hashes, _hashes(values, self.needed))

    def draws(self, chosen: Bools) -> Floats:
        """(QUANTILES, chosen): values to try in the gaps of these of the needed columns.

        Every row gets the same, so that its prediction does not depend on the other rows.
        """
        return np.random.default_rng(0).permuted(self.quantiles[:, chosen], axis=0)

    def check_columns(self, labels: Ints) -> None:
        shaped(self.needed, "i8", None)
        shaped(self.quantiles, "f8", QUANTILES, len(self.needed))
        shaped(self.missing, "f8", len(self.needed))
        shaped(self.hashes, "u8", None)
        codes(self.quantiles, labels[self.needed])
        need(len(self.hashes) > 0)


def distribution_of(values: Floats, is_needed: Bools) -> Distribution:
    needed = np.flatnonzero(is_needed)
    quantiles, missing = summarise(values, needed)
    return Distribution(needed, quantiles, missing, np.sort(_hashes(values, needed)))


def summarise(values: Floats, columns: Ints) -> tuple[Floats, Floats]:
    """Return these columns' quantiles, and their shares of missing values."""
    if len(values) > _MOST_ROWS:
        values = values[np.random.default_rng(0).choice(len(values), _MOST_ROWS, replace=False)]
    ordered = np.sort(values[:, columns], axis=0)  # Missing values come last.
    known = np.count_nonzero(~np.isnan(ordered), axis=0)
    places = np.outer((np.arange(QUANTILES) + 0.5) / QUANTILES, known).astype(np.int64)
    return np.take_along_axis(ordered, places, axis=0), 1 - known / len(ordered)


def _hashes(values: Floats, columns: Ints) -> Hashes:
    # A spreadsheet that saves the rows again may change their last digits.
    with np.errstate(over="ignore"):
        return row_hashes(values[:, at].astype(np.float32).astype(np.float64) for at in columns)
