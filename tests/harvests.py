"""A small table with a continuous target, and what its results must never say."""

import re

import numpy as np

from tests.small_tables import table

OF_CLASSES = re.compile(
    r"\b(class(es)?|accuracy|probabilit\w+|vot(e|es|ing)|AUC|Brier|kappa|threshold)\b", re.I
)


def harvests(rows=80, unit=1.0):
    random = np.random.default_rng(0)
    rain, sun, soil = random.normal(size=rows), random.normal(size=rows), np.arange(rows) % 2
    crop = np.exp(2 + 0.6 * rain + 0.3 * soil + random.normal(0, 0.2, rows))
    return table(
        {
            "id": [f"plant {row}" for row in range(rows)],
            "rain": rain.round(2).tolist(),
            "sun": sun.round(2).tolist(),
            "<b>soil": [("clay", "sand")[one] for one in soil],
            "crop": (unit * crop.round(3)).tolist(),
        }
    )
