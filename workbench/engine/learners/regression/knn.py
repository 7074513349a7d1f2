"""k nearest neighbours, for a continuous target."""

from dataclasses import dataclass

from workbench.engine.learners import knn
from workbench.engine.learners.account import Account
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.runtime.parameters import parameter


@dataclass(frozen=True)
class KnnRegression(Regressor, knn.Knn):
    name = "knn"
    summary = "Predicts the mean of the k training rows that are nearest to the new one."

    neighbours: int = parameter(
        7, "Neighbours", "The number of rows in the mean (k).", low=1, high=500, search=(1, 64)
    )
    by_distance: bool = parameter(
        True, "Weight by distance", "Each neighbour counts one over its distance."
    )

    @property
    def account(self) -> Account:
        weights = "weights by inverse distance" if self.by_distance else "equal weights"
        return super().account._replace(settings=f"with k = {self.neighbours} and {weights}")
