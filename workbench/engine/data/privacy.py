"""Keeps the names of subjects out of reports, which are made to be passed on."""

import re
from collections.abc import Iterable

import numpy as np

from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import shortened

WITHHELD = "(withheld)"
_MOST_NAMED = 20
_LEAST_MEAN_ROWS = 20
_SUBJECT = re.compile(
    r"subj|patient|participant|person|individual|animal|donor|speaker|mouse|volunteer|child|"
    r"student|user|sample|specimen|^\W*(id|name)\W*$",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"(?<!\w)'(.*?)'(?!\w)")


def is_private(column: Column) -> bool:
    """Whether its cells may name subjects. A few large groups, such as sites, do not."""
    if column.role is Role.CLASS:
        return False
    if column.role is Role.IDENTIFIER or column.kind is Kind.TEXT:
        return True
    if column.role is not Role.GROUP:
        return len(column.labels) > _MOST_NAMED
    groups = len(np.unique(column.values))
    few_and_large = groups <= min(_MOST_NAMED, len(column.values) / _LEAST_MEAN_ROWS)
    return not few_and_large or bool(_SUBJECT.search(column.name))


def without_ids(texts: Iterable[str], table: Table) -> list[str]:
    """Return the texts, less the cells that they quote from a private column that they name."""
    private, cleaned = [column for column in table.columns if is_private(column)], []
    for text in texts:
        quoted = set(_QUOTED.findall(text))
        for column in (column for column in private if shortened(column.name) in quoted):
            for cell in quoted & set(map(shortened, column.labels)) - {column.name}:
                text = text.replace(f"'{cell}'", WITHHELD)
        cleaned.append(text)
    return cleaned
