import numpy as np
import pytest

from tests.samples import numbers_of, table_of
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack


def settings_for(values, targets):
    return preset_settings("recommended", table_of(numbers_of(values, targets)))


@pytest.mark.parametrize(
    ("rows", "columns", "keys"),
    [
        (100, 4, "svm ridge boosting extra-trees"),
        (600, 10, "svm svm-2 ridge boosting boosting-2 extra-trees"),
        (20_000, 3, "svm ridge boosting extra-trees"),
        (30, 400, "svm svm-2 ridge pls elastic-net boosting"),
    ],
)
def test_only_the_shape_chooses_the_members(rows, columns, keys):
    random = np.random.default_rng(0)
    settings = settings_for(np.zeros((rows, columns)), np.arange(rows) - 5)
    assert [member.key for member in settings.members] == keys.split()
    assert settings_for(random.random((rows, columns)), random.lognormal(size=rows)) == settings


@pytest.mark.slow
def test_the_stack_beats_pls_on_spectra_that_bend():
    random, bands = np.random.default_rng(0), np.linspace(0, 1, 70)
    amounts = random.random((90, 3))
    peaks = np.exp(-(((bands - np.array([[0.3], [0.5], [0.6]])) / 0.1) ** 2))
    spectra = np.log1p(3 * amounts @ peaks) + random.normal(0, 0.001, (90, 70))
    table = table_of(numbers_of(spectra * random.uniform(0.7, 1.3, (90, 1)), amounts[:, 1]))
    settings = preset_settings("recommended", table).changed(folds=2, jobs=1)
    result = run_stack(table, settings, Progress())
    [pls] = [one.predictions for one in result.members.scores if one.learner.name == "pls"]
    assert result.score_of(result.stack) < result.score_of(pls)
