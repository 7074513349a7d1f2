"""The table that level 1 learns from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.data.samples import Samples
from workbench.engine.learners.learner import Learner


def level1_table(samples: Samples, members: Sequence[Learner], probabilities: Floats) -> Samples:
    """As in Lanes et al.: each member's label and, for most, its confidence in that label."""
    columns, label_counts = [], []
    for member, shares in zip(members, probabilities, strict=True):
        labels = shares.argmax(axis=1)
        columns.append(labels.astype(np.float64))
        label_counts.append(samples.class_count)
        if member.passes_confidence:
            columns.append(shares[np.arange(len(labels)), labels])
            label_counts.append(0)
    return replace(samples, values=np.column_stack(columns), label_counts=np.array(label_counts))
