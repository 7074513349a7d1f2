"""What a run learned from."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from workbench.engine.data import table as data
from workbench.engine.data.privacy import is_private, without_ids
from workbench.engine.data.problem import Problem, pose_problem, texts_read_by
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.roles import role_word
from workbench.engine.data.summaries import figures_of
from workbench.engine.data.wording import amount_format, counted, listed
from workbench.report.document import Paragraph, Part, Table, number
from workbench.report.sources import how_rows_add_up


def data_parts(
    source: data.Table, table: data.Table, recipe: Recipe, by_place: bool = False
) -> Iterator[Part]:
    """`table` is `source` after the recipe's edits. A run `by_place` is not told to be one."""
    problem, texts = pose_problem(table, recipe.learned_steps), texts_read_by(recipe.learned_steps)
    kinds = Counter(column.kind.value for column in problem.predictors)
    of_kinds = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    missing = int(np.isnan(problem.samples.values).sum())
    story = " ".join(how_rows_add_up(source, recipe, table, len(problem.table_rows)))
    yield Paragraph(
        f"{story} The run used {len(problem.table_rows):,} rows "
        f"to predict '{problem.target.name}' from {counted(len(problem.predictors), 'column')} "
        f"({of_kinds if len(kinds) > 1 else min(kinds)}), "
        f"with {counted(missing, 'missing value') if missing else 'no missing value'} in them."
    )
    findings = (found for found in table.findings if not (by_place and found.kind == "coordinates"))
    notes = (*table.notes, *(found.text for found in findings if not found.serious))
    yield from (Paragraph(note, "note") for note in without_ids(notes, table))
    yield _classes(problem) if problem.target.labels else _target(problem)
    yield Table(
        "Columns",
        ("Name", "Type", "Role", "Values", "Missing"),
        [
            (c.name, c.kind.value, role_text(c, texts), _values(c), number(c.missing))
            for c in table.columns
        ],
        most_shown=20,
    )


def _classes(problem: Problem) -> Table:
    sizes = np.bincount(problem.samples.classes, minlength=problem.samples.class_count)
    return Table(
        "Classes",
        (problem.target.name, "Rows", "Share"),
        [
            (label, number(size), number(size / sizes.sum(), ".1%"))
            for label, size in zip(problem.target.labels, sizes.tolist(), strict=True)
        ],
    )


def _target(problem: Problem) -> Table:
    figures = figures_of(problem.target.take(problem.table_rows))
    spelling = amount_format(figures["Std. dev."])
    return Table(
        "Target",
        ("Name", *figures),
        [(problem.target.name, *(number(figure, spelling) for figure in figures.values()))],
        "It was modelled on a log scale. These figures, and all results, are in its own units."
        if problem.samples.log_scale
        else "",
    )


def recipe_parts(recipe: Recipe) -> Iterator[Part]:
    rows = [
        (step.describe(), "The whole table" if isinstance(step, Edit) else "Each training set")
        for step in recipe.steps
        if step.enabled
    ]
    renamed = [
        (step.column, old, new or "(missing)")
        for step in recipe.steps
        if step.enabled and isinstance(step, RenameLabels)
        for old, new in step.renames
    ]
    if rows:
        yield Table(
            "Recipe",
            ("Step", "Worked out on"),
            rows,
            "In this order, without steps that had no effect in the end.",
        )
    else:
        yield Paragraph("None: the table was used as it was read.")
    if renamed:
        yield Table("Renamed labels", ("Column", "Label", "Became"), renamed, most_shown=20)


def is_unused(column: data.Column, texts: Collection[str]) -> bool:
    """`texts` names the columns whose words a step reads."""
    is_text = column.kind is data.Kind.TEXT
    return is_text and column.role is data.Role.PREDICTOR and column.name not in texts


def role_text(column: data.Column, texts: Collection[str]) -> str:
    return "not used" if is_unused(column, texts) else role_word(column.role, column.task)


def _values(column: data.Column) -> str:
    if column.is_missing.all():
        return "none"
    if is_private(column):
        return counted(len(np.unique(column.values[~column.is_missing])), "different value")
    if column.labels:
        return listed(column.labels)
    ends = int(np.nanargmin(column.values)), int(np.nanargmax(column.values))
    dated = column.kind is data.Kind.DATE
    return " to ".join(column.text(row) if dated else f"{column.values[row]:.6g}" for row in ends)
