"""Seeded tables for the learners' and runs' tests."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Scale


def samples_of(values, classes, label_counts=None, weights=None, class_count=None):
    values, classes = np.array(values, float).reshape(len(classes), -1), np.array(classes)
    return Samples(
        values,
        np.array(label_counts or [0] * values.shape[1]),
        classes,
        class_count or int(classes.max()) + 1,
        np.ones(len(classes)) if weights is None else np.array(weights, float),
    )


def numbers_of(values, targets, label_counts=None, weights=None):
    rows = samples_of(values, np.zeros(len(targets), int), label_counts, weights)
    return rows.with_targets(np.array(targets, float))


def mixed_samples(rows=150, seed=0, gaps=0.05, noise=0.3):
    """Three classes that show in two numeric columns and a nominal one, beside two of noise."""
    random = np.random.default_rng(seed)
    classes = random.permutation(np.arange(rows) % 3)
    values = np.column_stack(
        [
            classes + random.normal(0, noise, rows),
            (classes == 1) + random.normal(0, noise, rows),
            random.normal(size=rows),
            np.where(random.random(rows) < 0.7, classes, random.integers(4, size=rows)),
            random.integers(2, size=rows),
        ]
    )
    values[random.random(values.shape) < gaps] = np.nan
    return samples_of(values, classes, [0, 0, 0, 4, 2])


def number_samples(rows=150, seed=0, gaps=0.05, noise=0.3):
    """A positive target: a slope, a bend and a label's shift, beside two columns of noise."""
    random = np.random.default_rng(seed)
    numbers, labels = random.normal(size=(rows, 3)), random.integers((4, 2), size=(rows, 2))
    values = np.column_stack((numbers, labels))
    targets = 20 + 2 * values[:, 0] + np.abs(2 * values[:, 1]) + (values[:, 3] == 1)
    targets += random.normal(0, noise, rows)
    values[random.random(values.shape) < gaps] = np.nan
    return samples_of(values, np.zeros(rows, int), [0, 0, 0, 4, 2]).with_targets(targets)


def table_of(samples, groups=None):
    def column(name, values, labels, role=Role.PREDICTOR):
        kind = Kind.NOMINAL if labels else Kind.NUMERIC
        return Column(name, kind, values.astype(float), tuple(map(str, range(labels))), role)

    columns = [column(f"x{i}", samples.values[:, i], n) for i, n in enumerate(samples.label_counts)]
    if groups is not None:
        columns.append(column("group", groups, 0, Role.GROUP))
    if samples.targets is None:
        columns.append(column("class", samples.classes, samples.class_count, Role.CLASS))
    else:
        scale = Scale.LOG if samples.log_scale else Scale.LINEAR
        columns.append(Column("y", Kind.NUMERIC, samples.targets, role=Role.CLASS, scale=scale))
    return Table("made up", tuple(columns), samples.weights)
