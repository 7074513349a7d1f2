"""Reads a formula as a scientist types it, and has simpleeval work it out.

None of the user's text reaches Python's parser. Each name, number and label is first replaced by a
placeholder, and each sign is looked up in a fixed list.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from workbench.engine.data.recipe import arithmetic
from workbench.engine.data.recipe.arithmetic import (
    FUNCTIONS,
    Operand,
    Sort,
    compare,
    on_numbers,
    on_truths,
)
from workbench.engine.data.recipe.typed_values import date_seconds
from workbench.engine.data.roles import table_columns
from workbench.engine.data.table import Column, Kind, Table, finite_number
from workbench.engine.data.wording import joined, listed, trimmed
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.errors import UserError

MOST_CHARACTERS = 10_000
_MOST_TOKENS = 300
_BLOCK = 1 << 15
"""Rows are worked out so many at a time, which bounds the memory of partial results."""

_WORD = r"[^\W\d][\w.]*+"
_TOKEN = re.compile(
    rf"""\[(?P<column>(?:[^\]]|\]\])*+)\]
    | ["“”„](?P<label>(?:[^"“”]|"")*+)["“”] | '(?P<short_label>[^']*+)'
    | (?P<decimal_comma>[0-9]++,[0-9]++)
    | (?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)
    | (?P<logic>(?i:and|or|not))(?![\w.])
    | (?P<function>{_WORD})(?=\s*+\() | (?P<word>{_WORD})
    | (?P<sign>[<>=!]=|<>|\*\*|\S)""",
    re.VERBOSE,
)
_SIGNS: dict[str, str] = {
    **{sign: sign for sign in (*"+-*/<>(),", "**", "<=", ">=", "==", "!=", "and", "or", "not")},
    **{"=": "==", "<>": "!=", "^": "**", ";": ",", "×": "*", "÷": "/", "−": "-"},
    **{"≤": "<=", "≥": ">=", "≠": "!="},
}
_OPERATORS: dict[type, arithmetic.Operation] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: partial(on_numbers, np.multiply),
    ast.Div: partial(on_numbers, np.divide),
    ast.Pow: partial(on_numbers, np.power),
    ast.USub: partial(on_numbers, np.negative),
    ast.UAdd: partial(on_numbers, np.positive),
    ast.Eq: partial(compare, np.equal),
    ast.NotEq: partial(compare, np.not_equal),
    ast.Lt: partial(compare, np.less),
    ast.LtE: partial(compare, np.less_equal),
    ast.Gt: partial(compare, np.greater),
    ast.GtE: partial(compare, np.greater_equal),
    ast.And: partial(on_truths, np.logical_and),
    ast.Or: partial(on_truths, np.logical_or),
    ast.Not: partial(on_truths, np.logical_not),
}
_SORTS = {Kind.NUMERIC: Sort.NUMBER, Kind.DATE: Sort.DATE}
_UNFINISHED = "The formula is not complete. Check its brackets, and the signs between its values."


class _Token(NamedTuple):
    kind: str
    text: str


class Computed(NamedTuple):
    column: Column
    """It has no name yet."""
    undefined: int
    """The number of rows that have every value that the formula needs, but no result."""
    absent_labels: list[str]
    """Those that the formula compares with, and that none of its columns has."""


def in_a_formula(name: str) -> str:
    """Spell a column's name so that a formula can hold it."""
    plain = re.fullmatch(_WORD, name) and name.lower() not in _SIGNS
    return name if plain else f"[{name.replace(']', ']]')}]"


def columns_in(formula: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for kind, text in _tokens(formula) if kind == "column"))


def with_labels_as(formula: str, word: str) -> str:
    """Return the formula with this word in place of each quoted label."""

    def hidden(match: re.Match[str]) -> str:
        return f'"{word}"' if match.lastgroup in ("label", "short_label") else match[0]

    return _TOKEN.sub(hidden, formula[:MOST_CHARACTERS])


def compute(formula: str, table: Table) -> Computed:
    tokens = list(_tokens(formula))
    if len(formula) > MOST_CHARACTERS or len(tokens) > _MOST_TOKENS:
        raise UserError("The formula is too long. Compute it in parts, each as a column.")
    tree = _parse(tokens)
    columns = {column.name: column for column in table_columns(table, columns_in(formula))}
    if not columns:
        raise UserError("The formula names no column. Click one in the list to add it.")

    # All labels share one set of codes, so that comparing them is comparing numbers.
    quoted = [trimmed(text) for kind, text in tokens if kind == "label"]
    own = {name: list(map(trimmed, column.labels)) for name, column in columns.items()}
    present = dict.fromkeys(label for labels in own.values() for label in labels)
    codes = {label: code for code, label in enumerate(dict.fromkeys([*quoted, *present]))}
    recoded = {name: np.array([codes[label] for label in own[name]]) for name in own}

    def operand(rows: slice, node: ast.Name) -> Operand:
        kind, text = tokens[int(node.id[1:])]
        if kind == "number":
            return Operand(Sort.NUMBER, np.array(finite_number(text)))
        if kind == "label":
            return Operand(Sort.LABEL, np.array(float(codes[trimmed(text)])), date_seconds(text))
        column = columns[text].take(rows)
        if column.kind in _SORTS:
            return Operand(_SORTS[column.kind], column.values)
        return Operand(Sort.LABEL, column.by_label(recoded[text]))

    values = np.empty(table.rows)
    for start in range(0, max(table.rows, 1), _BLOCK):
        rows = slice(start, start + _BLOCK)
        result = _evaluate(tree, partial(operand, rows))
        values[rows] = result.values
    undefined: Bools = np.isnan(values)
    for column in columns.values():
        undefined &= ~column.is_missing
    absent = [
        text
        for text in _compared_labels(tree, tokens)
        if trimmed(text) not in present and np.isnan(date_seconds(text))
    ]
    return Computed(_as_column(result.sort, values, list(codes)), int(undefined.sum()), absent)


def _tokens(formula: str) -> Iterator[_Token]:
    # A spreadsheet's formula starts with an equals sign.
    for match in _TOKEN.finditer(formula[:MOST_CHARACTERS].strip().removeprefix("=")):
        kind = str(match.lastgroup)
        text = match[kind]
        yield {
            "column": _Token("column", text.replace("]]", "]")),
            "word": _Token("column", text),
            "label": _Token("label", text.replace('""', '"')),
            "short_label": _Token("label", text),
            "logic": _Token("sign", text.lower()),
        }.get(kind, _Token(kind, text))


def _parse(tokens: list[_Token]) -> ast.expr:
    if not tokens:
        raise UserError("Type a formula, such as log10(zinc) or zinc / copper.")
    try:
        return ast.parse(" ".join(map(_in_python, tokens, range(len(tokens)))), mode="eval").body
    except (SyntaxError, MemoryError, RecursionError):  # the last two for very deep brackets
        raise UserError(_UNFINISHED) from None


def _in_python(token: _Token, place: int) -> str:
    kind, text = token
    if kind == "decimal_comma":
        raise UserError(
            f"'{text}' could be one number or two. Write decimals with a point, and put a space "
            "after a comma between two values."
        )
    if kind == "function":
        if text.lower() == "log":
            raise UserError(
                "Programs differ in what 'log' means. Write log10 for base 10, or ln for the "
                "natural logarithm."
            )
        if text.lower() not in FUNCTIONS:
            raise UserError(
                f"There is no function {listed([text])}. The functions are "
                f"{joined(list(FUNCTIONS))}. A column's name may need square brackets around it."
            )
        return f"f_{text.lower()}"
    if kind != "sign":
        return f"v{place}"
    if text in "[\"'“”„":
        raise UserError(f"The formula has a {text} that is not closed.")
    if text not in _SIGNS:
        raise UserError(
            f"A formula cannot use the sign {text}. If it is part of a column's name, put that "
            "name in square brackets."
        )
    return _SIGNS[text]


def _call(name: str, *operands: Operand) -> Operand:
    operation, meaning, least, takes_more = FUNCTIONS[name]
    if len(operands) < least or (len(operands) > least and not takes_more):
        count = "one value" if least == 1 else f"{least} values"
        more = " or more" if takes_more else ""
        raise UserError(f"The function {name} takes {count}{more}. {meaning}")
    return operation(*operands)


def _evaluate(tree: ast.expr, operand: Callable[[ast.Name], Operand]) -> Operand:
    def named(node: ast.Name) -> Operand:
        if not node.id.startswith("v"):
            raise UserError(_UNFINISHED)
        return operand(node)

    def value(node: ast.expr) -> Any:
        return evaluator.eval("", node)

    # simpleeval's own handlers of these two stop early, which cannot work on many rows.
    def logic(node: ast.BoolOp) -> Any:
        return reduce(_OPERATORS[type(node.op)], map(value, node.values))

    def comparisons(node: ast.Compare) -> Operand:
        pairs = zip(node.ops, pairwise(map(value, (node.left, *node.comparators))), strict=True)
        return reduce(_OPERATORS[ast.And], (_OPERATORS[type(op)](*pair) for op, pair in pairs))

    functions = {f"f_{name}": partial(_call, name) for name in FUNCTIONS}
    evaluator = SimpleEval(_OPERATORS, functions, {})
    evaluator.nodes = {
        **{kind: evaluator.nodes[kind] for kind in (ast.UnaryOp, ast.BinOp, ast.Call)},
        **{ast.Name: named, ast.BoolOp: logic, ast.Compare: comparisons},
    }
    try:
        with np.errstate(all="ignore"):
            result: Operand = value(tree)
    except (InvalidExpression, RecursionError):
        raise UserError(_UNFINISHED) from None
    finally:
        evaluator.nodes = {}  # They refer back to it, which would keep the table in memory.
    return result


def _compared_labels(tree: ast.expr, tokens: list[_Token]) -> list[str]:
    sides = (
        tokens[int(side.id[1:])]
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        for side in (node.left, *node.comparators)
        if isinstance(side, ast.Name)
    )
    return list(dict.fromkeys(text for kind, text in sides if kind == "label"))


def _as_column(sort: Sort, values: Floats, labels: list[str]) -> Column:
    if sort is Sort.TRUTH:
        return Column("", Kind.NOMINAL, values, ("no", "yes"))
    if sort is not Sort.LABEL:
        return Column("", Kind.DATE if sort is Sort.DATE else Kind.NUMERIC, values)
    if "" in labels:
        values[values == labels.index("")] = np.nan
    used = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), np.nan, np.searchsorted(used, values))
    return Column("", Kind.NOMINAL, codes, tuple(labels[int(code)] for code in used))
