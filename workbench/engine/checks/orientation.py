"""Spots a table whose samples are in columns, as those of genes and spectra often are."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.data.identifiers import names_rows, words_of
from workbench.engine.data.reading.units import as_unit
from workbench.engine.data.recipe.turn import Turn
from workbench.engine.data.roles import class_problem
from workbench.engine.data.table import Column, Table, finite_number

_VARIABLE_WORDS = {
    *("gene", "genes", "probe", "probeset", "transcript", "protein", "peptide", "metabolite"),
    *("compound", "analyte", "otu", "asv", "taxon", "feature", "variable", "parameter"),
    *("wavelength", "wavenumber", "mz"),
}
_LEAST_SAMPLES = 6


def suggested_turn(table: Table) -> Turn:
    """Names come from the first column. Columns of words beside those of numbers are no samples."""
    names, *others = table.columns
    worded = [column for column in others if _has_only_words(column)]
    return Turn(names.name, names_of(worded) if 2 * len(worded) < len(others) else ())


def samples_in_columns(table: Table) -> Advice | None:
    """An offer to turn the table. It is no finding, since it says nothing about a run's scores."""
    turn, (names, *others) = suggested_turn(table), table.columns
    samples = [column for column in others if column.name not in turn.ignoring]
    # A last column of labels is the class of a table that is the right way round.
    if len(samples) < _LEAST_SAMPLES or (
        _has_only_words(others[-1]) and not class_problem(others[-1])
    ):
        return None
    if not _VARIABLE_WORDS.isdisjoint(words_of(names.name)):
        if len(names.as_nominal().labels) < table.rows / 2:
            return None
    elif len(names.labels) < 0.9 * table.rows or not (
        _has_row_of_labels(samples)
        or (table.rows > len(samples) and not names_rows(names.name) and _are_numbered(samples))
    ):
        return None
    text = (
        f"The samples seem to be in columns, with what was measured named in '{names.name}'. "
        "The learners need a row for each sample."
    )
    return Advice("turned", "Samples may be in columns", text, fixes={Turn.title: turn})


def _has_only_words(column: Column) -> bool:
    return bool(column.labels) and all(math.isnan(finite_number(t)) for t in column.labels[:200])


def _has_row_of_labels(samples: Sequence[Column]) -> bool:
    texts = [
        (*one.notation.subheadings, *dict(one.notation.word_cells).values()) for one in samples
    ]
    if not all(texts):
        return False
    labels = {row[0] for row in texts}
    return 1 < len(labels) <= len(samples) / 2 and not any(map(as_unit, labels))


def _are_numbered(samples: Sequence[Column]) -> bool:
    """As S01, S02 or ctrl_1, ctrl_2, treated_1 are."""
    stems = Counter(re.sub(r"\d+", "#", column.name) for column in samples)
    return all("#" in stem and count > 1 for stem, count in stems.items())
