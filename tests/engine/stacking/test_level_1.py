import numpy as np
import pytest

from tests.samples import samples_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners.calibration import unchanged
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.encoding import MemberOutput, encode

OPINIONS = [
    MemberOutput(LEARNERS["smo"], np.array([[0.25, 0.75]], "f4"), unchanged(2)._replace(power=2.0)),
    MemberOutput(LEARNERS["nb"], np.array([[0.5, 0.5]], "f4"), unchanged(2)),
]


@pytest.mark.parametrize(
    ("encoding", "values", "label_counts"),
    [
        ("labels", [1, 0], [2, 2]),
        ("paper", [1, 0, 0.5], [2, 2, 0]),
        ("votes", [0, 1, 1, 0], [0] * 4),
        ("probabilities", [0.1, 0.9, 0.5, 0.5], [0] * 4),
        ("extended", [0.1, 0.9, 0.09, 0.81, 0.469, 0.5, 0.5, 0.25, 0.25, 1], [0] * 10),
    ],
)
def test_the_encodings_worked_by_hand(encoding, values, label_counts):
    encoded, counts = encode(OPINIONS, encoding)
    assert (encoded[0].tolist(), counts.tolist()) == (pytest.approx(values, abs=1e-3), label_counts)


def blend_of(*members):
    """Each member gives the probability of class 1, from the true one."""
    random = np.random.default_rng(0)
    truth = random.random(4000)
    shares = [member(truth, random) for member in members]
    values = np.column_stack([side for share in shares for side in (1 - share, share)])
    training = samples_of(values, (random.random(4000) < truth).astype(int))
    model = METAS["blend"].fit(training, 1, Progress())
    return model.mixture.weights, np.abs(model.outputs(values)[:, 1] - truth).mean()


def test_the_blend_trusts_the_member_that_knows_however_timid_it_is():
    weights, error = blend_of(
        lambda _, random: random.random(4000), lambda p, _: p**0.5 / (p**0.5 + (1 - p) ** 0.5)
    )
    assert weights[1] > 0.9
    assert error < 0.02


def test_the_blend_never_turns_a_wrong_member_around():
    weights, error = blend_of(lambda p, _: 1 - p)
    assert weights[0] == 0
    assert error == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("rare_rows", [2, 10])
def test_a_rare_class_stays_rare_when_the_members_know_nothing(rare_rows):
    shares = np.random.default_rng(0).beta(1, 20, (200, 3))
    values = np.stack([1 - shares, shares], axis=2).reshape(200, -1)
    model = METAS["blend"].fit(samples_of(values, 1 * (np.arange(200) < rare_rows)), 1, Progress())
    assert model.outputs(values)[:, 1].mean() == pytest.approx(rare_rows / 200, abs=0.01)
