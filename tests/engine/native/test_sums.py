import numba
import numpy as np
import pytest

from workbench.engine.native.sums import dot, dot_difference, squared_distance


@numba.njit
def sums(start, end, a, b, c):
    return (
        dot(start, end, a, b),
        dot_difference(start, end, a, b, c),
        squared_distance(start, end, a, b),
    )


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_every_length_and_offset_is_summed_whole(kind):
    arrays = np.random.default_rng(1).integers(-9, 10, (3, 120)).astype(kind)  # exact in floats
    for start in (0, 3):
        for end in range(start, 120):
            a, b, c = arrays[:, start:end]
            assert sums(start, end, *arrays) == (a @ b, a @ (b - c), (a - b) @ (a - b))
