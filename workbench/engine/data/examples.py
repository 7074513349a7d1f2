"""Tables to try the program on, with no file and no network."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.paths import RESOURCES


@dataclass(frozen=True)
class Example:
    name: str
    question: str
    size: str
    source: str
    columns: Callable[[], list[Column]]

    def load(self) -> Table:
        return Table(self.name, tuple(self.columns()), notes=(f"Source: {self.source}.",))


def _bundled(name: str, labels: tuple[str, ...] = ()) -> list[Column]:
    """Read a file of plain numbers, whose last column has these labels, if any, in this order."""
    lines = (RESOURCES / "examples" / f"{name}.csv").read_text("utf-8").splitlines()
    *measured, (target, *cells) = zip(*csv.reader(lines), strict=True)
    columns = [Column(head, Kind.NUMERIC, np.array(rest, float)) for head, *rest in measured]
    values = np.array([labels.index(cell) for cell in cells] if labels else cells, float)
    return [*columns, Column(target, Kind.NOMINAL if labels else Kind.NUMERIC, values, labels)]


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
        partial(_bundled, "breast-cancer", ("malignant", "benign")),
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
        partial(_bundled, "wine", ("class_0", "class_1", "class_2")),
    ),
    Example(
        "Iris",
        "Which species is a flower?",
        "150 rows, 3 classes",
        "Fisher (1936), as bundled with scikit-learn",
        partial(_bundled, "iris", ("setosa", "versicolor", "virginica")),
    ),
    Example(
        "Digits",
        "Which digit was written by hand?",
        "1,797 rows, 10 classes",
        f"Alpaydin and Kaynak, {_UCI}",
        partial(_bundled, "digits", tuple("0123456789")),
    ),
    Example(
        "Diabetes",
        "How far will the disease progress?",
        "442 rows, regression",
        "Efron, Hastie, Johnstone and Tibshirani (2004), as bundled with scikit-learn",
        partial(_bundled, "diabetes"),
    ),
)
