"""The columns that a join can go by. It acts before the edits, but its key may need some."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.engine.data.recipe.cells import CorrectCell
from workbench.engine.data.recipe.columns import RenameColumn, TakeDatePart
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Table
from workbench.engine.runtime.errors import UserError

_MAKING_KEYS = CorrectCell | TakePart | ComputeColumn | TakeDatePart | RenameColumn


def with_keys(table: Table, edits: Sequence[Edit]) -> Table:
    """Return the table with its cells corrected, and with the columns that these edits make of it.

    Other edits are passed over, or merging two sites would give one of them the other's cells.
    """
    making = [edit for edit in edits if isinstance(edit, _MAKING_KEYS)]
    if not making:
        return table
    keys, edited = {column.name: column for column in table.columns}, table
    for edit in making:
        with suppress(UserError):  # It may need a column that is yet to be joined.
            edited = edit.apply(edited)
            keys |= {column.name: column for column in edited.columns}
    return replace(table, columns=tuple(keys.values()))
