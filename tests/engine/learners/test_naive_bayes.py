import numpy as np
import pytest
from scipy.stats import norm

from tests.samples import samples_of
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.runtime.progress import Progress


def test_a_case_worked_by_hand():
    training = samples_of(
        [[0, 0.9], [0, 3.2], [1, 4.5], [1, 6.9], [np.nan, 6.9]], [0, 0, 1, 1, 1], [2, 0]
    )
    # Steps of 2, so the numbers round to 0, 4 | 4, 6, 6, and the query's 2.9 to 2.
    first = 3 / 7 * 3 / 4 * (norm.cdf(3, 2, 2) - norm.cdf(1, 2, 2))
    second = norm(16 / 3, np.std([4, 6, 6]))
    second = 4 / 7 * 1 / 4 * (second.cdf(3) - second.cdf(1))
    queries = np.array([[0, 2.9], [np.nan, np.nan]])
    shares = NaiveBayes().fit(training, 1, Progress()).outputs(queries)
    np.testing.assert_allclose(shares[:, 0], [first / (first + second), 3 / 7])


@pytest.mark.parametrize("codes", [(-1, 1), (1.5, 2.5), (3, 5, 7)])
def test_codes_half_way_between_steps_stay_apart(codes):
    training = samples_of(codes * 10, list(range(len(codes))) * 10)
    shares = NaiveBayes().fit(training, 1, Progress()).outputs(training.values)
    assert (shares.argmax(axis=1) == training.classes).all()
