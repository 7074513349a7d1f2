"""Tables to try the program on, with no file and no network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.table import Column, Kind, Table


@dataclass(frozen=True)
class Example:
    name: str
    question: str
    size: str
    source: str
    columns: Callable[[], list[Column]]

    def load(self) -> Table:
        return Table(self.name, tuple(self.columns()), notes=(f"Source: {self.source}.",))


def _bundled(name: str, target: str) -> list[Column]:
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")()
    columns = [
        Column(str(feature), Kind.NUMERIC, np.ascontiguousarray(values))
        for feature, values in zip(data.feature_names, data.data.T, strict=True)
    ]
    labels = tuple(str(label) for label in data.target_names)
    return [*columns, Column(target, Kind.NOMINAL, data.target.astype(float), labels)]


def _balance_scale() -> list[Column]:
    """Every weight and distance from 1 to 5. The side with the greater product goes down."""
    grid = np.indices((5, 5, 5, 5), float).reshape(4, -1) + 1
    names = ("left weight", "left distance", "right weight", "right distance")
    columns = [Column(name, Kind.NUMERIC, values) for name, values in zip(names, grid, strict=True)]
    tips = np.sign(grid[2] * grid[3] - grid[0] * grid[1]) + 1
    return [*columns, Column("outcome", Kind.NOMINAL, tips, ("left", "balanced", "right"))]


_UCI = "from the UCI Machine Learning Repository, as bundled with scikit-learn"

EXAMPLES = (
    Example(
        "Breast cancer",
        "Is a tumour benign or malignant?",
        "569 rows, 2 classes",
        f"Wolberg, Street and Mangasarian, {_UCI}",
        partial(_bundled, "breast_cancer", "diagnosis"),
    ),
    Example(
        "Balance scale",
        "Which way does a scale tip?",
        "625 rows, 3 classes",
        "generated from the rule of Siegler's experiment (1976)",
        _balance_scale,
    ),
    Example(
        "Wine",
        "Which cultivar is a wine made from?",
        "178 rows, 3 classes",
        f"Forina and others, {_UCI}",
        partial(_bundled, "wine", "cultivar"),
    ),
    Example(
        "Iris",
        "Which species is a flower?",
        "150 rows, 3 classes",
        "Fisher (1936), as bundled with scikit-learn",
        partial(_bundled, "iris", "species"),
    ),
    Example(
        "Digits",
        "Which digit was written by hand?",
        "1,797 rows, 10 classes",
        f"Alpaydin and Kaynak, {_UCI}",
        partial(_bundled, "digits", "digit"),
    ),
)
