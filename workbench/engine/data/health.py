"""What would spoil a run, in plain words, each with the steps that put it right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.duplicates import duplicate_rows
from workbench.engine.data.identifiers import (
    is_identifier,
    is_repeating_id,
    is_whole,
    leaking_columns,
)
from workbench.engine.data.recipe.columns import (
    BinColumn,
    MakeNominal,
    RemoveColumns,
    SetRole,
    TakeDatePart,
)
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.learned import BalanceClasses
from workbench.engine.data.recipe.rows import DropDuplicates, DropMissing, FilterByLabel
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import (
    class_problem,
    guessed,
    is_continuous,
    leak_explanation,
    role_if_independent,
)
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed, trimmed
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress

RARE_BELOW = 5
UNBALANCED_FROM = 5
_GIVEAWAY_ROWS = 20_000
_MOST_LABEL_FINDINGS = 20


@dataclass(frozen=True)
class Finding:
    title: str
    text: str
    fixes: dict[str, Step]
    """By the words on each one's button, the best first."""
    serious: bool = False
    """It would make the scores wrong, not merely worse."""


def check_health(table: Table, progress: Progress) -> list[Finding]:
    """The table must have its roles. Serious findings come first."""
    target = table.with_role(Role.CLASS)[0]
    checks = [_label_variants, _identifiers, _text_columns, _useless_columns, _duplicates]
    if not class_problem(target):
        checks = [_groups, _giveaways, _classless_rows, *checks, _one_group_classes, _class_sizes]
    findings: list[Finding] = []
    for position, check in enumerate(checks):
        progress.report(position / len(checks), "Checking the table")
        findings.extend(check(table, target))
    return sorted(findings, key=lambda finding: not finding.serious)


def class_fixes(table: Table) -> dict[str, Step]:
    """Ways on from a class that cannot be used. Those ending in … have settings to ask for."""
    target = table.with_role(Role.CLASS)[0]
    fixes: dict[str, Step] = {}
    if is_continuous(target) and not is_identifier(target):
        fixes["Bin into classes…"] = BinColumn(target.name, ())
        if is_whole(target.values) and _repeats(target):
            fixes["Each number is a class"] = MakeNominal((target.name,))
    elif target.kind is Kind.DATE:
        fixes["Take year or month…"] = TakeDatePart((target.name,))
    nominal = (c for c in reversed(table.predictors) if c.labels and not class_problem(c))
    if other := next(nominal, None):
        fixes[f"Predict {listed([other.name])}"] = SetRole((other.name,), "class")
    return fixes


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def _groups(table: Table, target: Column) -> Iterator[Finding]:
    for group in guessed(table, Role.GROUP):
        yield Finding(
            "Rows come in groups",
            f"{leak_explanation(group)} So it is guessed to be the group.",
            {
                "Keep them together": SetRole((group.name,), "group"),
                "They are independent": SetRole((group.name,), role_if_independent(group).value),
            },
            serious=True,
        )
    if table.with_role(Role.GROUP):
        return
    others = [column for column in table.columns if column is not target]
    leaking = leaking_columns(others, target)
    repeating = (c for c in table.with_role(Role.IDENTIFIER) if is_repeating_id(c) and _repeats(c))
    if column := next(iter(leaking or repeating), None):
        yield Finding(
            "Rows come in groups",
            leak_explanation(column)
            if leaking
            else f"Several rows share each '{column.name}'. To learn how well new ones are "
            "predicted, keep each one's rows in one fold.",
            {"Keep them together": SetRole((column.name,), "group")},
            serious=bool(leaking),
        )


def _repeats(column: Column) -> bool:
    known = column.values[~column.is_missing]
    return 0 < len(np.unique(known)) <= len(known) / 2


def _giveaways(table: Table, target: Column) -> Iterator[Finding]:
    # Shuffled, so that the order of the file cannot line the classes up among tied values.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~target.is_missing))[:_GIVEAWAY_ROWS]
    classes = target.values[rows]
    sizes = np.unique(classes, return_counts=True)[1]
    by_chance = len(rows) - sizes @ sizes / len(rows)
    if by_chance < 12:
        return

    def gives_away(column: Column) -> bool:
        """In the column's order, the class hardly changes more often than it must."""
        values = column.values[rows]
        changes = np.count_nonzero(np.diff(classes[np.argsort(values, kind="stable")]))
        needed = max(len(sizes), min(len(column.labels), by_chance / 4)) - 1
        if changes > needed + 0.02 * by_chance:
            return False
        if not column.labels:
            return True
        cells = np.unique(np.nan_to_num(values, nan=-1) + 1j * classes, return_counts=True)[1]
        return bool(len(cells) - len(np.unique(values)) <= 0.02 * by_chance)

    if names := _names([column for column in table.predictors if gives_away(column)]):
        yield Finding(
            "A column gives the class away" if len(names) == 1 else "Columns give the class away",
            f"The class can be read almost perfectly from {listed(names)} alone. What was filled "
            "in after the class was known makes every score too good.",
            {"Remove": RemoveColumns(names)},
            serious=True,
        )


def _classless_rows(table: Table, target: Column) -> Iterator[Finding]:
    if target.missing:
        yield Finding(
            f"{counted(target.missing, 'row')} with no class",
            f"Runs skip rows where '{target.name}' is empty.",
            {"Drop them": DropMissing((target.name,))},
        )


def _label_variants(table: Table, target: Column) -> Iterator[Finding]:
    found = 0
    for column in (target, *table.with_role(Role.GROUP), *table.predictors):
        spellings = defaultdict(list)
        for code, label in enumerate(column.labels):
            spellings[trimmed(label).casefold()].append(code)
        if len(spellings) == len(column.labels):
            continue
        counts, labels = label_counts(column), column.labels
        clashes = [sorted(c, key=lambda k: -counts[k]) for c in spellings.values() if len(c) > 1]
        renames = [(labels[k], trimmed(labels[codes[0]])) for codes in clashes for k in codes]
        yield Finding(
            "Labels differ only in case or spaces",
            f"In '{column.name}', {listed([labels[k] for k in clashes[0]])} count as different"
            + (f", as do the spellings of {len(clashes) - 1:,} more." if clashes[1:] else ".")
            + " If they mean the same, merge them.",
            {"Merge them": RenameLabels(column.name, tuple(r for r in renames if r[0] != r[1]))},
        )
        found += 1
        if found == _MOST_LABEL_FINDINGS:
            return


def _identifiers(table: Table, target: Column) -> Iterator[Finding]:
    if columns := guessed(table, Role.IDENTIFIER):
        names = _names(columns)
        fixes: dict[str, Step] = {"Keep left out": SetRole(names, "identifier")}
        if usable := _names([column for column in columns if column.kind is not Kind.TEXT]):
            fixes["Use as predictor"] = SetRole(usable, "predictor")
        yield Finding(
            f"{counted(len(names), 'identifier')} left out",
            f"Nothing is learned from {listed(names)}: row numbers and codes only name the rows.",
            fixes,
        )


def _text_columns(table: Table, target: Column) -> Iterator[Finding]:
    if columns := [c for c in table.with_role(Role.PREDICTOR) if c.kind is Kind.TEXT]:
        names = _names(columns)
        fixes: dict[str, Step] = {"Remove": RemoveColumns(names)}
        if repeating := _names([column for column in columns if _repeats(column)]):
            fixes = {"Use as labels": MakeNominal(repeating), **fixes}
        yield Finding(
            f"{counted(len(names), 'text column')} not used",
            f"The learners cannot read free text, so they skip {listed(names)}.",
            fixes,
        )


def _useless_columns(table: Table, target: Column) -> Iterator[Finding]:
    found = defaultdict(list)
    for column in table.predictors:
        low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
        if np.isnan(low):
            found["empty"].append(column.name)
        elif low == high:
            found["constant"].append(column.name)
    for kind, names in found.items():
        yield Finding(
            counted(len(names), f"{kind} column"),
            f"There is {'no' if kind == 'empty' else 'only one'} value in {listed(names)}, "
            "so there is nothing to learn there.",
            {"Remove": RemoveColumns(tuple(names))},
        )


def _duplicates(table: Table, target: Column) -> Iterator[Finding]:
    ignored = _names(table.with_role(Role.IDENTIFIER))
    compared = [column for column in table.columns if column.role is not Role.IDENTIFIER]
    if count := int(np.count_nonzero(duplicate_rows(compared))):
        apart = f", apart from {listed(ignored)}" if ignored else ""
        yield Finding(
            counted(count, "duplicate row"),
            f"Each repeats an earlier row{apart}. A case that was entered twice can be both "
            "trained and tested on. If they are separate cases, keep them.",
            {"Drop them": DropDuplicates(ignored)},
        )


def _in_one_group(table: Table, target: Column) -> Ints:
    """The classes whose rows, though not too few, all have the same group."""
    groups, known = table.with_role(Role.GROUP), ~target.is_missing
    if not groups:
        return np.arange(0)
    codes, cells = target.values[known].astype(np.int64), groups[0].values[known]
    one_of_each = np.zeros(len(target.labels))
    one_of_each[codes] = cells
    elsewhere = np.bincount(codes, cells != one_of_each[codes], len(target.labels))
    return np.flatnonzero((elsewhere == 0) & (label_counts(target) >= RARE_BELOW))


def _one_group_classes(table: Table, target: Column) -> Iterator[Finding]:
    target = target.as_nominal()
    if lone := tuple(target.labels[code] for code in _in_one_group(table, target)):
        others = np.count_nonzero(label_counts(target)) - len(lone)
        yield Finding(
            f"{counted(len(lone), 'class')} from a single group",
            f"All rows of {'each of ' if len(lone) > 1 else ''}{listed(lone)} have one "
            f"'{table.with_role(Role.GROUP)[0].name}'. When that is tested, none is left to learn "
            "from, so the class is never found. It needs rows from more groups.",
            {"Drop their rows": FilterByLabel(target.name, labels=lone)} if others > 1 else {},
        )


def _class_sizes(table: Table, target: Column) -> Iterator[Finding]:
    target = target.as_nominal()
    counts = label_counts(target)
    common = np.flatnonzero(counts >= RARE_BELOW)
    rare = tuple(target.labels[k] for k in np.flatnonzero((counts > 0) & (counts < RARE_BELOW)))
    if rare and len(common):
        fixes: dict[str, Step] = {}
        if len(common) > 1:
            fixes["Drop their rows"] = FilterByLabel(target.name, labels=rare)
        if len(rare) > 1:
            fixes["Merge as 'other'"] = RenameLabels(target.name, tuple((r, "other") for r in rare))
        if fixes:
            yield Finding(
                counted(len(rare), "rare class"),
                f"Under {RARE_BELOW} rows are too few to learn and test {listed(rare)}.",
                fixes,
            )
    judged = common if len(common) > 1 else np.flatnonzero(counts)
    judged = np.setdiff1d(judged, _in_one_group(table, target))  # balancing cannot help those
    if len(judged) < 2:
        return
    weights = label_counts(target, table.weights)
    most, least = judged[weights[judged].argmax()], judged[weights[judged].argmin()]
    if weights[most] >= UNBALANCED_FROM * weights[least] > 0:
        yield Finding(
            "Unbalanced classes",
            f"'{target.labels[most]}' outweighs '{target.labels[least]}' by "
            f"{weights[most] / weights[least]:,.0f} to 1, so always guessing it already scores "
            f"{weights[most] / weights.sum():.0%}. Balancing finds more rows of the rare classes, "
            "at the price of more false positives.",
            {"Balance the classes": BalanceClasses()},
        )
