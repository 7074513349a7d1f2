"""What the signs and functions of a formula do, to many rows at once.

Every value is a float, so nothing can grow without bound, and no row's result depends on another.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.engine.data.table import DAY
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError

_FIRST_SECOND, _LAST_SECOND = -62135596800, 253402300799  # the years 1 to 9999


class Sort(StrEnum):
    NUMBER = "a number"
    TRUTH = "a comparison"
    DATE = "a date"
    LABEL = "a label"


@dataclass(frozen=True)
class Operand:
    sort: Sort
    values: Floats
    """Numbers, 0 or 1, seconds, or codes of labels. There is one for each row, or one for all."""
    as_date: float = np.nan
    """The seconds of a quoted text that spells a date."""


Operation = Callable[..., Operand]


def _result(sort: Sort, values: ArrayLike, *inputs: Operand) -> Operand:
    """What is not finite is missing, and so is whatever comes from a missing value."""
    floats = np.asarray(values, np.float64)
    known = np.isfinite(floats)
    if sort is Sort.DATE:
        known = (floats >= _FIRST_SECOND) & (floats <= _LAST_SECOND)
    for operand in inputs:
        known = known & ~np.isnan(operand.values)
    return Operand(sort, np.where(known, floats, np.nan))


def _is_number(operand: Operand) -> bool:
    return operand.sort in (Sort.NUMBER, Sort.TRUTH)


def _dated(operand: Operand) -> Operand:
    return operand if np.isnan(operand.as_date) else Operand(Sort.DATE, np.array(operand.as_date))


def on_numbers(function: Callable[..., ArrayLike], *operands: Operand) -> Operand:
    for operand in operands:
        if operand.sort is Sort.DATE:
            raise UserError("Dates can only be compared, subtracted, or moved by a number of days.")
        if operand.sort is Sort.LABEL:
            raise UserError(
                'Labels can only be compared, as in soil = "clay". If they are numbers, use '
                "Make numeric on their column first."
            )
    return _result(Sort.NUMBER, function(*(operand.values for operand in operands)), *operands)


def add(left: Operand, right: Operand) -> Operand:
    for date, days in ((_dated(left), right), (_dated(right), left)):
        if date.sort is Sort.DATE and _is_number(days):
            return _result(Sort.DATE, date.values + days.values * DAY)
    return on_numbers(np.add, left, right)


def subtract(left: Operand, right: Operand) -> Operand:
    left, right = _dated(left), _dated(right)
    if left.sort is right.sort is Sort.DATE:
        return _result(Sort.NUMBER, (left.values - right.values) / DAY)
    return add(left, on_numbers(np.negative, right))


def _alike(left: Operand, right: Operand) -> tuple[Operand, Operand]:
    if Sort.DATE in (left.sort, right.sort):
        left, right = _dated(left), _dated(right)
    if left.sort is not right.sort and not (_is_number(left) and _is_number(right)):
        raise UserError(
            f"The formula has {left.sort} and {right.sort} where it needs two of a kind. Write "
            'labels and dates in quotation marks, as "1" or "2021-04-30", and numbers without.'
        )
    return left, right


def compare(function: np.ufunc, left: Operand, right: Operand) -> Operand:
    left, right = _alike(left, right)
    if left.sort is Sort.LABEL and function not in (np.equal, np.not_equal):
        raise UserError("Labels can only be compared with = or <>.")
    return _result(Sort.TRUTH, function(left.values, right.values), left, right)


def on_truths(function: np.ufunc, *operands: Operand) -> Operand:
    for operand in operands:
        if operand.sort is not Sort.TRUTH:
            raise UserError(f"The formula has {operand.sort} where it needs a comparison.")
    return _result(Sort.TRUTH, function(*(operand.values for operand in operands)), *operands)


def _choose(condition: Operand, then: Operand, otherwise: Operand) -> Operand:
    fails = on_truths(np.logical_not, condition).values == 1
    then, otherwise = _alike(then, otherwise)
    sort = then.sort if then.sort is otherwise.sort else Sort.NUMBER
    return _result(sort, np.where(fails, otherwise.values, then.values), condition)


def _extreme(function: np.ufunc, *operands: Operand) -> Operand:
    return reduce(partial(on_numbers, function), operands)


def _round(values: Floats) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    return np.asarray(np.copysign(np.floor(np.abs(values) + 0.5), values))


class Function(NamedTuple):
    operation: Operation
    meaning: str
    least_values: int = 1
    takes_more: bool = False


FUNCTIONS = {
    "log10": Function(partial(on_numbers, np.log10), "The logarithm to base 10."),
    "ln": Function(partial(on_numbers, np.log), "The natural logarithm."),
    "log2": Function(partial(on_numbers, np.log2), "The logarithm to base 2."),
    "exp": Function(partial(on_numbers, np.exp), "The number e to this power."),
    "sqrt": Function(partial(on_numbers, np.sqrt), "The square root."),
    "abs": Function(partial(on_numbers, np.abs), "The number without its sign."),
    "round": Function(partial(on_numbers, _round), "The nearest whole number."),
    "min": Function(partial(_extreme, np.minimum), "The least of several: min(a, b).", 2, True),
    "max": Function(partial(_extreme, np.maximum), "The greatest of several: max(a, b).", 2, True),
    "if": Function(_choose, 'One of two values: if(age > 60, "old", "young").', 3),
}
