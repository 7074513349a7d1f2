"""Seeded tables of numbers with few rows, whose signal is in a few columns, many, or a spectrum."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from workbench.engine.data.table import Column, Kind, Role, Table


def rule(random, rows=150, columns=10_000):
    """One column and one product decide the class."""
    values = random.normal(size=(rows, columns))
    return values, (values[:, 0] + values[:, 1] * values[:, 2] > 0).astype(int)


def few(random, rows=120, columns=3000):
    """Five columns tell the classes apart."""
    values, classes = random.normal(size=(rows, columns)), np.arange(rows) % 2
    values[:, :5] += 1.1 * classes[:, None]
    return values, classes


def many(random, rows=120, columns=3000):
    """A fifth of the columns each tell a little about three classes, beside shared noise."""
    classes, telling = np.arange(rows) % 3, columns // 5
    values = random.normal(size=(rows, columns))
    values += 0.3 * random.normal(size=(rows, 5)) @ random.normal(size=(5, columns))
    values[:, :telling] += random.normal(0, 0.17, (3, telling))[classes]
    return values, classes


def skewed(random, rows=120, columns=3000):
    """Log-normal amounts, as of genes, of which 40 are raised in the rarer class."""
    values, classes = random.normal(size=(rows, columns)), (np.arange(rows) % 3 == 0).astype(int)
    values[:, :40] += 0.7 * classes[:, None]
    return np.exp(values + random.normal(3, 1, columns)), classes


def smooth(random, rows=120, columns=600):
    """Spectra in which each of three classes has a small peak, under large smooth backgrounds."""
    classes, places = np.arange(rows) % 3, np.linspace(0, 1, columns)
    backgrounds = gaussian_filter1d(random.normal(size=(12, columns)), columns / 25, axis=1)
    peaks = np.exp(-(((places - random.uniform(0.2, 0.8, (3, 1))) / 0.03) ** 2))
    amounts = np.eye(3)[classes] + random.normal(0, 0.35, (rows, 3))
    values = 5 * random.normal(size=(rows, 12)) @ backgrounds + 0.05 * amounts @ peaks
    return values + random.normal(0, 0.01, values.shape), classes


KINDS = {kind.__name__: kind for kind in (rule, few, many, skewed, smooth)}


def made_wide(kind, seed=0, **shape):
    """`made_wide("rule", rows=100_000, columns=12)` is a long table with the same rule."""
    return numeric_table(f"{kind}-{seed}", *KINDS[kind](np.random.default_rng(seed), **shape))


def numeric_table(name, values, classes):
    labels, codes = np.unique(classes, return_inverse=True)
    columns = [Column(f"x{at}", Kind.NUMERIC, cells) for at, cells in enumerate(values.T.copy())]
    target = Column("class", Kind.NOMINAL, codes.astype(float), tuple(map(str, labels)), Role.CLASS)
    return Table(name, (*columns, target), independent=True)
