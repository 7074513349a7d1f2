"""Seeded tables with no signal, on which a careless test finds some."""

from dataclasses import replace

import numpy as np

from tests.small_tables import table
from workbench.engine.data.table import Column, Kind


def trap(kind, seed, rows=210, noise=0.05, columns=8, blur=None):
    """`noise` is how much related rows differ, where unrelated ones differ by 1.

    With a `blur`, the target is continuous, and that is how much they differ in it.
    """
    random = np.random.default_rng(seed)
    size = {"twice": 2, "tanks": rows // 8, "batches": rows // 10, "visits": 8}.get(kind, 3)
    units = np.arange(rows) // size
    if kind in ("order", "date"):
        units = np.arange(rows)
    labels = random.permutation(np.arange(units[-1] + 1) % 2)
    classes = (np.sort(labels) if kind in ("order", "date") else labels)[units]
    values = random.normal(size=(units[-1] + 1, columns))[units]
    values += random.normal(size=values.shape) * (0 if kind == "twice" else noise)
    turns = np.arange(rows) - np.searchsorted(units, units)
    hours = Column("measured", Kind.DATE, 1.7e9 + 18_000.0 * np.arange(rows))
    own = {
        "names": {
            "sample": [
                f"P{unit:02}_{'abc'[turn % 3]}" for unit, turn in zip(units, turns, strict=True)
            ]
        },
        "numbered": {"replicate": turns + 1},
        "first-row": {
            "Patient": [
                None if turn else f"P{unit}" for unit, turn in zip(units, turns, strict=True)
            ]
        },
        "tanks": {"vessel": [f"T{unit}" for unit in units]},
        "visits": {"bird": units + 100},
        "batches": {"measured": hours},
        "date": {"measured": hours},
        "order": {"n": np.cumsum(random.integers(1, 9, rows))},
    }.get(kind, {})
    measured = {f"m{place}": cells.round(3) for place, cells in enumerate(values.T)}
    target = {"class": [("ill", "well")[label] for label in classes]}
    if blur is not None:
        amounts = random.normal(size=units[-1] + 1)[units]
        amounts += random.normal(size=rows) * (0 if kind == "twice" else blur)
        target = {"amount": (np.sort(amounts) if kind in ("order", "date") else amounts).round(2)}
    made = table({**measured, **own, **target})
    if kind in ("shuffled", "twice", "names", "tanks"):
        made = made.take(random.permutation(rows))
    return replace(made, name=kind)


KINDS = (
    *("replicates", "shuffled", "names", "numbered", "first-row", "twice"),
    *("tanks", "visits", "batches", "date", "order"),
)
