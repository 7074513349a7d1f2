"""The table that level 1 learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import Column, Kind
from workbench.engine.learners.calibration import Calibration
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Outputs


class MemberOutput(NamedTuple):
    """One member's outputs for some rows."""

    learner: Learner
    raw: Outputs
    calibration: Calibration


def encode(outputs: Sequence[MemberOutput], encoding: str) -> tuple[Floats, Ints]:
    """Return the level-1 table's values, and each column's label count."""
    parts = [part for output in outputs for part in _columns(output, encoding)]
    columns = [values if values.ndim == 2 else values[:, None] for values, _ in parts]
    label_counts = np.repeat([labels for _, labels in parts], [some.shape[1] for some in columns])
    values = np.empty((len(columns[0]), len(label_counts)))
    return np.concatenate(columns, axis=1, out=values), label_counts


def level1_columns(
    learners: Sequence[Learner], classes: tuple[str, ...], encoding: str
) -> list[Column]:
    """Name the columns that `encode` gives, for a level-1 model to be read by."""
    numbers = []
    if encoding in ("probabilities", "extended"):
        numbers = [f"probability of {label}" for label in classes] or ["prediction"]
    if encoding == "extended":
        numbers += [*(f"{name} × the largest" for name in numbers), "entropy"]
    if encoding == "votes":
        numbers = [f"vote for {label}" for label in classes]
    columns, empty = [], np.empty(0)
    for learner in learners:
        if not numbers:
            columns.append(Column(f"{learner.label}: class", Kind.NOMINAL, empty, classes))
        own = ["confidence"] if encoding == "paper" and learner.passes_confidence else numbers
        columns += [Column(f"{learner.label}: {name}", Kind.NUMERIC, empty) for name in own]
    return columns


def _columns(output: MemberOutput, encoding: str) -> list[tuple[Outputs | Ints, int]]:
    learner, raw, calibration = output
    if encoding in ("probabilities", "extended"):
        shares = calibration.of(raw)
        if encoding == "probabilities":  # Ting and Witten (1999)
            return [(shares, 0)]
        entropy = -(shares * np.log2(np.maximum(shares, np.float32(1e-30)))).sum(axis=1)
        # Džeroski and Ženko (2004)
        return [(shares, 0), (shares * shares.max(axis=1, keepdims=True), 0), (entropy, 0)]
    labels, classes = raw.argmax(axis=1), raw.shape[1]
    if encoding == "votes":
        return [((labels[:, None] == np.arange(classes)).astype(np.float32), 0)]
    if encoding == "paper" and learner.passes_confidence:  # Lanes et al. (2017)
        return [(labels, classes), (raw[np.arange(len(raw)), labels], 0)]
    return [(labels, classes)]
