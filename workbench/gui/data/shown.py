"""The table as the Data tab shows it, with what decides which views suit it."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.engine.data.component_map import mapped_columns
from workbench.engine.data.recipe.preview import preview
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.spectra import Spectrum, spectrum_columns
from workbench.engine.data.summaries import Colouring, colour_by_class
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Shown:
    table: Table
    """After the learned steps, if they are previewed."""
    colouring: Colouring
    spectrum: Spectrum | None
    """As found before the preview: a derivative is too rough to be known for a spectrum."""
    has_missing: bool
    one_unit: bool
    """Whether every number is of the spectrum or made by a step, so that spreads are comparable."""

    @property
    def target(self) -> Column:
        return self.table.with_role(Role.CLASS)[0]


def prepare(table: Table, previewed: Sequence[Learned], progress: Progress) -> Shown:
    shown = preview(table, previewed, progress) if previewed else table
    spectrum = spectrum_columns(table)
    in_spectrum = set(spectrum.columns if spectrum else ())
    own_units = {column.name for column in table.columns if column not in in_spectrum}
    one_unit = own_units.isdisjoint(column.name for column in mapped_columns(shown))
    has_missing = any(column.missing for column in shown.columns)
    return Shown(shown, colour_by_class(shown), spectrum, has_missing, one_unit)
