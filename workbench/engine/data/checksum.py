"""A checksum that tells one table from another."""

import hashlib
import json

import numpy as np

from workbench.engine.data.table import Table


def checksum(table: Table) -> str:
    """SHA-256 of the names, kinds, labels, cells and weights, however the file spelled them."""
    digest = hashlib.sha256()
    for column in table.columns:
        digest.update(json.dumps([column.name, column.kind.value, column.labels]).encode())
        cells = np.where(column.is_missing, np.nan, column.values + 0.0)
        digest.update(cells.astype("<f8").tobytes())
    if table.weights is not None:
        digest.update(table.weights.astype("<f8").tobytes())
    return digest.hexdigest()
