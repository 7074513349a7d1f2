import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from tests.samples import samples_of
from workbench.engine.learners.smo import Smo, _vote
from workbench.engine.runtime.progress import Progress


@pytest.mark.parametrize("cost", [0.1, 1.0, 50.0])
def test_finds_the_plane_that_libsvm_finds(cost):
    random = np.random.default_rng(0)
    values, weights = random.normal(size=(300, 6)), random.uniform(0.5, 2, 300)
    classes = (values[:, 0] + values[:, 1] + random.normal(size=300) > 0).astype(int)
    model = Smo(cost).fit(samples_of(values, classes, weights=weights), 1, Progress())
    oracle = SVC(kernel="linear", C=cost, tol=1e-6).fit(minmax_scale(values), classes, weights)
    outputs = model.inputs.of(values) @ model.planes[0, :-1] + model.planes[0, -1]
    np.testing.assert_allclose(outputs, oracle.decision_function(minmax_scale(values)), atol=0.03)


def test_the_class_with_most_votes_comes_first():
    # Class 1 beats both others by a hair; class 0 beats class 2 by far, and has the better odds.
    shares = np.array([[1.0, 1, 1, 0]])
    planes = np.array([[0, 0.01], [0, -5], [0, -0.01]])
    _vote(np.array([[0, 1], [0, 2], [1, 2]]), planes, np.zeros((1, 1)), shares)
    assert np.argsort(-shares[0]).tolist() == [1, 0, 2, 3]
    assert shares[0, 3] == 0
