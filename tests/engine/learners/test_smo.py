import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from tests.samples import samples_of
from workbench.engine.learners.smo import Smo
from workbench.engine.progress import Progress


@pytest.mark.parametrize("cost", [0.1, 1.0, 50.0])
def test_finds_the_plane_that_libsvm_finds(cost):
    random = np.random.default_rng(0)
    values, weights = random.normal(size=(300, 6)), random.uniform(0.5, 2, 300)
    classes = (values[:, 0] + values[:, 1] + random.normal(size=300) > 0).astype(int)
    model = Smo(cost).fit(samples_of(values, classes, weights=weights), 1, Progress())
    oracle = SVC(kernel="linear", C=cost, tol=1e-6).fit(minmax_scale(values), classes, weights)
    outputs = model.inputs.of(values) @ model.planes[0, :-1] + model.planes[0, -1]
    np.testing.assert_allclose(outputs, oracle.decision_function(minmax_scale(values)), atol=0.03)


def test_probabilities_are_shares_of_the_pairwise_votes():
    training = samples_of([0, 0, 5, 5, 10, 10], [0, 0, 1, 1, 2, 2])
    shares = Smo(100.0).fit(training, 1, Progress()).probabilities(np.array([[0.0], [10.0]]))
    np.testing.assert_allclose(shares * 3, [[2, 1, 0], [0, 1, 2]])
