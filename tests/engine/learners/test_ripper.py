import numpy as np

from tests.samples import samples_of
from workbench.engine.learners.ripper import Ripper
from workbench.engine.runtime.progress import Progress


def test_recovers_a_planted_rule_for_the_rarer_class():
    values = np.random.default_rng(0).integers([10, 3, 10], size=(600, 3))
    classes = ((values[:, 0] >= 6) & (values[:, 1] == 2)).astype(int)
    model = Ripper().fit(samples_of(values, classes, [0, 3, 0]), 1, Progress())
    assert sorted(model.conditions.tolist()) == [(0, 6, np.inf), (1, 2, 2)]
    gap_and_hit = np.array([[np.nan, 2, 0], [7, 2, np.nan]])
    assert model.outputs(gap_and_hit).argmax(axis=1).tolist() == [0, 1]


def test_finds_no_rule_in_noise():
    random = np.random.default_rng(0)
    training = samples_of(random.random((500, 4)), (random.random(500) < 0.2).astype(int))
    assert len(Ripper().fit(training, 1, Progress()).ends) == 0
