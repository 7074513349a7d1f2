"""What the tables of both kinds of study share, and the tables about their data sets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format, counted
from workbench.engine.study.result import FAILED, StudyResult, StudyRow
from workbench.engine.study.verdict import uncompared_sentence
from workbench.report.document import Cell, Name, Table, number
from workbench.report.views.registry import PRUNE_STUDY, STACK_STUDY, view
from workbench.report.views.runs import KIND_TITLES

_ABOUT_TARGET: dict[Task, tuple[tuple[str, str], Callable[[StudyRow], Cell]]] = {
    Task.CLASSIFICATION: (("Classes", "Class column"), lambda row: number(row.classes)),
    Task.REGRESSION: (
        ("Standard deviation of the target", "Target"),
        lambda row: number(row.spread, amount_format(row.spread)),
    ),
}


def subject(result: StudyResult) -> str:
    """What the study did, such as "stacking on 12 data sets"."""
    return f"{KIND_TITLES[result.study.kind].lower()} on {counted(len(result.rows), 'data set')}"


def set_name(row: StudyRow) -> Name:
    found = (finding.text for finding in row.findings)
    lines = (f"Target: {row.target}", row.message, row.unsaved, *found, *row.notes)
    return Name(row.name, row.name, "\n".join(filter(None, lines)))


def with_means(
    table: Table, sets: Sequence[StudyRow], means: Iterable[Cell], name: str = ""
) -> Table:
    """A table of these sets with a last row of means, if it has any rows. Pages show them all."""
    if not (count := len(table.rows)):
        return table
    name = name or f"Mean of {sum(row.comparable for row in sets):,}"
    rows = [*table.rows, (Name(name), *means)]
    caption = f"{table.caption} {uncompared_sentence(sets)}".strip()
    return replace(
        table, rows=rows, caption=caption, strong=count, most_shown=count + 1, has_means=True
    )


@view(STACK_STUDY, PRUNE_STUDY)
def verdicts(result: StudyResult) -> Table:
    rows = [
        (row.name, text)
        for row in result.rows
        for text in (row.headline, *(finding.text for finding in row.findings))
        if text and row.figures
    ]
    header = ("Data set", "Its verdict, or a serious finding and what was done")
    return Table("Verdicts and findings", header, rows, most_shown=len(rows))


def data_tables(result: StudyResult) -> list[Table]:
    """The sets, those that gave no result, and the notes on them. An empty table is left out."""
    rows = [row for row in result.rows if row.figures]
    titles, of_target = _ABOUT_TARGET[result.task]
    sizes = [(r.name, number(r.rows), number(r.columns), of_target(r), r.target) for r in rows]
    header = ("Data set", "Rows", "Predictors", *titles)
    missing = [
        (row.name, row.message if row.state == FAILED else "The study was stopped before its turn.")
        for row in result.rows
        if not row.figures
    ]
    notes = [(row.name, note) for row in rows for note in row.notes]
    tables = (
        Table("The data sets", header, sizes, most_shown=len(sizes), name="sets"),
        Table("Sets with no result", ("Data set", "Why"), missing, name="left-out"),
        Table("Notes on the sets", ("Data set", "Note"), notes, most_shown=20, name="notes"),
    )
    return [table for table in tables if table.rows]
