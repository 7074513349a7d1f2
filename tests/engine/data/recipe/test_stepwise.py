import numpy as np
import pandas as pd
from statsmodels.multivariate.manova import MANOVA

from tests.samples import mixed_samples, samples_of
from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.recipe.stepwise import SelectStepwise


def kept(step, samples):
    return set(step.fit(samples).columns_behind(None).tolist())


def test_each_step_lowers_the_wilks_lambda_of_statsmodels_most():
    random, classes = np.random.default_rng(0), np.arange(60) % 3
    values = (random.normal(size=(60, 7)) + random.normal(size=(3, 7))[classes]) @ random.random(
        (7, 7)
    )
    samples, design = samples_of(values, classes), pd.get_dummies(classes, dtype=float).to_numpy()

    def wilks(columns):
        test = MANOVA(values[:, sorted(columns)], design).mv_test(
            [("", np.diff(np.eye(3), axis=0))]
        )
        return test.results[""]["stat"].loc["Wilks' lambda", "Value"]

    chosen = kept(SelectStepwise(count=1), samples)
    for count in (2, 3, 4):
        chosen = min((chosen | {one} for one in set(range(7)) - chosen), key=wilks)
        assert kept(SelectStepwise(count=count), samples) == chosen


def test_it_keeps_the_column_that_takes_scatter_out_of_a_telling_one():
    random, classes = np.random.default_rng(0), np.arange(400) % 2
    values = random.normal(size=(400, 6)) + 0.4 * classes[:, None]
    scatter = random.normal(size=400)
    values[:, 0], values[:, 1] = scatter + classes, scatter + random.normal(0, 0.05, 400)
    samples = samples_of(values, classes)
    assert kept(SelectStepwise(count=2), samples) == {0, 1}
    assert 1 not in kept(SelectBest(count=2), samples)


def test_labels_fill_the_places_that_numbers_leave():
    assert kept(SelectStepwise(count=4), mixed_samples()) == {0, 1, 2, 3}
