"""Least squares, with backward elimination of inputs by Akaike's criterion."""

import numpy as np

from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints


@kernel
def fit_plane(
    inputs: Floats, targets: Floats, weights: Floats, rows: Ints, allowed: Bools, plane: Floats
) -> tuple[float, int]:
    """Fill in `plane`, offset last. Return the squared error, and how many numbers were fitted.

    Inputs leave one by one, the least useful first, while Akaike's criterion improves.
    """
    columns, count = np.empty(len(allowed), np.int64), 0
    for column in range(len(allowed)):
        columns[count] = column
        count += allowed[column]
    means, products = np.zeros(count + 1), np.zeros((count + 1, count + 1))
    _sum_products(
        inputs, targets, weights, rows, columns[:count], means, products, np.empty(count + 1)
    )
    used, sizes, terms = np.zeros(count, np.bool_), np.empty(count), 1
    for position in range(count):
        sizes[position] = products[position, position]
    for position in range(count):
        # An input that the earlier ones explain cannot be told apart from them.
        if products[position, position] > 1e-8 * sizes[position] + 1e-20 and terms < len(rows) - 1:
            _sweep(products, position, 1.0)
            used[position], terms = True, terms + 1
    noise = max(products[count, count], 0.0) / max(len(rows) - terms, 1)
    while terms > 1:
        weakest, least = 0, np.inf
        for position in range(count):
            loss = products[position, count] ** 2 / -products[position, position]
            if used[position] and loss < least:
                weakest, least = position, loss
        if least > 2 * noise + 1e-20:
            break
        _sweep(products, weakest, -1.0)
        used[weakest], terms = False, terms - 1
    plane[:] = 0.0
    plane[-1] = means[count]
    for position in range(count):
        if used[position]:
            plane[columns[position]] = products[position, count]
            plane[-1] -= products[position, count] * means[position]
    return max(products[count, count], 0.0), terms


@inner
def _sum_products(
    inputs: Floats,
    targets: Floats,
    weights: Floats,
    rows: Ints,
    columns: Ints,
    means: Floats,
    products: Floats,
    offsets: Floats,
) -> None:
    """About the means, with the target last, in one pass (West 1979)."""
    total = 0.0
    for row in rows:
        total += weights[row]
        for position in range(len(means)):
            value = inputs[row, columns[position]] if position < len(columns) else targets[row]
            offsets[position] = value - means[position]
            means[position] += offsets[position] * (weights[row] / total)
        for first in range(len(means)):
            scaled = offsets[first] * weights[row] * (1 - weights[row] / total)
            for second in range(len(means)):
                products[first, second] += scaled * offsets[second]


@inner
def _sweep(products: Floats, pivot: int, direction: float) -> None:
    """Bring an input into the regression (1), or take it out again (-1)."""
    inverse = 1 / products[pivot, pivot]
    for first in range(len(products)):
        factor = products[first, pivot] * inverse
        if first != pivot:
            for second in range(len(products)):
                products[first, second] -= factor * products[pivot, second]
            products[first, pivot] = factor * direction
    for second in range(len(products)):
        products[pivot, second] = products[second, pivot]
    products[pivot, pivot] = -inverse
