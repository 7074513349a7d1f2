"""Every table of a study, in reading order, by a short name that suits a file.

Those with `most_shown` 0 are for spreadsheets only.
"""

from collections.abc import Iterator
from dataclasses import replace

from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.result import FAILED, StudyResult
from workbench.report import study_comparison, study_gains
from workbench.report.document import Table, number

ABOUT_FILES = ("sets", "left-out", "notes")
"""These describe the data, and the others the results."""


def study_tables(result: StudyResult) -> dict[str, Table]:
    """A table with no rows is left out."""
    options = result.study.options
    if isinstance(options, StackOptions):
        tables = [*_of_files(result), *_of_stacking(result, options)]
    else:
        tables = [*_of_files(result), *_of_pruning(result)]
    return {name: table for name, table in tables if table and table.rows}


def _of_files(result: StudyResult) -> Iterator[tuple[str, Table]]:
    rows = [row for row in result.rows if row.figures]
    sizes = [(r.name, number(r.rows), number(r.columns), number(r.classes), r.target) for r in rows]
    header = ("Data set", "Rows", "Predictors", "Classes", "Class column")
    yield "sets", Table("The data sets", header, sizes, most_shown=len(sizes))
    missing = [
        (row.name, row.message if row.state == FAILED else "The study was stopped before its turn.")
        for row in result.rows
        if not row.figures
    ]
    yield "left-out", Table("Sets with no result", ("Data set", "Why"), missing)
    notes = [(row.name, note) for row in rows for note in row.notes]
    yield "notes", Table("Notes on the sets", ("Data set", "Note"), notes, most_shown=20)


def _of_stacking(result: StudyResult, options: StackOptions) -> Iterator[tuple[str, Table | None]]:
    table = gains.gain_table(result)
    if not table.lines:
        return
    yield "gain", study_gains.sets_table(result, table)
    scaled = study_gains.sets_table(result, table, standardised=True)
    yield "gain-standardised", replace(scaled, most_shown=0)
    yield "protocols", study_gains.protocols_table(result)
    yield "correlations", study_gains.correlations_table(table, gains.correlations(table))
    fits = gains.regressions(table, options.least_gain)
    regressions = study_gains.regressions_table(table, fits)
    caption = f"{regressions.caption} {study_gains.too_few(fits)}".strip()
    yield "regressions", replace(regressions, caption=caption)
    yield "equations", study_gains.equations_table(fits)


def _of_pruning(result: StudyResult) -> Iterator[tuple[str, Table | None]]:
    table = comparison.method_table(result)
    if not table.rows:
        return
    yield "errors", study_comparison.errors_table(table)
    yield "sizes", study_comparison.sizes_table(table)
    yield "consulted", replace(study_comparison.consulted_table(table), most_shown=0)
    yield "wins", study_comparison.duels_table(table)
    if ranking := comparison.ranking(table):
        yield "ranks", study_comparison.ranks_table(ranking)
    stages = comparison.ablation(result)
    yield "ablation", study_comparison.ablation_table(stages)
    for selector, own in stages.items():
        by_set = study_comparison.stages_table(selector, own)
        yield f"ablation-{selector}", replace(by_set, most_shown=0)
    if noise := comparison.noise_table(result):
        yield "noise", study_comparison.noise_table(noise)
        yield "noise-by-set", study_comparison.noise_by_set_table(noise)
