"""Seeded tables of odd shapes, with real signal, every kind of column and some gaps.

`odd_table(name)` is ready to run, and `odd_file(name)` is the same table as a file.
`share` scales the longer side: `odd_table("long", 0.1)` has 100,000 rows.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tests.benchmarks.report import FOLDER
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.progress import Progress


class Shape(NamedTuple):
    rows: int
    predictors: int
    classes: int
    labels: tuple[int, ...] = (2, 5, 12)
    """How many labels the nominal columns have, in turn."""


SHAPES = {
    "tiny": Shape(12, 4, 2),
    "wide": Shape(200, 20_000, 3),
    "many-class": Shape(20_000, 20, 200),
    "many-label": Shape(20_000, 20, 3, (5000, 900, 2000, 300, 4)),
    "long": Shape(1_000_000, 20, 3),
}

_FACTORS = 6
_MOST_TELLING = 200
_GAPS = 0.03


def odd_table(name, share=1.0):
    shape = SHAPES[name]
    side = "predictors" if shape.predictors > shape.rows else "rows"
    return made_table(name, shape._replace(**{side: round(getattr(shape, side) * share)}))


def odd_file(name, share=1.0, suffix=".csv"):
    """Written on first use, and kept."""
    path = FOLDER / "tables" / f"{name}-{share:g}{suffix}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(odd_table(name, share), path, Progress())
    return path


def made_table(name, shape, seed=1):
    """Each class is two clouds among a few hidden factors, which most columns show through noise.

    Of every four columns one is nominal, and every third column has gaps. The second is a date.
    """
    random = np.random.default_rng(seed)
    classes = random.permutation(shape.rows) % shape.classes
    centres = random.normal(size=(shape.classes, 2, _FACTORS)) * np.log(shape.classes + 1) ** 0.7
    factors = centres[classes, random.integers(2, size=shape.rows)]
    factors += random.normal(size=factors.shape) * 0.8
    columns = []
    for place in range(shape.predictors):
        cells = random.normal(size=shape.rows)
        if place < _MOST_TELLING and place % 5 != 4:
            cells = 0.5 * cells + factors @ random.normal(size=_FACTORS) / _FACTORS**0.5
        column = _column(place, cells, shape.labels, random)
        if place % 3 == 2:
            column.values[random.random(shape.rows) < _GAPS] = np.nan
        columns.append(column)
    labels = tuple(f"class {label}" for label in range(shape.classes))
    return Table(name, (*columns, Column("class", Kind.NOMINAL, 1.0 * classes, labels, Role.CLASS)))


def _column(place, cells, label_counts, random):
    number = Column(f"x{place + 1}", Kind.NUMERIC, cells.round(3))
    if place == 1:
        return replace(number, kind=Kind.DATE, values=86_400 * np.rint(18_000 + 400 * cells))
    if place % 4 == 3:
        count = label_counts[place // 4 % len(label_counts)]
        bands = cells.argsort().argsort() * count // len(cells)
        labels = tuple(f"v{label}" for label in range(count))
        codes = 1.0 * random.permutation(count)[bands]  # so that their order tells nothing
        return replace(number, kind=Kind.NOMINAL, values=codes, labels=labels)
    if place % 8 == 5:
        return replace(number, values=np.rint(10 * np.exp(cells / 2)))  # skewed counts
    return number
