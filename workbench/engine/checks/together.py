"""Which rows belong together."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice, giving_role, names_of
from workbench.engine.data.duplicates import duplicate_rows
from workbench.engine.data.identifiers import leaking_columns
from workbench.engine.data.recipe.rows import DropDuplicates, GroupRows
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import counted, listed


def rows_together(table: Table, target: Column) -> Iterator[Advice]:
    if table.independent or table.with_role(Role.GROUP):
        return
    others = [c for c in table.columns if c is not target and not isinstance(c, ChosenColumn)]
    for column in leaking_columns(others, target)[:1]:
        yield Advice(
            "groups",
            "Rows come in groups",
            f"Rows with the same '{column.name}' tend to share a class, so they are kept together.",
            (column.name,),
            serious=True,
            fixes={"They are independent": GroupRows(together=False)},
            mend=giving_role([column.name], Role.GROUP),
        )


def duplicates(table: Table, target: Column) -> Iterator[Advice]:
    ignored = names_of(table.with_role(Role.IDENTIFIER))
    compared = [column for column in table.columns if column.role is not Role.IDENTIFIER]
    if count := int(np.count_nonzero(duplicate_rows(compared))):
        apart = f", apart from {listed(ignored)}" if ignored else ""
        yield Advice(
            "duplicates",
            counted(count, "duplicate row"),
            f"Each repeats an earlier row{apart}. A case that was entered twice can be both "
            "trained and tested on. If they are separate cases, keep them.",
            (),
            fixes={"Drop them": DropDuplicates(ignored)},
        )
