"""Shapley values: how much of the change from one row to another is due to each set of columns.

A *walk* turns its first row into its last, one player at a time. A *player* is a set of columns,
and `players` gives each column's. A player's Shapley value is the change that it makes, averaged
over all orders (Štrumbelj and Kononenko 2014). Each walk's changes sum to the whole change.
"""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np

from workbench.engine.data.size import Size
from workbench.engine.runtime.arrays import Floats, Ints

Worth = Callable[[Floats], Floats]
"""From (walks, steps, columns) to (walks, steps, outputs)."""

_BLOCK_CELLS = 400_000


def cost_of_row(size: Size) -> int:
    """The work of one prediction. The recommended stack does about 5 million of these a second."""
    return 80 + size.inputs + size.classes**2 // 5  # a machine for each pair of classes


def players_of(sets: Sequence[Ints], columns: int) -> Ints:
    """Return each column's player. A column in no set is not used, so it may go with any."""
    players = np.zeros(columns, np.int64)
    for player, own in enumerate(sets):
        players[own] = player
    return players


def opposite_orders(pairs: int, count: int, random: np.random.Generator) -> Ints:
    """(2 * pairs, count): each player's turn. Every random order is followed by its reverse.

    Such a pair is exact for a model in which no more than two players act together.
    """
    turns = random.permuted(np.tile(np.arange(count), (pairs, 1)), axis=1)
    return np.stack((turns, count - 1 - turns), axis=1).reshape(-1, count)


def walk_blocks(walks: int, steps: int, width: int) -> list[slice]:
    """Split walks into slices of bounded size. `width` is the cells that are made of one step."""
    size = max(_BLOCK_CELLS // (steps * width), 1)
    return [slice(first, first + size) for first in range(0, walks, size)]


def walked(worth: Worth, firsts: Floats, lasts: Floats, players: Ints, turns: Ints) -> Floats:
    """(walks, players, outputs): the change that each player makes at its turn."""
    taken = turns[:, None, players] < np.arange(turns.shape[1] + 1)[:, None]
    changes = np.diff(worth(np.where(taken, lasts[:, None], firsts[:, None])), axis=1)
    return np.take_along_axis(changes, turns[:, :, None], axis=1)


def exact(worth: Worth, firsts: Floats, lasts: Floats, players: Ints, count: int) -> Floats:
    """As `walked`, averaged over every order. It predicts each subset of the players once."""
    inside = (np.arange(2**count)[:, None] >> np.arange(count)) & 1 == 1
    shares = np.array([1 / (count * comb(count - 1, others)) for others in range(count)])
    others = inside.sum(axis=1, keepdims=True) - inside
    factors = np.where(inside, 1, -1) * shares[others]
    worths = worth(np.where(inside[:, players], lasts[:, None], firsts[:, None]))
    return np.asarray(np.einsum("sp,wso->wpo", factors, worths))
