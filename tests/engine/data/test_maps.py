import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from tests.small_tables import table
from workbench.engine.data.component_map import map_components
from workbench.engine.data.missing_map import map_missing
from workbench.engine.data.roles import with_named_roles
from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.spectrum_lines import spectrum_lines
from workbench.engine.data.summaries import colour_by_class
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


def table_of(values):
    columns = {f"x{position}": cells for position, cells in enumerate(values.T)}
    classes = ["pq"[row % 2] for row in range(len(values))]
    return with_named_roles(table(columns, y=classes), "y", None)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("shape", [(50, 6), (9, 40)])
def test_components_and_their_shares_are_those_of_scikit_learn(shape, standardise):
    random = np.random.default_rng(0)
    values = random.lognormal(size=shape) * np.arange(shape[1])  # The first column is constant.
    values[random.random(shape) < 0.1] = np.nan
    found = map_components(table_of(values), standardise, Progress())
    prepared = StandardScaler(with_std=standardise).fit_transform(
        SimpleImputer().fit_transform(values)
    )
    oracle = PCA(2).fit(prepared)
    assert found.places == pytest.approx(oracle.transform(prepared)[found.rows])
    assert found.shares == pytest.approx(oracle.explained_variance_ratio_)
    assert found.filled == np.isnan(values).sum()


def test_a_large_map_still_counts_every_missing_value():
    values = np.ones((1000, 240))
    values[0] = values[1::2, 7] = np.nan
    source = table_of(values)
    found = map_missing(source, colour_by_class(source), Progress())
    assert (found.names[0], found.missing[0]) == ("x7", 501)
    expected = np.zeros((120, 200))  # Each mark covers 2 columns and 5 rows.
    expected[:, 0], expected[0, 100:] = 0.2, 0.5
    assert found.shares == pytest.approx(expected)
    assert found.colours.tolist() == [0] * 100 + [1] * 100


def test_many_spectra_are_sampled_and_none_is_a_sentence():
    values = np.random.default_rng(0).normal(size=(400, 1)) + np.linspace(0, 1, 30)
    source = table_of(values)
    spectrum = spectrum_columns(source)
    lines = spectrum_lines(source, spectrum)
    assert len(set(lines.rows)) == 300 and np.array_equal(lines.values, values[lines.rows])
    with pytest.raises(UserError, match="leave no spectra"):
        spectrum_lines(table(PC1=values[:, 0]), spectrum)
