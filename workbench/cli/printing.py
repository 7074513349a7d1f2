"""Results on standard output, and progress on standard error."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from workbench.engine.progress import Progress, Update


def print_json(result: dict[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def defined(value: float) -> float | None:
    return None if math.isnan(value) else value


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is set to the left, the others to the right."""
    lines = [list(map(str, line)) for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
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

    def show(text: str) -> None:
        print(f"\r{text:<72}\r", end="", file=sys.stderr, flush=True)

    def listen(update: Update) -> None:
        show(f"{update.fraction:4.0%} {update.message}")

    show("Starting. The first use of a learner on this computer also compiles it.")
    try:
        yield Progress(listen)
    finally:
        show("")
