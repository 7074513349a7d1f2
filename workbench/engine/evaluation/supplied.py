"""A separate test table's rows, added after those of the training table."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.engine.checks.advice import names_of
from workbench.engine.checks.group_search import GroupSearch
from workbench.engine.data.class_labels import spelled_like
from workbench.engine.data.duplicates import repeats_beyond_chance, row_hashes
from workbench.engine.data.matching import (
    find_columns,
    look_for_columns,
    matched_values,
    with_all_labels,
)
from workbench.engine.data.new_rows import NewRows, matches_in
from workbench.engine.data.problem import Problem, as_partition, samples_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.step import shaped_like
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError


def prepared(test: Table, source: Table, recipe: Recipe, training: Table) -> Table:
    """A test file as typed, read as `source` was and edited as it was to give `training`."""
    source = recipe.reshaped(source)
    test = shaped_like(test, source.columns, recipe.for_new_rows.edits)
    recipe = recipe.after_reshaping
    matches = matches_in(test, source.columns)
    needed = recipe.source_names(names_of((*training.predictors, *training.with_role(Role.CLASS))))
    used = {like: column for like, column in matches.items() if like.name in needed}
    new = NewRows(test, used, source.read_options)
    read = {column: new.read(like) for like, column in used.items()}
    for like, column in matches.items():
        if like not in used:
            read[column] = _unused_column(NewRows(test, {like: column}, source.read_options), like)
    columns = tuple(read.get(column, column) for column in test.columns)
    try:
        return recipe.for_new_rows.edit(
            replace(test, columns=columns, conversions=(*test.conversions, *new.notes))
        )
    except UserError as error:
        raise UserError(f"The recipe cannot be used on the test file. {error}") from error


def _unused_column(new: NewRows, like: Column) -> Column:
    """It stays as typed if it does not fit: new subjects may be named in quite another way."""
    with suppress(UserError):
        column = new.read(like)
        if not new.notes:
            return column
    return replace(new.matches[like].as_nominal(), name=like.name)


def with_test_rows(problem: Problem, training: Table, test: Table) -> Problem:
    """Append a test table's rows, except copies of training rows and rows of training groups."""
    *columns, test_target = find_columns(test, (*problem.predictors, problem.target))
    problem = _with_new_texts(problem, columns)
    test_target = spelled_like(test_target, problem.target)
    target = with_all_labels(problem.target, test_target)
    observed = matched_values(test_target, target)[0]
    weights = test.row_weights
    usable, notes = ~np.isnan(observed) & (weights > 0), list(problem.notes)
    notes += [f"In the test file, {note}" for note in test.conversions]
    if without := int(np.count_nonzero(~usable)):
        lack = f"{counted(without, 'row')} with no {target.task.truth_noun}"
        notes.append(f"Left out of the test file: {lack}.")

    matches = list(map(matched_values, columns, problem.predictors))
    values = np.column_stack([values for values, _ in matches])
    own_rows = row_hashes((*problem.samples.values.T, problem.samples.observed))
    copies = usable & repeats_beyond_chance(own_rows, row_hashes((*values.T, observed)))
    if copies.any():
        usable &= ~copies
        notes.append(
            f"Left out of the test file: {counted(int(copies.sum()), 'row')} that the training "
            "table has too."
        )

    own, groups = len(problem.table_rows), problem.groups
    both = _groups_of_both(problem, training, test, values, replace(target, values=observed))
    if (related := usable & np.isin(both[own:], both[:own])).any():
        usable &= ~related
        named = training.with_role(Role.GROUP)
        relation = f"whose '{named[0].name}' is in" if named else "with replicates or copies in"
        notes.append(
            f"Left out of the test file: {counted(int(related.sum()), 'row')} {relation} the "
            "training table too."
        )
    new = as_partition(both[own:][usable])
    if groups is not None or len(np.unique(new)) < len(new):
        groups = np.arange(own) if groups is None else groups
        groups = np.concatenate((groups, groups.max() + 1 + new))
    if not usable.any():
        raise UserError(
            f"No row of '{test.name}' can be tested. {notes[-1]} Choose a file of new rows."
        )

    if unseen := [label for _, labels in matches for label in labels]:
        notes.append(f"Labels that only the test file has count as missing: {listed(unseen)}.")
    # Only training takes logarithms, so a test value of 0 or less is scored like any other.
    samples = samples_of(
        np.vstack((problem.samples.values, values[usable])),
        problem.samples.label_counts,
        replace(target, values=np.concatenate((problem.samples.observed, observed[usable]))),
        np.concatenate((problem.samples.weights, weights[usable])),
        groups,
    )
    rows = np.concatenate((problem.table_rows, np.flatnonzero(usable)))
    return Problem(samples, problem.predictors, target, rows, groups, tuple(notes))


def _with_new_texts(problem: Problem, columns: list[Column]) -> Problem:
    """A new text is no unseen label, since a step reads its words."""
    predictors = tuple(
        with_all_labels(like, column) if like.kind is Kind.TEXT else like
        for like, column in zip(problem.predictors, columns, strict=True)
    )
    labels = np.array([len(column.labels) for column in predictors], np.int64)
    samples = problem.samples.with_values(problem.samples.values, labels)
    return replace(problem, samples=samples, predictors=predictors)


def _groups_of_both(
    problem: Problem, training: Table, test: Table, values: Floats, test_target: Column
) -> Ints:
    """The groups of the training rows and then the test rows, found as if they were one table."""

    def joined(column: Column, own: Floats, theirs: Floats) -> Column:
        return replace(column, values=np.concatenate((own, theirs)))

    target = joined(test_target, problem.samples.observed.astype(np.float64), test_target.values)
    columns = [target, *map(joined, problem.predictors, problem.samples.values.T, values.T)]
    naming = [c for c in training.columns if c.role in (Role.GROUP, Role.IDENTIFIER)]
    chosen = [c for c in naming if c.role is Role.GROUP and isinstance(c, ChosenColumn)]
    find_columns(test, chosen)  # A guessed column may be absent, but not one that was asked for.
    groups: Ints = np.arange(len(target.values))
    for column, theirs in zip(naming, look_for_columns(test, names_of(naming)), strict=True):
        if theirs:
            if column.labels or theirs.labels:
                column = with_all_labels(column.as_nominal(), theirs)
            cells = column.values[problem.table_rows], matched_values(theirs, column)[0]
            columns.append(joined(column, *cells))
            if column.role is Role.GROUP:
                groups = as_partition(columns[-1].values)
    if training.independent:
        return groups
    search = GroupSearch(Table("", tuple(columns)), target)
    return search.groups(groups, by_columns=not chosen, by_time=False)[0]
