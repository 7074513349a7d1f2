"""Columns that nothing can be learned from."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.data.identifiers import repeats
from workbench.engine.data.recipe.columns import MakeNominal, RemoveColumns, SetRole
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.recipe.words import Words
from workbench.engine.data.roles import guessed
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed, shortened


def identifiers(table: Table, target: Column) -> Iterator[Advice]:
    if columns := guessed(table, Role.IDENTIFIER):
        names = names_of(columns)
        fixes: dict[str, Step] = {"Keep left out": SetRole(names, "identifier")}
        if usable := names_of([column for column in columns if column.kind is not Kind.TEXT]):
            fixes["Use as predictor"] = SetRole(usable, "predictor")
        yield Advice(
            "identifier",
            f"{counted(len(names), 'identifier')} left out",
            f"Nothing is learned from {listed(names)}: row numbers and codes only name the rows.",
            names,
            fixes=fixes,
        )


def text_columns(table: Table, target: Column) -> Iterator[Advice]:
    if columns := [c for c in table.with_role(Role.PREDICTOR) if c.kind is Kind.TEXT]:
        names = names_of(columns)
        fixes: dict[str, Step] = {
            f"Use the words of '{shortened(name, 20)}'": Words(name) for name in names[:3]
        }
        fixes["Remove"] = RemoveColumns(names)
        if repeating := names_of([column for column in columns if repeats(column)]):
            fixes = {"Use as labels": MakeNominal(repeating), **fixes}
        yield Advice(
            "text",
            counted(len(names), "text column"),
            f"There is free text in {listed(names)}. The learners skip such a column, unless a "
            "step turns its words into predictors.",
            names,
            fixes=fixes,
        )


def useless_columns(table: Table, target: Column) -> Iterator[Advice]:
    found = defaultdict(list)
    for column in table.predictors:
        low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
        if np.isnan(low):
            found["empty"].append(column.name)
        elif low == high and not column.missing:
            found["constant"].append(column.name)
    for kind, names in found.items():
        yield Advice(
            kind,
            counted(len(names), f"{kind} column"),
            f"There is {'no' if kind == 'empty' else 'only one'} value in {listed(names)}, "
            "so there is nothing to learn there.",
            tuple(names),
            fixes={"Remove": RemoveColumns(tuple(names))},
        )
