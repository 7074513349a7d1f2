"""A model tree in the table's own names, labels and units."""

import numpy as np

from workbench.engine.data.table import DAY, Kind
from workbench.engine.data.wording import amount_format, counted
from workbench.engine.learners.boosted.bins import FEW_LABELS
from workbench.engine.learners.outline import Branch, Node, Outline
from workbench.engine.learners.regression.m5 import M5Model
from workbench.engine.learners.vocabulary import Vocabulary

_EXACT_DIGITS, _BRIEF_DIGITS = 7, 3
_LINE_LENGTH = 90


def m5_outline(model: M5Model, words: Vocabulary) -> Outline:
    """Each leaf has its formula in brief, and the definitions have them all in full."""
    nodes = model.tree.nodes
    numbers = {place: number for number, place in enumerate(_leaves_in_order(model), 1)}

    def describe(place: int) -> Node:
        rows, child = int(nodes["end"][place] - nodes["begin"][place]), int(nodes["child"][place])
        if child:
            tests = _tests(model, words, int(nodes["column"][place]), nodes["threshold"][place])
            branches = tuple(Branch(test, child + side) for side, test in enumerate(tests))
            return Node(rows, None, counted(rows, "row"), None, branches)
        outcome = f"Formula {numbers[place]} ({counted(rows, 'row')})"
        return Node(rows, None, outcome, None, terms=_terms(model, words, place, _BRIEF_DIGITS))

    definitions = tuple(
        _wrapped(f"Formula {number} =", _terms(model, words, place, _EXACT_DIGITS))
        for place, number in numbers.items()
    )
    return Outline(describe, 0, len(numbers), (), definitions)


def scored_inputs(model: M5Model) -> list[int]:
    """The inputs that are the score of a column's label."""
    return [
        at for at, values in enumerate(model.inputs.label_values) if len(values) > FEW_LABELS + 1
    ]


def _leaves_in_order(model: M5Model) -> list[int]:
    leaves, waiting = [], [0]
    while waiting:
        place = waiting.pop()
        if child := int(model.tree.nodes["child"][place]):
            waiting += [child + 1, child]
        else:
            leaves.append(place)
    return leaves


def _tests(model: M5Model, words: Vocabulary, at: int, threshold: float) -> list[str]:
    column, values = int(model.inputs.columns[at]), model.inputs.label_values[at]
    if not len(values):
        return [words.test(column, sign, threshold) for sign in "≤>"]
    if at in scored_inputs(model):
        return [
            f"score({words.columns[column].column.name}) {sign} {threshold:.4g}" for sign in "≤>"
        ]
    return [
        words.among(column, side) for side in (values[:-1] <= threshold, values[:-1] > threshold)
    ]


def _terms(model: M5Model, words: Vocabulary, leaf: int, digits: int) -> tuple[str, ...]:
    """The constant, and then the terms, with those first that vary most among the rows."""
    inputs, slopes, constant = (
        model.inputs,
        model.tree.planes[leaf, :-1],
        model.tree.planes[leaf, -1],
    )
    terms, scored = [], scored_inputs(model)
    for at in np.argsort(-abs(slopes) * inputs.spreads, kind="stable").tolist():
        if not slopes[at]:
            continue
        column, offset, scale = words.columns[inputs.columns[at]]
        slope, name = slopes[at], column.name
        if at in scored:
            name = f"score({name})"
        elif column.labels:
            name = f"[{words.among(inputs.columns[at], inputs.label_values[at][:-1] > 0)}]"
        else:
            slope /= scale
            constant -= slope * offset
            if column.kind is Kind.DATE:
                slope, name = slope * DAY, f"{name} (days since 1970)"
        terms.append(f"{_signed(slope, digits)} × {name}")
    # In the full formula, the constant must cancel the terms of columns that lie far from 0.
    more = 3 if digits == _EXACT_DIGITS else 1
    return (_signed(constant, digits + more).removeprefix("+ "), *terms)


def _signed(amount: float, digits: int) -> str:
    """Write it as a term of a sum, with no exponent unless it is very large or very small."""
    text = f"{abs(amount):{amount_format(amount, digits)}}"
    if "." in text and "e" not in text:
        text = text.rstrip("0").removesuffix(".")
    return f"{'−' if amount < 0 else '+'} {text}"


def _wrapped(start: str, terms: tuple[str, ...]) -> str:
    """Join the terms, and begin a new line where one would grow too long."""
    lines = [start]
    for term in terms:
        if len(lines[-1]) + len(term) > _LINE_LENGTH:
            lines.append("   ")
        lines[-1] += f" {term}"
    return "\n".join(lines)
