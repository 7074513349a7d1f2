"""Which labels of a class column name one class, and which name none."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.data.wording import trimmed

# Fewer marks than among numbers: '-', 'none', 'unknown', 'NR' and 'Na' are often real classes.
_NO_CLASS = re.compile(
    r"NA|na|(?i:[?.]?|#?n/a|n\.a\.?|<na>|-?nan|null|\\n|missing|not (?:available|recorded))"
)
_CONTINENTS = frozenset({"AF", "AS", "EU", "OC", "SA"})
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)
_INNER_CAPITAL = re.compile("[a-z][A-Z]")
_LETTERS_OF_AN_ALPHABET = 5


def class_names(column: Column) -> list[str | None]:
    """Return the class that each label stands for, under its commonest spelling, or None."""
    labels, marks = column.labels, _marks(column.labels)
    counts = np.bincount(column.values[~column.is_missing].astype(np.int64), minlength=len(labels))
    sizes = Counter[str]()
    for label, count in zip(labels, counts.tolist(), strict=True):
        if label not in marks:
            sizes[trimmed(label).removesuffix(".")] += count
    key = _bare if _case_matters(sizes) else folded
    spellings: dict[str, list[str]] = {}
    for code in np.argsort(-counts, kind="stable"):
        if labels[code] not in marks:
            spellings.setdefault(key(labels[code]), []).append(labels[code])
    names = {
        label: trimmed(alike[0]) if len(alike) > 1 else label
        for alike in spellings.values()
        for label in alike
    }
    return [names.get(label) for label in labels]


def with_class_names(column: Column, names: Sequence[str | None]) -> Column:
    """Give each label the name at its position. None makes its rows missing."""
    codes = {
        name: code for code, name in enumerate(n for n in dict.fromkeys(names) if n is not None)
    }
    values = column.by_label([np.nan if name is None else codes[name] for name in names])
    return replace(column, values=values, labels=tuple(codes))


def spelled_like(column: Column, target: Column) -> Column:
    """Return another table's class column, with the spellings of the training table's classes."""
    if not column.labels:
        return column
    exact = set(target.labels)
    key = folded if len(set(map(folded, exact))) == len(exact) else _bare
    known = {key(label): label for label in target.labels}
    names: list[str | None] = []
    for label in column.labels:
        if label in exact:
            names.append(label)
        elif key(label) not in known and _NO_CLASS.fullmatch(label.strip()):
            names.append(None)
        else:
            names.append(known.setdefault(key(label), label))
    return with_class_names(column, names)


def _marks(labels: Sequence[str]) -> set[str]:
    marks = {label for label in labels if _NO_CLASS.fullmatch(label.strip())}
    if _CONTINENTS.intersection(labels):
        marks.discard("NA")
    # Beside a single other class, as in 'null' and 'wild type', it must be meant as a class.
    return marks if len(labels) - len(marks) > 1 else set()


def _bare(label: str) -> str:
    return "".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")


def folded(label: str) -> str:
    """The same for spellings that differ only in case, spaces, letter width or a last period."""
    return _bare(label).casefold()


def _case_matters(sizes: Counter[str]) -> bool:
    """Whether these labels are a notation in which case has a meaning, and not slips of typing."""
    spellings = defaultdict(list)
    for label in sizes:
        spellings[label.casefold()].append(label)
    clashes = [alike for alike in spellings.values() if len(alike) > 1]
    if all(_GENOTYPE.fullmatch(alike[0]) for alike in clashes):
        return bool(clashes)
    if all(len(label) == 1 for label in sizes):  # An alphabet, but not M, m, F and f.
        return len(spellings) == 1 or len(clashes) >= _LETTERS_OF_AN_ALPHABET
    # Nobody types 'hId' for 'hid' by mistake, let alone half of the time.
    return any(
        any(_INNER_CAPITAL.search(label) for label in alike)
        and 2 * min(sizes[label] for label in alike) >= max(sizes[label] for label in alike)
        for alike in clashes
    )
