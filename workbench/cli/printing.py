"""Results on standard output, and progress on standard error."""

import json
import math
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from workbench.engine.data.findings import Finding
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.runtime.time_left import TimeLeft
from workbench.report.document import Block, Paragraph, Table, mark_of

_BRING_BACK = "To use it after all, make it a predictor in a recipe, and pass that with --recipe."
_UNDO = {
    "groups": "If the rows are independent cases, pass --independent.",
    "giveaway": _BRING_BACK,
    "order": _BRING_BACK,
    "class-spellings": "If they are different classes, rename them in a recipe.",
}


def print_json(result: dict[str, object]) -> None:
    print(json.dumps(_with_nulls(result), allow_nan=False))


def _with_nulls(value: object) -> object:
    """Puts None for what is undefined, as JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _with_nulls(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_nulls, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def print_table(table: Table) -> None:
    """Prints the rows that a page would show. A star stands for bold or shading."""
    for part in table.page_parts():
        cells = ([f"*{cell}" if mark_of(cell) else str(cell) for cell in row] for row in part.rows)
        lines = [list(part.header), *cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        sides = [">" if right else "<" for right in part.numeric]
        for line in lines:
            print("  ".join(map("{:{}{}}".format, line, sides, widths)).rstrip())
        print()


def print_result(verdict: str, blocks: Iterable[Block], files: str = "") -> None:
    """Prints a verdict and its views. `files` is how the names of the tables' CSV files start."""
    print(verdict, end="\n\n")
    starred = False
    for block in blocks:
        if isinstance(block, Paragraph):
            print(block.text, end="\n\n")
        elif isinstance(block, Table) and block.most_shown:
            title = f"{block.title} ({files}{block.name}.csv)" if files else block.title
            print(title, *textwrap.wrap(block.caption, 100), sep="\n")
            print_table(block)
            starred |= any(mark_of(cell) for row in block.rows for cell in row)
    if starred:
        print("A star stands for bold or shading.")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Shows progress on one line that rewrites itself, but only where a person is watching."""
    if not sys.stderr.isatty():
        yield Progress()
        return

    left = TimeLeft()

    def show(text: str) -> None:
        print(f"\r{text:<79.79}\r", end="", file=sys.stderr, flush=True)

    def listen(update: Update) -> None:
        left.hear(update.fraction)
        show(f"{update.fraction:4.0%} {update.message}{left.text and ', '}{left.text}")

    show("Starting. The first use of a learner on this computer also compiles it.")
    try:
        yield Progress(listen)
    finally:
        show("")


def findings_text(findings: Iterable[Finding]) -> str:
    """A line for each finding, with how to undo what was done about a serious one."""
    lines = []
    for finding in findings:
        undo = _UNDO.get(finding.kind, "") if finding.serious else ""
        lines.append(f"{'Important' if finding.serious else 'Note'}: {finding.text} {undo}".strip())
    return "\n".join(lines)


def findings_json(findings: Iterable[Finding]) -> list[dict[str, object]]:
    keys = ("kind", "columns", "serious", "text")
    return [{key: getattr(finding, key) for key in keys} for finding in findings]
