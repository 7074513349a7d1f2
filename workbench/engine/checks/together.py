"""Keeps the rows that belong together on one side of every split."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.checks.advice import Advice, giving_role, names_of
from workbench.engine.checks.group_search import GroupSearch, given_groups
from workbench.engine.checks.partitions import merged
from workbench.engine.checks.relatives import find_relatives
from workbench.engine.data.identifiers import names_rows
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.rows import DropDuplicates, GroupRows
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Column, Role, Table

_SERIOUS_SHARE = 0.1


def rows_together(table: Table, target: Column) -> Iterator[Advice]:
    start = given_groups(table)
    groups, evidence, naming = find_relatives(table, target, start)
    if not evidence:
        return
    columns = [one.column for one in evidence if one.column]
    serious = bool(columns or start.max() - groups.max() >= _SERIOUS_SHARE * table.rows)
    kind = "groups"
    outcome = f"They are kept on one side of every split, in {groups.max() + 1:,} groups."
    fixes: dict[str, Step] = {"Treat the rows as independent": GroupRows(together=False)}
    if table.independent:
        kind = "ungrouped"
        outcome = "They are treated as independent, as asked. If they are not, scores are too good."
        fixes = {"Keep them together": GroupRows(together=True)}
    if any(one.of_copies for one in evidence):
        unused = [c for c in table.columns if c.role not in (Role.PREDICTOR, Role.CLASS)]
        fixes["Drop the copies"] = DropDuplicates(names_of(unused))

    def mend(table: Table) -> Table:
        # If its rows are independent, a label such as a genotype can be learned from. An id cannot.
        ids = [c for c in naming if names_rows(c.name) or (c.labels and not table.independent)]
        table = giving_role(names_of(ids), Role.IDENTIFIER)(table)
        if table.independent:
            return table
        if not evidence[0].is_column:
            return replace(table, groups=groups)
        table = giving_role([columns[0].name], Role.GROUP)(table)
        return replace(table, groups=groups) if evidence[1:] else table

    text = " ".join([*dict.fromkeys(one.text for one in evidence), outcome])
    yield Advice(
        kind,
        "Some rows belong together",
        text,
        tuple(dict.fromkeys(names_of(columns))),
        serious,
        fixes,
        mend,
    )


def parted_relatives(table: Table, target: Column) -> Iterator[Advice]:
    """The user's groups may cut across others, as days do if each day measures every sample."""
    chosen = [c for c in table.with_role(Role.GROUP) if isinstance(c, ChosenColumn)]
    if not chosen or table.independent:
        return
    related, evidence = GroupSearch(table, target).groups(np.arange(table.rows), by_time=False)
    given = given_groups(table) if table.groups is None else table.groups
    both = merged(given, related)
    if evidence and both.max() + 1 <= (1 - _SERIOUS_SHARE) * (min(given.max(), related.max()) + 1):
        name = chosen[0].name
        text = (
            f"{evidence[0].text} But they are in different groups of '{name}', so a test by that "
            "column learns from the relatives of its test rows, and its scores are too good for "
            "new subjects."
        )
        fixes: dict[str, Step] = {
            "Keep related rows together instead": SetRole((name,), "left-out")
        }
        yield Advice("parted", "The groups part related rows", text, (name,), True, fixes)
