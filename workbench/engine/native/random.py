"""Random numbers that depend on a seed alone, never on the thread or the order of work."""

import hashlib

import numpy as np

from workbench.engine.native.kernel import inner
from workbench.engine.runtime.arrays import Ints


def derive_seed(*keys: int | str) -> int:
    """A seed for one piece of a run, such as (the run's seed, a learner, a fold)."""
    digest = hashlib.blake2b("/".join(map(str, keys)).encode(), digest_size=7).digest()
    return int.from_bytes(digest)


@inner
def uniform(state: Ints) -> float:
    """The next number in [0, 1) of SplitMix64, whose state is one uint64 in an array."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inner
def draw_into(items: Ints, position: int, end: int, state: Ints) -> None:
    """One step of a shuffle: swap a random one of items[position:end] into `position`."""
    drawn = position + int(uniform(state) * (end - position))
    items[position], items[drawn] = items[drawn], items[position]
