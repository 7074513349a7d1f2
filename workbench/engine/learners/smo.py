"""A linear support vector machine for each pair of classes, by Platt's (1999) SMO."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.typical import typical_values
from workbench.engine.learners.account import AS_TYPICAL, Account, range_scaled
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.pairwise import class_pairs, couple
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.random import draw_into
from workbench.engine.native.sums import dot, dot_difference, squared_distance
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, shaped
from workbench.engine.storage.registry import stored

_TOLERANCE = 1e-3
_MOST_SWEEPS = 100_000


@stored("linear-machines")
class SmoModel(NamedTuple):
    inputs: Inputs
    pairs: Ints
    """(machines, 2): a positive output is a vote for the second class."""
    planes: Floats
    """(machines, inputs + 1), with the offset last."""
    present: Bools
    """(classes,): which had training rows."""

    def outputs(self, values: Floats) -> Floats:
        shares = np.tile(self.present * 1.0, (len(values), 1))
        _vote(self.pairs, self.planes, self.inputs.of(values), shares)
        return shares

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.present, bool, classes)
        shaped(self.pairs, "i8", None, 2)
        indices(self.pairs, classes)
        shaped(self.planes, "f8", len(self.pairs), self.inputs.checked_width(labels) + 1)


@dataclass(frozen=True)
class Smo(Learner):
    name = "smo"
    title = "Linear SVM (SMO)"
    short_title = "SMO"
    summary = "Separates each pair of classes by the hyperplane with the widest margin."
    noun = "linear support vector machine"
    citation = "Cortes and Vapnik 1995"
    passes_confidence = False
    needs_calibration = True
    growth = 1.3

    cost: float = parameter(
        1.0,
        "Cost (C)",
        "Larger values fit the training rows more closely, and take longer.",
        low=0.0001,
        high=10_000,
        search=(0.01, 100.0),
    )

    @property
    def account(self) -> Account:
        settings = f"with cost C = {self.cost:g}, fitted by sequential minimal optimisation"
        return Account(settings, range_scaled(0), AS_TYPICAL)

    def memory(self, size: Size) -> float:
        machines = size.classes**2 / 2
        return 8.0 * (size.cells + (size.rows + machines) * size.inputs + 12 * size.rows)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> SmoModel:
        inputs = fit_inputs(samples, typical_values(samples))
        progress.check()
        order, bounds, pairs = class_pairs(samples)
        by_class = samples.take(order)
        planes = np.zeros((len(pairs), inputs.starts[-1] + 1))
        # The cost is meant for inputs from 0 to 1. Ours span twice that, which a quarter undoes.
        costs = by_class.weights * (self.cost / 4)
        rows = in_blocks(inputs.of, by_class.values, planes.shape[1], progress)
        _fit_pairs(rows, costs, bounds, pairs, planes, progress.stop_flag)
        progress.check()
        return SmoModel(inputs, pairs, planes, np.diff(bounds) > 0)


class _Dual(NamedTuple):
    """The plane is the sum of coefficients[row] * inputs[row]. The coefficients sum to zero."""

    inputs: Floats
    signs: Floats
    coefficients: Floats
    least: Floats
    most: Floats
    wanted: Floats
    """The offset that would put a row exactly on its margin."""
    active: Ints
    rising: Ints
    falling: Ints
    state: Ints


@kernel
def _fit_pairs(
    inputs: Floats, costs: Floats, bounds: Ints, pairs: Ints, planes: Floats, stop: Bools
) -> None:
    rows = len(inputs)
    numbers, lists = np.empty((5, rows)), np.empty((3, rows), np.int64)
    signs, coefficients, wanted = numbers[0], numbers[1], numbers[4]
    least, most = numbers[2], numbers[3]
    state = np.zeros(1, np.uint64)
    dual = _Dual(
        inputs, signs, coefficients, least, most, wanted, lists[0], lists[1], lists[2], state
    )
    for machine in range(len(pairs)):
        if is_set(stop):
            return
        count = 0
        for side in range(2):
            for row in range(bounds[pairs[machine, side]], bounds[pairs[machine, side] + 1]):
                signs[row], coefficients[row], dual.active[count] = 2 * side - 1, 0.0, row
                least[row], most[row] = (side - 1) * costs[row], side * costs[row]
                count += 1
        planes[machine, -1] = _solve(dual, count, planes[machine, :-1], stop)


@inner
def _solve(dual: _Dual, count: int, plane: Floats, stop: Bools) -> float:
    """Fit the plane, and return its offset.

    At the optimum, one offset lies above `wanted` of every row whose coefficient can rise, and
    below that of every row whose coefficient can fall (Keerthi et al. 2001). Each sweep pairs rows
    that break this.
    """
    active, floor, ceiling, recheck_at = count, 0.0, 0.0, 0.5
    for _ in range(_MOST_SWEEPS):
        floor, ceiling = _survey(dual, active, plane)
        if floor - ceiling <= max(2 * _TOLERANCE, recheck_at) and active < count:
            # Rows were set aside on a guess: look at them again as the answer sharpens.
            recheck_at = (floor - ceiling) / 4
            active = count
            floor, ceiling = _survey(dual, active, plane)
        if floor - ceiling <= 2 * _TOLERANCE or is_set(stop):
            break
        active = _set_settled_aside(dual, active, floor, ceiling)
        _sweep(dual, active, plane, floor, ceiling)
    return (floor + ceiling) / 2


@inner
def _survey(dual: _Dual, active: int, plane: Floats) -> tuple[float, float]:
    floor, ceiling = -np.inf, np.inf
    for row in dual.active[:active]:
        wanted = dual.wanted[row] = dual.signs[row] - dot(
            0, dual.inputs.shape[1], plane, dual.inputs[row]
        )
        floor = max(floor, wanted if dual.coefficients[row] < dual.most[row] else -np.inf)
        ceiling = min(ceiling, wanted if dual.coefficients[row] > dual.least[row] else np.inf)
    return floor, ceiling


@inner
def _set_settled_aside(dual: _Dual, active: int, floor: float, ceiling: float) -> int:
    kept = 0
    for position in range(active):
        row = dual.active[position]
        dual.active[position], dual.active[kept] = dual.active[kept], row
        may_rise = (dual.coefficients[row] < dual.most[row]) & (dual.wanted[row] >= ceiling)
        may_fall = (dual.coefficients[row] > dual.least[row]) & (dual.wanted[row] <= floor)
        kept += may_rise | may_fall
    return kept


@inner
def _sweep(dual: _Dual, active: int, plane: Floats, floor: float, ceiling: float) -> None:
    offset, rising, falling = (floor + ceiling) / 2, 0, 0
    for row in dual.active[:active]:
        dual.rising[rising] = dual.falling[falling] = row
        rising += (dual.coefficients[row] < dual.most[row]) & (dual.wanted[row] > offset)
        falling += (dual.coefficients[row] > dual.least[row]) & (dual.wanted[row] < offset)
    for turn in range(max(rising, falling)):
        draw_into(dual.rising, turn % rising, rising, dual.state)
        draw_into(dual.falling, turn % falling, falling, dual.state)
        _step(dual, dual.rising[turn % rising], dual.falling[turn % falling], plane)


@inner
def _step(dual: _Dual, up: int, down: int, plane: Floats) -> None:
    """Raise one row's coefficient and lower another's, as far as helps and their bounds allow."""
    first, second, coefficients = dual.inputs[up], dual.inputs[down], dual.coefficients
    along = dot_difference(0, len(plane), plane, first, second)
    distance = squared_distance(0, len(plane), first, second)
    step = (dual.signs[up] - dual.signs[down] - along) / max(distance, 1e-12)
    step = min(step, dual.most[up] - coefficients[up], coefficients[down] - dual.least[down])
    step = max(step, dual.least[up] - coefficients[up], coefficients[down] - dual.most[down])
    coefficients[up] = _snapped(coefficients[up] + step, dual.least[up], dual.most[up])
    coefficients[down] = _snapped(coefficients[down] - step, dual.least[down], dual.most[down])
    for position in range(len(plane) if step else 0):
        plane[position] += step * (first[position] - second[position])


@inner
def _snapped(pull: float, least: float, most: float) -> float:
    rounding = 1e-10 * (most - least)
    return least if pull < least + rounding else most if pull > most - rounding else pull


@kernel
def _vote(pairs: Ints, planes: Floats, inputs: Floats, shares: Floats) -> None:
    outputs, votes = np.empty(len(pairs)), np.empty(shares.shape[1])
    for row in range(len(inputs)):
        for machine in range(len(pairs)):
            plane = planes[machine]
            outputs[machine] = dot(0, inputs.shape[1], plane, inputs[row]) + plane[-1]
        couple(pairs, outputs, votes, shares[row])
