"""A support vector machine with a Gaussian (RBF) kernel, for each pair of classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, COMPRESSED, STANDARDISED, Account
from workbench.engine.learners.covariances import decorrelating_turn, principal_inputs
from workbench.engine.learners.gaussian_dual import REMEMBERED_CELLS, rbf_kernel, solve_dual
from workbench.engine.learners.learner import Learner, at_most, most_rows_parameter
from workbench.engine.learners.pairwise import class_pairs, couple
from workbench.engine.learners.standard_inputs import (
    StandardInputs,
    most_labels_parameter,
    standard_bytes,
    standard_inputs,
)
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import kernel
from workbench.engine.native.sums import dot
from workbench.engine.native.vectors import WIDTH, in_vectors
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, rising, shaped
from workbench.engine.storage.registry import stored


@stored("gaussian-machines", renamed={"pulls": "coefficients"})
class SvmModel(NamedTuple):
    inputs: StandardInputs
    axes: Floats
    """(inputs, axes), or empty to use the inputs as they are."""
    scale: float
    support: Singles
    """The support vectors in class order, as `in_vectors` lays them out."""
    bounds: Ints
    coefficients: Singles
    """(classes, support vectors): the dual coefficients against each other class."""
    pairs: Ints
    offsets: Floats
    present: Bools

    @property
    def holds_rows(self) -> bool:
        return True  # the support vectors

    def outputs(self, values: Floats) -> Floats:
        shares = np.tile(self.present * 1.0, (len(values), 1))
        rows = self.inputs.of(values)
        singles = ((rows @ self.axes if len(self.axes) else rows) * self.scale).astype(np.float32)
        _vote(
            self.support, self.bounds, self.coefficients, self.pairs, self.offsets, singles, shares
        )
        return shares

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.present, bool, classes)
        shaped(self.pairs, "i8", None, 2)
        indices(self.pairs, classes)
        width = self.inputs.checked_width(labels)
        shaped(self.axes, "f8", width if len(self.axes) else 0, None)
        shaped(self.offsets, "f8", len(self.pairs))
        shaped(self.coefficients, "f4", classes, None)
        shaped(self.bounds, "i8", classes + 1)
        rising(self.bounds, self.coefficients.shape[1])
        width = self.axes.shape[1] if len(self.axes) else width
        shaped(self.support, "f4", -(-self.coefficients.shape[1] // WIDTH), width, WIDTH)
        need(type(self.scale) is float)


@dataclass(frozen=True)
class Svm(Learner):
    name = "svm"
    title = "RBF-kernel SVM"
    short_title = "SVM"
    summary = "A support vector machine with a Gaussian kernel, which gives nonlinear boundaries."
    noun = "support vector machine with an RBF kernel"
    citation = "Cortes and Vapnik 1995"
    passes_confidence = False
    needs_calibration = True
    growth = 1.7

    cost: float = parameter(
        10.0,
        "Cost (C)",
        "Larger values fit the training rows more closely, and take longer.",
        low=0.001,
        high=10_000,
        search=(0.1, 1000.0),
    )
    bend: float = parameter(
        1.0,
        "Gamma, relative to the default",
        "Larger values narrow the kernel. At 1, gamma is one over the inputs' total variance.",
        low=0.001,
        high=1000,
        search=(0.03, 30.0),
    )
    decorrelate: bool = parameter(
        False,
        "Decorrelate the columns",
        "Whitens the columns with the within-class covariance. This helps with spectra.",
    )
    most_rows: int = most_rows_parameter(20_000, high=200_000)
    most_labels: int = most_labels_parameter()

    @property
    def plain_title(self) -> str:
        return "Decorrelated SVM" if self.decorrelate else self.title

    @property
    def account(self) -> Account:
        settings = (
            f"with cost C = {self.cost:g} and gamma = {self.bend:g} divided by the inputs' total "
            "variance"
        )
        whitened = f"{STANDARDISED}, and all were whitened with the within-class covariance"
        return Account(settings, whitened if self.decorrelate else COMPRESSED, AS_MEAN)

    def memory(self, size: Size) -> float:
        remembered = 4 * min(size.rows**2, REMEMBERED_CELLS)
        return standard_bytes(size, self.most_labels) + remembered + 8 * size.rows * size.classes

    def fit(self, samples: Samples, seed: int, progress: Progress) -> SvmModel:
        samples = at_most(self.most_rows, samples, seed)
        compress, axes = not self.decorrelate, np.empty((0, 0))
        inputs, rows = standard_inputs(samples, self.most_labels, progress, compress)
        solved = rows
        if self.decorrelate or rows.shape[1] > len(rows):
            # On their principal axes the rows keep their distances, in fewer numbers.
            turned = principal_inputs(samples, self.most_labels, progress, compress)[1]
            solved = turned.scores
        if self.decorrelate:
            turn = decorrelating_turn(samples, solved, progress)
            axes, rows = turned.on_inputs(turn), (solved := solved @ turn)
        order, bounds, pairs = class_pairs(samples)
        scale = float(np.sqrt(self.bend / (solved.var(axis=0).sum() or 1)))
        singles = np.ascontiguousarray(solved[order] * scale, np.float32)
        coefficients = np.zeros((samples.class_count, len(rows)), np.float32)
        offsets = np.zeros(len(pairs))
        costs = (self.cost * samples.with_mean_weight_one().weights[order]).astype(np.float32)
        _fit_pairs(singles, costs, bounds, pairs, coefficients, offsets, progress.stop_flag)
        progress.check()
        kept = np.flatnonzero(coefficients.any(axis=0))
        support, present = (
            in_vectors(np.multiply(rows, scale, dtype=np.float32), order[kept]),
            np.diff(bounds) > 0,
        )
        bounds, coefficients = np.searchsorted(kept, bounds), coefficients.take(kept, axis=1)
        return SvmModel(inputs, axes, scale, support, bounds, coefficients, pairs, offsets, present)


@kernel
def _fit_pairs(
    rows: Singles,
    costs: Singles,
    bounds: Ints,
    pairs: Ints,
    coefficients: Singles,
    offsets: Floats,
    stop: Bools,
) -> None:
    for machine in range(len(pairs)):
        if is_set(stop):
            return
        first, second = pairs[machine, 0], pairs[machine, 1]
        negatives = bounds[first + 1] - bounds[first]
        chosen = np.arange(negatives + bounds[second + 1] - bounds[second])
        for place in range(len(chosen)):
            chosen[place] += bounds[first] if place < negatives else bounds[second] - negatives
        found, offsets[machine] = solve_dual(rows, costs, chosen, negatives, stop)
        for place in range(len(chosen)):
            coefficients[second if place < negatives else first, chosen[place]] = found[place]


@kernel
def _vote(
    support: Singles,
    bounds: Ints,
    coefficients: Singles,
    pairs: Ints,
    offsets: Floats,
    rows: Singles,
    shares: Floats,
) -> None:
    near = np.empty(len(support) * WIDTH, np.float32)
    outputs, votes = np.empty(len(pairs)), np.empty(len(coefficients))
    for row in range(len(rows)):
        rbf_kernel(support, rows[row], near)
        for machine in range(len(pairs)):
            first, second = pairs[machine, 0], pairs[machine, 1]
            outputs[machine] = (
                offsets[machine]
                + dot(bounds[first], bounds[first + 1], coefficients[second], near)
                + dot(bounds[second], bounds[second + 1], coefficients[first], near)
            )
        couple(pairs, outputs, votes, shares[row])
