"""Which new rows belong together, or with rows that the model learned from."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.checks.group_search import GroupSearch
from workbench.engine.checks.naming import PARTS_KEPT, filled_down, tokens_of
from workbench.engine.data.duplicates import Hashes
from workbench.engine.data.problem import as_partition
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.storage.bounds import indices, shaped
from workbench.engine.storage.registry import stored

_PARTS = (*PARTS_KEPT, slice(None))


@stored("group-names")
class GroupNames(NamedTuple):
    """The names of the training groups, as hashes, since they may be those of subjects."""

    column: str
    ends: tuple[int | None, int | None]
    """Of the slice of a name's numbers and words that its group shares."""
    hashes: Hashes

    def find(self, column: Column) -> tuple[Ints, Bools]:
        """Each row's group by its name, and whether the model learned from that group."""
        hashes, stems = _stems(column, slice(*self.ends))
        return as_partition(stems), np.isin(stems, np.flatnonzero(np.isin(hashes, self.hashes)))

    def check(self) -> None:
        shaped(self.hashes, "u8", None)
        indices(np.array([end or 0 for end in self.ends]).reshape(2), 10, -10)


def group_names(table: Table, rows: Ints, groups: Ints) -> GroupNames | None:
    """Find the column, and the part of its names, that best tells these rows' groups."""
    found = [name for one in table.findings if one.kind == "groups" for name in one.columns]
    best = None
    for column in (*table.with_role(Role.GROUP), *map(table.column, found)):
        for part in _PARTS if column.kind is not Kind.DATE else ():
            hashes, stems = _stems(column, part)
            named = ~np.isnan(stems := stems[rows])
            used = np.unique(stems[named]).astype(np.int64)
            within_groups = len(np.unique(stems[named] + 1j * groups[named])) == len(used)
            if within_groups and len(used) < (len(best.hashes) if best else named.sum()):
                best = GroupNames(column.name, (part.start, part.stop), hashes[used])
    return best


def groups_among(values: Floats, like: Sequence[Column], truth: Column, named: Ints) -> Ints:
    """Widen the groups that names give by the copies and near copies among new rows."""
    columns = [replace(c, values=cells) for c, cells in zip(like, values.T, strict=True)]
    truth = replace(truth, role=Role.CLASS)
    table = Table("", (*(c for c in columns if not c.is_missing.all()), truth))
    return GroupSearch(table, truth).groups(named, by_columns=False)[0]


def _stems(column: Column, part: slice) -> tuple[Hashes, Floats]:
    """The hash of each different stem, and each row's position among those."""
    column = column.as_nominal()
    if (filled := filled_down(column)) is not None:
        column = replace(column, values=filled)

    def digest(label: str) -> bytes:
        tokens = [token.lstrip("0") for token in tokens_of(label)]
        return hashlib.blake2b(" ".join(tokens[part] or tokens).encode(), digest_size=8).digest()

    hashes = np.frombuffer(b"".join(map(digest, column.labels)), "<u8")
    hashes, places = np.unique(hashes, return_inverse=True)
    return hashes, column.by_label(places)
