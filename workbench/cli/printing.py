"""Results on standard output, and progress on standard error."""

import json
import math
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.runtime.time_left import TimeLeft


def print_json(result: dict[str, object]) -> None:
    print(json.dumps(_with_nulls(result), allow_nan=False))


def _with_nulls(value: object) -> object:
    """For what is undefined, as JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _with_nulls(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_nulls, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: Container[int] = (0,)
) -> None:
    """The columns at the places in `left` are set to the left, the others to the right."""
    lines = [list(map(str, line)) for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = ["<" if place in left else ">" for place in range(len(widths))]
    for line in lines:
        print("  ".join(map("{:{}{}}".format, line, sides, widths)).rstrip())
    print()


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """One line that rewrites itself, and only where a person is watching."""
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
