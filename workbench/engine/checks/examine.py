"""The one set of checks behind the window, the commands and studies."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.checks.classes import class_sizes, one_group_classes
from workbench.engine.checks.derived import labels_tied_to_class, numbers_tied_to_class
from workbench.engine.checks.giveaways import giveaways, relabelled_scores
from workbench.engine.checks.labels import class_spellings, classless_rows, label_variants
from workbench.engine.checks.missing import telling_missing_values, ticked_columns
from workbench.engine.checks.number_giveaways import number_giveaways
from workbench.engine.checks.offers import usual_steps
from workbench.engine.checks.order import sorting_columns
from workbench.engine.checks.panels import repeated_units
from workbench.engine.checks.places import coordinates
from workbench.engine.checks.target import (
    amounts_as_classes,
    skewed_target,
    substituted_target,
    target_in_series,
    words_among_numbers,
)
from workbench.engine.checks.together import parted_relatives, rows_together
from workbench.engine.checks.unused import identifiers, text_columns, useless_columns
from workbench.engine.data.problem import SCALE_ADVICE, scale_problem
from workbench.engine.data.roles import (
    class_problem,
    guess_roles,
    guessed,
    is_continuous,
    with_named_roles,
)
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED, Progress

Check = Callable[[Table, Column], Iterator[Advice]]
"""It gets the table, with the mends and findings of the checks before it, and the target."""

_OF_ANY_TABLE: tuple[Check, ...] = (identifiers, text_columns, useless_columns)
_CLASSES, _NUMBERS, _BOTH = {Task.CLASSIFICATION}, {Task.REGRESSION}, set(Task)
_CHECKS: dict[Check, set[Task]] = {
    target_in_series: _NUMBERS,
    words_among_numbers: _BOTH,
    substituted_target: _NUMBERS,
    class_spellings: _CLASSES,
    label_variants: _BOTH,
    classless_rows: _BOTH,
    numbers_tied_to_class: _BOTH,
    sorting_columns: _BOTH,
    number_giveaways: _NUMBERS,  # before the search for groups, which would take bins for ids
    rows_together: _BOTH,
    parted_relatives: _BOTH,
    labels_tied_to_class: _BOTH,
    giveaways: _CLASSES,
    relabelled_scores: _NUMBERS,
    repeated_units: _NUMBERS,
    ticked_columns: _BOTH,
    telling_missing_values: _BOTH,
    **dict.fromkeys(_OF_ANY_TABLE, _BOTH),
    one_group_classes: _CLASSES,
    amounts_as_classes: _CLASSES,
    class_sizes: _CLASSES,
    skewed_target: _NUMBERS,
    coordinates: _BOTH,
    usual_steps: _BOTH,
}
"""In their order, each with the tasks that it suits."""


class Examined(NamedTuple):
    table: Table
    """With its roles, groups and findings, as a run needs it."""
    advice: list[Advice]
    """The findings with the user's choices, the serious ones first."""


def examine(table: Table, progress: Progress = UNWATCHED) -> Examined:
    """Check the table, and mend what would otherwise make the scores wrong."""
    table, advice = replace(guess_roles(table), findings=()), list[Advice]()
    target = table.with_role(Role.CLASS)[0]
    suited = [check for check, tasks in _CHECKS.items() if target.task in tasks]
    checks = _OF_ANY_TABLE if class_problem(target) else suited
    for position, check in enumerate(checks):
        progress.report(position / len(checks), "Checking the table")
        for found in list(check(table, table.with_role(Role.CLASS)[0])):
            advice.append(found)
            table = found.mend(table) if found.mend else table
            table = replace(table, findings=(*table.findings, found.finding))
    advice.sort(key=lambda found: not found.serious)
    return Examined(replace(table, findings=tuple(found.finding for found in advice)), advice)


def assign_roles(table: Table, *, target: str | None = None, group: str | None = None) -> Table:
    """Return the table as a run needs it, with its findings. Refuses an unusable target."""
    table = examine(with_named_roles(table, target, group)).table
    chosen = table.with_role(Role.CLASS)[0]
    if problem := class_problem(chosen):
        advice = "Name the column to predict with --target."
        if scale_problem(chosen):
            advice = SCALE_ADVICE
        elif is_continuous(chosen):
            advice += " To predict this one as a number, add --task regression."
        raise UserError(f"{problem} {advice}")
    if left_out := guessed(table, Role.IDENTIFIER):
        note = f"Identifiers are left out of the predictors: {listed(names_of(left_out))}."
        return replace(table, notes=(*table.notes, note))
    return table
