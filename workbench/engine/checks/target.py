"""Which column is predicted, and how: as classes, as a number, or on a log scale."""

import re
from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice
from workbench.engine.data.identifiers import is_whole, words_of
from workbench.engine.data.problem import scale_problem
from workbench.engine.data.recipe.columns import MakeNumeric, PredictNumber, SetRole, TakeDatePart
from workbench.engine.data.recipe.rows import FilterByValue
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import ChosenColumn, class_problem, holds_classes, is_measurement
from workbench.engine.data.table import Column, Kind, Role, Table, finite_number
from workbench.engine.data.task import Scale
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats

_LEAST_LEVELS = 5
"""Fewer whole numbers are more often codes than amounts."""
_CLASS_WORDS = {"class", "label", "type", "group", "category", "code", "digit", "species", "kind"}
_SKEWED = 1.0
_LEAST_SERIES = 10


def class_fixes(table: Table) -> dict[str, Step]:
    """Ways on from a target that cannot be used. Those ending in … have settings to ask for."""
    target = table.with_role(Role.CLASS)[0]
    if scale_problem(target):
        return {
            "Use its own scale": PredictNumber(target.name),
            "Drop those rows": FilterByValue(target.name, comparison="<=", value="0"),
        }
    fixes: dict[str, Step] = {}
    if target.kind is Kind.NUMERIC and len(np.unique(target.values[~target.is_missing])) > 1:
        fixes["Predict as a number"] = PredictNumber(target.name)
    elif _words_in(target):
        fixes = _without_words(target)
    elif target.kind is Kind.DATE:
        fixes["Take year or month…"] = TakeDatePart((target.name,))
    return fixes | _predicting([c for c in table.predictors if c.labels and holds_classes(c)][-1:])


def _predicting(columns: list[Column]) -> dict[str, Step]:
    return {f"Predict {listed([c.name])}": SetRole((c.name,), "class") for c in columns}


def _words_in(target: Column) -> list[str]:
    """The labels that are no numbers, if most rows hold measurements."""
    if not target.labels:
        return []
    numbers = Column(
        target.name, Kind.NUMERIC, target.by_label([*map(finite_number, target.labels)])
    )
    if 2 * np.count_nonzero(~numbers.is_missing) < np.count_nonzero(~target.is_missing):
        return []
    words = np.unique(target.values[numbers.is_missing & ~target.is_missing]).astype(np.int64)
    return [target.labels[code] for code in words] if is_measurement(numbers) else []


def _without_words(target: Column) -> dict[str, Step]:
    return {"Predict as a number": MakeNumeric((target.name,), words_become_gaps=True)}


def words_among_numbers(table: Table, target: Column) -> Iterator[Advice]:
    """The reader takes a few kinds of word for missing values, but with more it keeps labels."""
    if words := _words_in(target):
        yield Advice(
            "words-in-target",
            "Words make the target's numbers into classes",
            f"'{target.name}' holds numbers, but also {listed(words)}. So each number counts as a "
            "class. To predict it as a number, the rows with words must be skipped.",
            (target.name,),
            serious=True,
            fixes=_without_words(target),
        )


def substituted_target(table: Table, target: Column) -> Iterator[Advice]:
    """The reader's notes are easy to miss, and these decide what counts as the truth."""
    kinds = tuple(sentence.removesuffix(".") for sentence in table.substitutions)
    if notes := [n for n in table.notes if n.startswith(kinds) and f"'{target.name}' (" in n]:
        yield Advice(
            "substituted-target",
            "Some cells of the target are not plain numbers",
            f"{' '.join(notes)} Models are trained and scored on the target as it was read.",
            (target.name,),
        )


def amounts_as_classes(table: Table, target: Column) -> Iterator[Advice]:
    """Counts, ages and scores have few values, so they are classes unless the user says so."""
    if target.kind is not Kind.NUMERIC or not _CLASS_WORDS.isdisjoint(words_of(target.name)):
        return
    levels = np.unique(target.values[~target.is_missing])
    if len(levels) >= (_LEAST_LEVELS if is_whole(levels) else 3):
        yield Advice(
            "numbers-as-classes",
            "Each number is a class",
            f"'{target.name}' has only {len(levels):,} different numbers, so each is a class, and "
            "a near miss is as wrong as any other. If it is an amount or a score, it can be "
            "predicted as a number.",
            (target.name,),
            fixes={"Predict as a number": PredictNumber(target.name)},
        )


def skewed_target(table: Table, target: Column) -> Iterator[Advice]:
    known = target.values[~target.is_missing]
    if target.scale is Scale.LOG or known.min() <= 0:
        return
    skewness = _skewness(known)
    if skewness > _SKEWED and abs(_skewness(np.log(known))) < skewness * 2 / 3:
        yield Advice(
            "skewed",
            "The target is skewed",
            f"A few values of '{target.name}' are far above the rest. On a log scale, the learners "
            "would fit ratios in place of differences. Predictions and errors would stay in its "
            "own units.",
            (target.name,),
            fixes={"Model it on a log scale": PredictNumber(target.name, log_scale=True)},
        )


def _skewness(values: Floats) -> float:
    values = values / np.abs(values).max()  # or the cubes could overflow
    centred = values - values.mean()
    return float(np.mean(centred**3) / (np.mean(centred**2) ** 1.5 or 1))


def target_in_series(table: Table, target: Column) -> Iterator[Advice]:
    """The last wavelength or gene is the target by default, but is hardly ever the one meant."""

    def stem(column: Column) -> str:
        return re.sub(r"\d+([.,]\d+)?", "#", column.name)

    if isinstance(target, ChosenColumn) or "#" not in (own := stem(target)):
        return
    others = [column for column in table.predictors if stem(column) != own]
    if (alike := len(table.predictors) - len(others)) >= _LEAST_SERIES:
        likely = sorted((c for c in others if not class_problem(c)), key=lambda c: not c.labels)
        yield Advice(
            "target-in-series",
            "Is this the column to predict?",
            f"'{target.name}' is the target only because it comes last. It is one of "
            f"{alike + 1:,} columns with such names, so another column is probably meant.",
            (target.name,),
            serious=True,
            fixes=_predicting(likely[:3]) | {"It is the target": SetRole((target.name,), "class")},
        )
