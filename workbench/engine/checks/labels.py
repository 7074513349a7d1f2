"""Labels that are spelled in several ways, and rows that have no class."""

from collections import defaultdict
from collections.abc import Iterator

from workbench.engine.checks.advice import Advice
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import DropMissing
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.wording import counted, listed, trimmed

_MOST_LABEL_FINDINGS = 20


def classless_rows(table: Table, target: Column) -> Iterator[Advice]:
    if target.missing:
        yield Advice(
            "no-class",
            f"{counted(target.missing, 'row')} with no class",
            f"Runs skip rows where '{target.name}' is empty.",
            (target.name,),
            fixes={"Drop them": DropMissing((target.name,))},
        )


def label_variants(table: Table, target: Column) -> Iterator[Advice]:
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
