"""Kinds of table for which a field has a usual first step. Nothing is done without asking."""

from collections.abc import Iterator

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.data.compositions import composition_columns
from workbench.engine.data.recipe.log_ratio import CentredLogRatio
from workbench.engine.data.recipe.spectral import SavitzkyGolay, Snv
from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.table import Column, Table


def usual_steps(table: Table, target: Column) -> Iterator[Advice]:
    # A spectrum that was scaled to a fixed area adds up like a composition, but is none.
    if spectrum := spectrum_columns(table):
        names = names_of(spectrum.columns)
        yield Advice(
            "spectrum",
            "The columns look like a spectrum",
            f"There seems to be a spectrum in {Snv(names).columns_text}. If scatter or a shifting "
            "baseline affects it, SNV or a derivative often helps.",
            names,
            fixes={"Apply SNV": Snv(names), "Take the first derivative": SavitzkyGolay(names)},
        )
    elif names := names_of(composition_columns(table)):
        step = CentredLogRatio(names)
        yield Advice(
            "composition",
            "The columns are parts of a whole",
            f"Nearly every row has the same sum over {step.columns_text}. Such parts are usually "
            "compared by their ratios.",
            names,
            fixes={"Use the centred log-ratio": step},
        )
