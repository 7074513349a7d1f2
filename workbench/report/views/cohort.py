"""The cohort table, which is the "Table 1" of a paper: the predictors, described by the target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data import table as data
from workbench.engine.data.cohort import Cohort, Described, describe_cohort
from workbench.engine.data.privacy import is_private
from workbench.engine.data.problem import Problem, groups_of
from workbench.engine.data.summaries import Colouring, brief, colour_by_target
from workbench.engine.data.table import DAY
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, shortened
from workbench.engine.evaluation.plan import final_rows
from workbench.engine.evaluation.result import RunResult
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Name, Row, Table

_MOST_SHOWN, _SHOWN_OF_MORE = 100, 20
"""Pages show a cohort whole if they can. Of hundreds of genes, a few are enough."""
_MOST_ACROSS = 3
_NO_VALUE = "–"
_INDENT = "\N{NO-BREAK SPACE}" * 4


def cohort_table(table: data.Table, colouring: Colouring, progress: Progress) -> Table:
    groups, target = groups_of(table, np.arange(table.rows)), table.with_role(data.Role.CLASS)[0]
    if colouring.bands:
        cohort = _described(table.predictors, target, groups, progress)
    else:
        cohort = describe_cohort(table.predictors, colouring, groups, progress)
    return _tabulate(cohort_title(target), cohort, target)


def cohort_title(target: data.Column) -> str:
    """A continuous target is more often measured on soils or spectra than on a cohort."""
    return "Summary" if target.task is Task.REGRESSION else "Cohort"


def run_cohorts(result: RunResult, progress: Progress) -> Iterator[Table]:
    """The rows and columns that the run used. A separate test file has a table of its own."""
    plan = result.plan
    own = len(final_rows(plan, result.settings))  # A test file's rows follow these.
    name = cohort_title(plan.problem.target)
    parts = {name: slice(own)}
    if result.settings.test == "file":
        parts[f"{name} of the test file"] = slice(own, None)
    for title, rows in parts.items():
        yield _tabulate(title, _cohort_of(plan.problem, rows, progress), plan.problem.target)


def _cohort_of(problem: Problem, rows: slice, progress: Progress) -> Cohort:
    samples = problem.samples
    columns = [
        replace(column, values=samples.values[rows, position])
        for position, column in enumerate(problem.predictors)
    ]
    target = replace(problem.target, values=samples.observed[rows].astype(np.float64))
    groups = None if problem.groups is None else problem.groups[rows]
    return _described(columns, target, groups, progress)


def _described(
    columns: Sequence[data.Column], target: data.Column, groups: Ints | None, progress: Progress
) -> Cohort:
    """A continuous target parts the rows into thirds, and is itself described first."""
    colouring = colour_by_target(target, _MOST_ACROSS)
    return describe_cohort(
        [target, *columns] if colouring.bands else columns, colouring, groups, progress
    )


def _tabulate(title: str, cohort: Cohort, target: data.Column) -> Table:
    """Cells are text, such as 12 (7.5%), because that is what a paper prints."""
    rows: list[Row] = [("Rows", *_counts(cohort.rows, np.full_like(cohort.rows, cohort.rows[0])))]
    caption = (
        "Numbers have their median (quartiles). Labels have their count (percent of the rows "
        "with a value)."
    )
    if cohort.groups is not None:
        rows.append(("Groups", *(f"{count:,}" for count in cohort.groups.tolist())))
        caption += " Every row counts, and a group can be in several columns."
    for described in cohort.columns:
        rows += _column_rows(described, cohort.rows)
    return Table(
        f"{title}, by '{shortened(target.name)}'" if cohort.classes else title,
        ("Column", "All rows", *cohort.classes),
        rows,
        caption,
        most_shown=_MOST_SHOWN if len(rows) <= _MOST_SHOWN else _SHOWN_OF_MORE,
        # The thirds of a target are there to be compared, so they are never parted.
        most_across=0 if target.task is Task.REGRESSION else _MOST_ACROSS,
    )


def _column_rows(described: Described, sizes: Ints) -> Iterator[Row]:
    name, known = described.column.name, described.known
    if is_private(described.column):  # Its labels may name subjects.
        labels = np.count_nonzero(list(described.counts.values()) or [0 * known], axis=0)
        yield name, *(counted(count, "label") for count in labels.tolist())
    elif described.quartiles is not None:
        yield name, *_medians(described.column, described.quartiles)
    elif described.counts and not described.column.labels:  # A 0/1 code needs only one row.
        yield f"{name} = 1", *_counts(described.counts["1"], known)
    else:
        yield name, *[""] * len(known)
        for label, counts in described.counts.items():
            yield Name(_INDENT + label, key=(name, label)), *_counts(counts, known)
    if known[0] < sizes[0]:
        yield Name(f"{_INDENT}(missing)", key=(name,), tone="muted"), *_counts(sizes - known, sizes)


def _counts(counts: Ints, wholes: Ints) -> Iterator[str]:
    for count, whole in zip(counts.tolist(), wholes.tolist(), strict=True):
        yield f"{count:,} ({count / whole:.1%})" if whole else _NO_VALUE


def _medians(column: data.Column, quartiles: Floats) -> Iterator[str]:
    """Digits beyond the third of the spread of all rows would only be noise."""
    spread = float(quartiles[0, 2]) - float(quartiles[0, 0])
    if column.kind is data.Kind.DATE and spread >= DAY:
        quartiles = np.floor(quartiles / DAY) * DAY
    elif 1e-100 < spread < 1e100:
        quartiles = quartiles.round(max(2 - int(np.floor(np.log10(spread))), 0))
    # A dash is shorter, but beside a minus sign or a date it cannot be read.
    to = " to " if column.kind is data.Kind.DATE or (quartiles < 0).any() else "–"
    for three in quartiles.tolist():
        if np.isnan(three[0]):
            yield _NO_VALUE
        else:
            low, median, high = (brief(column, value) for value in three)
            yield f"{median} ({low}{to}{high})"
