"""Labels that are spelled in several ways, and rows that have no class."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

from workbench.engine.checks.advice import Advice
from workbench.engine.data.class_labels import class_names, with_class_names
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import DropMissing
from workbench.engine.data.recipe.step import change_columns
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import counted, listed, trimmed

_MOST_LABEL_FINDINGS = 20


def class_spellings(table: Table, target: Column) -> Iterator[Advice]:
    if not target.labels:
        return
    names, used = class_names(target), label_counts(target) > 0
    pairs = list(compress(zip(target.labels, names, strict=True), used))
    spellings = defaultdict(list)
    for label, name in pairs:
        spellings[name].append(label)

    def mend(table: Table) -> Table:
        tidy = with_class_names(target, names)
        return change_columns(table, (target.name,), lambda _: tidy)

    if marks := spellings.pop(None, []):
        renames = tuple((mark, f"{mark} (class)".strip()) for mark in marks)
        yield Advice(
            "class-marks",
            "A mark for missing is no class",
            f"In '{target.name}', rows that say {listed(marks)} count as having no class.",
            (target.name,),
            fixes={"It is a class": RenameLabels(target.name, renames)},
            mend=mend,
        )
    if merged := {name: alike for name, alike in spellings.items() if name and len(alike) > 1}:
        name, alike = next(iter(merged.items()))
        text = f"In '{target.name}', {listed(alike)} count as the one class {listed([name])}."
        if len(merged) > 1:
            text += f" The spellings of {counted(len(merged) - 1, 'other class')} are merged too."
        # Numbered, they differ in more than spelling, in test files and new files too.
        renames = tuple(
            (label, f"{trimmed(label)} ({number})")
            for alike in merged.values()
            for number, label in enumerate(alike, 1)
        )
        yield Advice(
            "class-spellings",
            "Spellings of a class are merged",
            text,
            (target.name,),
            serious=True,
            fixes={"Keep them apart": RenameLabels(target.name, renames)},
            mend=mend,
        )


def classless_rows(table: Table, target: Column) -> Iterator[Advice]:
    if target.missing:
        yield Advice(
            "no-class",
            f"{counted(target.missing, 'row')} with no {target.task.truth_noun}",
            f"Runs skip rows where '{target.name}' is empty.",
            (target.name,),
            fixes={"Drop them": DropMissing((target.name,))},
        )


def label_variants(table: Table, target: Column) -> Iterator[Advice]:
    found = 0
    for column in (*table.with_role(Role.GROUP), *table.predictors):
        spellings = defaultdict(list)
        for code, label in enumerate(column.labels):
            spellings[trimmed(label).casefold()].append(code)
        if len(spellings) == len(column.labels):
            continue
        counts, labels = label_counts(column), column.labels
        clashes = [sorted(c, key=lambda k: -counts[k]) for c in spellings.values() if len(c) > 1]
        renames = [(labels[k], trimmed(labels[codes[0]])) for codes in clashes for k in codes]
        yield Advice(
            "spellings",
            "Labels differ only in case or spaces",
            f"In '{column.name}', {listed([labels[k] for k in clashes[0]])} count as different"
            + (f", as do the spellings of {len(clashes) - 1:,} more." if clashes[1:] else ".")
            + " If they mean the same, merge them.",
            (column.name,),
            fixes={
                "Merge them": RenameLabels(column.name, tuple(r for r in renames if r[0] != r[1]))
            },
        )
        found += 1
        if found == _MOST_LABEL_FINDINGS:
            return
