"""A command's files: checked before any work is done, and written so that one may fail."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path

from workbench.cli.printing import terminal_progress
from workbench.engine.runtime.atomic import check_writable
from workbench.engine.runtime.errors import Unwritable, UserError, reason_for
from workbench.engine.runtime.outputs import Content, refuse_loss, same_file
from workbench.engine.runtime.progress import Progress


def check(arguments: Namespace, more_inputs: Iterable[Path] = (), **outputs: Content) -> None:
    """`outputs` gives what each option writes. Every other path in `arguments` is an input."""
    paths = {name: given for name, given in vars(arguments).items() if isinstance(given, Path)}
    written = [(paths.pop(name), content) for name, content in outputs.items() if name in paths]
    inputs = [*paths.values(), *more_inputs]
    for path, content in written:
        refuse_loss(path, content, inputs)
        check_writable(path)
    for (first, _), (second, _) in combinations(written, 2):
        if same_file(first, second):
            raise UserError(
                f"'{second}' is named twice, so one output would replace the other. "
                "Choose another name."
            )


def attempt(
    arguments: Namespace, path: Path | None, write: Callable[[Progress], Sequence[str] | None]
) -> Sequence[str]:
    """Writes a file if it was asked for, and returns the notes on it.

    A failure becomes a note, and joins `arguments.failures`, with which the command ends.
    """
    if path is None:
        return ()
    try:
        with terminal_progress() as progress:
            return write(progress) or ()
    except Unwritable as error:
        failure = str(error)
    except Exception as error:
        failure = f"'{path}' was not written. {reason_for(error, f'Writing {path}')}"
    arguments.failures.append(failure)
    return (failure,)
