"""A tree in the table's own words. Its picture and its text are both made from this."""

from collections.abc import Callable
from typing import NamedTuple

from workbench.engine.runtime.arrays import Floats

MOST_LINES = 5000


class Branch(NamedTuple):
    test: str
    """Such as "dose ≤ 5"."""
    node: int


class Node(NamedTuple):
    rows: float
    """The weight of the training rows that came here."""
    label: int | None
    """The class that it favours, if it favours one."""
    outcome: str
    """Such as "ill (90% of 40)"."""
    shares: Floats | None
    """(classes,): among those rows, if the tree keeps them."""
    branches: tuple[Branch, ...] = ()
    terms: tuple[str, ...] = ()
    """If it has a sum of columns: a heading or a constant, then the terms, largest first."""


class Outline(NamedTuple):
    node: Callable[[int], Node]
    """A node is put into words only when it is asked for, so a huge tree costs nothing to open."""
    root: int
    leaves: int
    classes: tuple[str, ...]
    definitions: tuple[str, ...] = ()
    """The formulas of the sums that it splits on, or predicts by."""

    def as_text(self, most_lines: int = MOST_LINES) -> str:
        """Write it out, with one test on a line."""
        lines: list[str] = []
        waiting = [(Branch("Always", self.root), -1)]
        while waiting and len(lines) < most_lines:
            branch, depth = waiting.pop()
            node, line = self.node(branch.node), "|   " * depth + branch.test
            if not node.branches:
                lines.append(f"{line}  →  {node.outcome}")
            elif depth >= 0:
                lines.append(line)
            waiting += [(below, depth + 1) for below in reversed(node.branches)]
        if waiting:
            lines.append(f"… and more, beyond {most_lines:,} lines")
        return "\n".join([*self.definitions, "", *lines] if self.definitions else lines)
