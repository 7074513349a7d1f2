"""Trees and rules as plain text, in the table's own names and units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.engine.data.recipe.fitted import Bins, Rescale, Selection
from workbench.engine.data.recipe.preview import columns_after
from workbench.engine.data.samples import Preprocessing
from workbench.engine.data.table import Column, Kind
from workbench.engine.learners.ripper import RuleList
from workbench.engine.learners.trees.model import BY_LABEL, NUMERIC, Trees
from workbench.engine.runtime.arrays import Floats

MOST_LINES = 5000


class Vocabulary:
    """Words for the columns that a learner saw, after the learned steps."""

    def __init__(self, predictors: Sequence[Column], target: Column, steps: Preprocessing) -> None:
        self.classes = target.labels
        columns = list(predictors)
        # Rescaling is undone, so that thresholds read in the original units.
        units = np.array([np.zeros(len(columns)), np.ones(len(columns))])
        for step in steps.steps:
            if isinstance(step, Rescale):
                units = np.array([units[0] + units[1] * step.centres, units[1] * step.spreads])
                continue
            if isinstance(step, Bins):
                centres, spreads = np.repeat(units, step.counts, axis=1)
                step = replace(step, cuts=centres + spreads * step.cuts)
            columns = columns_after(step, columns)
            units = units[:, step.columns] if isinstance(step, Selection) else units
        self.columns, self._units = columns, units

    def test(self, column: int, sign: str, value: float) -> str:
        described = self.columns[column]
        if described.labels:
            return f"{described.name} {sign} {described.labels[int(value)]}"
        value = self._units[0, column] + self._units[1, column] * value
        if described.kind is Kind.DATE:
            return f"{described.name} {sign} {replace(described, values=np.array([value])).text(0)}"
        return f"{described.name} {sign} {value:.7g}"

    def outcome(self, labels: Sequence[int], shares: Floats, rows: float) -> str:
        best = min(range(len(labels)), key=lambda place: (-shares[place], labels[place]))
        if rows == 0:
            return f"{self.classes[labels[best]]} (no training rows)"
        count = f"{rows:,.1f}".removesuffix(".0")
        return f"{self.classes[labels[best]]} ({shares[best]:.0%} of {count})"


def tree_text(trees: Trees, words: Vocabulary, tree: int = 0) -> str:
    """One test a line, indented. A leaf ends in its class, and its share of the training rows."""
    lines: list[str] = []
    waiting = [(trees.nodes[trees.roots[tree]], "Always", -1)]
    while waiting and len(lines) < MOST_LINES:
        node, test, depth = waiting.pop()
        line = "|   " * depth + test
        if node["branches"] == 0:
            shares = trees.shares[node["first_share"] : node["end_share"]]
            outcome = words.outcome(shares["label"].tolist(), shares["share"], node["weight"])
            lines.append(f"{line}  →  {outcome}")
            continue
        lines += [line] if depth >= 0 else []
        for branch in reversed(range(node["branches"])):
            child = trees.nodes[node["child"] + branch]
            waiting.append((child, _branch_text(trees, node, branch, words), depth + 1))
    return "\n".join([*lines, *[f"… and more, beyond {MOST_LINES:,} lines"] * bool(waiting)])


def _branch_text(trees: Trees, node: Any, branch: int, words: Vocabulary) -> str:
    column, route = int(node["column"]), int(node["route"])
    if route == NUMERIC:
        return words.test(column, ">" if branch else "≤", node["threshold"])
    if route == BY_LABEL:
        return words.test(column, "=", branch)
    name, labels = words.columns[column].name, words.columns[column].labels
    places = np.flatnonzero(trees.routes[route : route + len(labels)] == branch)
    return f"{name} = {' or '.join(labels[place] for place in places)}"


def rules_text(rules: RuleList, words: Vocabulary) -> str:
    """One rule a line. The first that holds decides."""
    lines, labels = [], range(rules.shares.shape[1])
    for position, rule in enumerate(np.split(rules.conditions, rules.ends)):
        tests = [
            words.test(column, "=" if least == most else "≤", most)
            if most < np.inf
            else words.test(column, "≥", least)
            for column, least, most in rule.tolist()
        ]
        opening = f"If {' and '.join(tests)}" if tests else "Otherwise" if position else "Always"
        outcome = words.outcome(labels, rules.shares[position], rules.rows[position])
        lines.append(f"{opening}  →  {outcome}")
    return "\n".join(lines)
