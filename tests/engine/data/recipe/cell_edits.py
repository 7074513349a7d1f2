"""One of each edit that makes a column or mends cells, and a table that they fit."""

from tests.small_tables import table
from workbench.engine.data.recipe.cells import MarkMissing, correction_at
from workbench.engine.data.recipe.labels import OrderLabels
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart

CORES = table(
    core=[f"{'NS'[row % 2]}_{row}" for row in range(40)],
    zinc=[999, 8000, *range(30, 410, 10)],
    copper=[10, 20] * 20,
    state=["clean"] * 20 + ["foul"] * 20,
)
CELL_EDITS = (
    MarkMissing("zinc", "999"),
    correction_at(CORES, "zinc", 1).changed(value="20"),
    ComputeColumn("zinc / copper", "ratio"),
    TakePart("core", name="bank"),
    OrderLabels("state", ("foul", "clean")),
)
