import numpy as np
import pytest

from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.table import Column, Kind, Table


def table_of(names, smooth=True):
    noise = np.random.default_rng(0).normal(size=(len(names), 30))
    cells = noise[0] + 0.1 * noise if smooth else noise
    return Table("", tuple(Column(n, Kind.NUMERIC, c) for n, c in zip(names, cells, strict=True)))


@pytest.mark.parametrize("form", ["{}", "nm_{}", "X{}", "{} nm", "A1_{}", "{} cm-1", "{} (cm-1)"])
@pytest.mark.parametrize("step", [4, -0.5])
def test_a_spectrum_is_found_by_its_names(form, step):
    wavelengths = 1100 + step * np.arange(20)
    names = [form.format(f"{wavelength:g}") for wavelength in wavelengths]
    found = spectrum_columns(table_of(["age", "rep1", *names, "pH"]))
    assert [column.name for column in found.columns] == names
    assert found.wavelengths.tolist() == wavelengths.tolist()


def test_a_number_out_of_order_is_no_part_of_it():
    names = [str(1100 + step) for step in range(20)]
    assert len(spectrum_columns(table_of(["2020", *names, "7"])).columns) == 20


def test_numbered_genes_and_short_series_are_no_spectrum():
    assert spectrum_columns(table_of([f"gene{n}" for n in range(50)], smooth=False)) is None
    assert spectrum_columns(table_of([f"week{n}" for n in range(6)])) is None
