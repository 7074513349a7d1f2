"""SPSS, Stata and SAS store a label as a code. Another file of the same study may have either."""

import numpy as np

from workbench.engine.data.class_labels import with_class_names
from workbench.engine.data.matching import matched_values
from workbench.engine.data.reading.limits import within
from workbench.engine.data.table import Column, Kind, finite_number, number_text


def coded_like(column: Column, like: Column) -> Column:
    """A column of new rows with codes or with their labels, whichever meets the training column."""
    if column.notation.value_labels and not like.notation.value_labels:
        codes = {label: code for code, label in column.notation.value_labels}
        other = with_class_names(column, [codes.get(label, label) for label in column.labels])
    elif like.notation.value_labels and not column.notation.value_labels:
        column = column.as_nominal()
        lost = within(np.array([*map(finite_number, column.labels)]), like.notation.missing_codes)
        kept = [None if gone else text for text, gone in zip(column.labels, lost, strict=True)]
        column = with_class_names(column, kept)
        labels = {_plain(code): label for code, label in like.notation.value_labels}
        other = with_class_names(column, [labels.get(_plain(t), t) for t in column.labels])
    else:
        return column
    return min(column, other, key=lambda candidate: _misfits(candidate, like))


def _plain(code: str) -> str:
    """The same for 1 and 1.0."""
    return code if np.isnan(number := finite_number(code)) else number_text(number)


def _misfits(column: Column, like: Column) -> int:
    if like.kind is Kind.NUMERIC:
        return int(np.isnan([*map(finite_number, column.labels)]).sum())
    return len(matched_values(column, like.as_nominal())[1])
