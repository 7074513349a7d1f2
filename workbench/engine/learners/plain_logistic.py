"""Logistic regression as a statistics package fits it: by maximum likelihood, with no penalty."""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS, Size
from workbench.engine.data.typical import typical_values
from workbench.engine.learners.account import AS_TYPICAL, Account
from workbench.engine.learners.covariances import principal
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.linear import softmax
from workbench.engine.learners.logistic import fit_softmax
from workbench.engine.learners.standard_inputs import standard_bytes
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

# Under separation the likelihood has no maximum, and these limits end the search.
_SOLVER = {"maxiter": 300, "ftol": 1e-11, "gtol": 1e-7}


@stored("plain-logistic")
class PlainLogisticModel(NamedTuple):
    """With no penalty, neither scaling nor the choice of reference labels changes a prediction."""

    inputs: Inputs
    slopes: Floats
    """(inputs, classes)"""
    offsets: Floats

    def outputs(self, values: Floats) -> Floats:
        return softmax(self.inputs.of(values) @ self.slopes + self.offsets)

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.slopes, "f8", self.inputs.checked_width(labels), classes)
        shaped(self.offsets, "f8", classes)


@dataclass(frozen=True)
class PlainLogistic(Learner):
    name = "plain-logistic"
    title = "Plain logistic regression"
    short_title = "PLR"
    summary = "Logistic regression with no penalty, as in statistics. It gives odds ratios."
    noun = "unpenalised logistic regression"
    growth = 1.0

    @property
    def account(self) -> Account:
        return Account("fitted by maximum likelihood", missing=AS_TYPICAL)

    def memory(self, size: Size) -> float:
        return standard_bytes(size, MOST_LABELS) + 32 * size.rows * size.classes

    def fit(self, samples: Samples, seed: int, progress: Progress) -> PlainLogisticModel:
        inputs = fit_inputs(samples, typical_values(samples))
        rows = inputs.of(samples.values)
        rows -= (means := rows.mean(axis=0))
        slopes, offsets = fit_softmax(samples, principal(rows, progress), 0.0, _SOLVER, progress)
        return PlainLogisticModel(inputs, slopes, offsets - means @ slopes)
