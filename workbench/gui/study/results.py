"""A study's tables, which fill in as its sets finish."""

from dataclasses import replace

from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import FAILED, RUNNING, StudyResult, StudyRow
from workbench.gui.runs.tables import TablesPage
from workbench.report.document import Name, Row, Table, name_of
from workbench.report.views.registry import listed_tables

NOTHING_YET = "No set has finished yet."


class ResultsPage(TablesPage[StudyResult]):
    title = "Results"

    def hint(self, table: Table) -> str:
        return "Double-click a set to open its run." if table.has_means else ""

    def analyse(self, result: StudyResult, progress: Progress) -> list[Table]:
        return [with_unfinished_sets(table, result) for table in listed_tables(result, progress)]


def with_unfinished_sets(table: Table, result: StudyResult) -> Table:
    """In a table by set, each set that has no figures gets a row that says why not."""
    if table.rows and not table.has_means:
        return table
    known = {name_of(row).key for row in table.rows}
    others = [row for row in result.rows if row.name not in known]
    others.sort(key=lambda row: (row.state != FAILED, row.state != RUNNING))
    rows = [*table.rows[:-1], *map(_state_row, others), *table.rows[-1:]]
    return replace(table, rows=rows, strong=len(rows) - 1 if table.has_means else None)


def _state_row(row: StudyRow) -> Row:
    if row.state == FAILED:
        return Name(row.name, row.name, tone="failed"), row.message
    if row.state == RUNNING:
        return Name(row.name, row.name, tone="busy"), "Running…"
    return Name(row.name, row.name, tone="muted"), "Not run yet"
