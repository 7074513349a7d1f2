"""The default level-1 learner: an average of the members, with weights that are never negative."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.data.size import Size
from workbench.engine.learners.account import Account
from workbench.engine.learners.calibration import Calibration, fit_calibration
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Outputs, Singles
from workbench.engine.runtime.blocks import in_blocks, row_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.combiners import Mixture
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_SMOOTHING = 0.01  # spread over the classes, as a tree's probability of 0 is never that sure
_HALF_SHRINKAGE_ROWS = 100


def evenness_parameter(default: float) -> float:
    evenness: float = parameter(
        default,
        "Shrinkage towards equal weights",
        "Larger values keep the weights more stable on small tables.",
        low=0.001,
        high=1000,
        search=(0.01, 100.0),
    )
    return evenness


@stored("blend")
class BlendModel(NamedTuple):
    calibrations: tuple[Calibration, ...]
    mixture: Mixture
    last: Calibration

    def outputs(self, values: Floats) -> Floats:
        mixed = self.mixture.outputs(_calibrated(self.calibrations, values))
        return self.last.of(mixed.astype(np.float32)).astype(np.float64)

    def check_model(self, labels: Ints, classes: int) -> None:
        self.mixture.check_model(labels, classes)
        need(len(self.calibrations) == len(self.mixture.weights))
        for calibration in (*self.calibrations, self.last):
            shaped(calibration.log_factors, "f8", classes)


def soften(shares: Outputs) -> Singles:
    """Return one member's probabilities, with none of them 0."""
    return np.asarray(shares * (1 - _SMOOTHING) + _SMOOTHING / shares.shape[1], np.float32)


def _softened(values: Floats, classes: int) -> Iterator[Singles]:
    """Each member's probabilities."""
    return map(soften, np.split(values, values.shape[1] // classes, axis=1))


def _calibrated(calibrations: tuple[Calibration, ...], values: Floats) -> Floats:
    members = _softened(values, len(calibrations[0].log_factors))
    return np.hstack(list(map(Calibration.of, calibrations, members)), dtype=np.float64)


@stored("learner/blend")
@dataclass(frozen=True)
class Blend(Learner):
    """Breiman's (1996) stacked regression, with one weight per member for all classes.

    The members are calibrated first, so that underconfident and overconfident ones weigh alike. The
    blend is calibrated too, since an average is less confident than its parts.
    """

    name = "blend"
    title = "Weighted blend"
    short_title = "Blend"
    summary = "Averages the members' probabilities, with more weight for those that help."
    noun = "weighted blend"
    citation = "Breiman 1996a"
    encoding = "probabilities"

    evenness: float = evenness_parameter(1.5)

    @property
    def account(self) -> Account:
        return Account(
            "with non-negative least-squares weights, shrunk towards equal weights by a ridge "
            f"penalty of {self.evenness:g}, and with its inputs and its output calibrated"
        )

    def memory(self, size: Size) -> float:
        return size.rows * (24.0 * size.classes + 32)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> BlendModel:
        def calibration(shares: Singles, by_class: bool) -> Calibration:
            progress.check()
            return fit_calibration(shares, samples.classes, samples.weights, by_class, progress)

        def mixed(values: Floats) -> Singles:
            return mixture.outputs(_calibrated(calibrations, values)).astype(np.float32)

        calibrations = tuple(
            calibration(shares, False) for shares in _softened(samples.values, samples.class_count)
        )
        mixture = self._weigh(samples, calibrations, progress)
        last = calibration(
            in_blocks(mixed, samples.values, samples.values.shape[1], progress), True
        )
        # What a low power takes out of the classes' shares must be put back in full. Beyond that,
        # a class's factor is trusted only as far as it has rows to show it.
        sizes = np.bincount(samples.classes, minlength=samples.class_count)
        restored = max(1 - last.power, 0) * np.log(class_shares(samples) + 0.5 / sizes.sum())
        factors = last.log_factors - restored
        factors -= np.average(factors, weights=sizes)
        factors *= sizes / (sizes + _HALF_SHRINKAGE_ROWS)
        return BlendModel(calibrations, mixture, Calibration(last.power, restored + factors))

    def _weigh(
        self, samples: Samples, calibrations: tuple[Calibration, ...], progress: Progress
    ) -> Mixture:
        from scipy.optimize import nnls

        weights, shares = samples.with_mean_weight_one().weights, class_shares(samples)
        right = np.append(np.full(len(calibrations), self.evenness / len(calibrations)), 0)
        products = self.evenness * np.eye(len(right))
        for block in row_blocks(*samples.values.shape):
            progress.check()
            values = _calibrated(calibrations, samples.values[block])
            members = values.reshape(len(values), -1, len(shares)).transpose(1, 0, 2)
            # The classes' shares are one more member, which takes over where others know nothing.
            parts = np.concatenate((members, np.broadcast_to(shares, (1, *members.shape[1:]))))
            right += parts[:, np.arange(len(values)), samples.classes[block]] @ weights[block]
            scaled = (parts * np.sqrt(weights[block, None])).reshape(len(parts), -1)
            products += scaled @ scaled.T
        root = np.linalg.cholesky(products)
        found = nnls(root.T, np.linalg.solve(root, right))[0]
        found /= found.sum()
        return Mixture(found[:-1], found[-1] * shares)
