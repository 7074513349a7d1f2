"""The `ensemble-workbench` command: the window, or a subcommand that needs none."""

import gc
import os
import sys
from pathlib import Path

from workbench import cli
from workbench.cli.streams import prepare_streams, status_of_output

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    if getattr(sys, "frozen", False):
        # On macOS joblib's threads start a tracker process, which would open a second window.
        from multiprocessing import freeze_support

        freeze_support()
    prepare_streams()
    status, of_output = _start(sys.argv[1:]), status_of_output()
    return status or of_output


def _start(arguments: list[str]) -> int:
    if arguments[:1] == ["--compile-part"]:  # A bundle has no `python -m` to start a helper with.
        from workbench.engine import warmup

        return warmup.main(arguments)
    if arguments[:1] == ["--readstat"]:
        from workbench.engine.data.reading import readstat

        return readstat.main(arguments)
    has_screen = sys.platform != "linux" or any(map(os.environ.get, _SCREEN_VARIABLES))
    if arguments == [cli.SELF_TEST]:
        if not has_screen:
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        from workbench.self_test import run_self_test

        return run_self_test()
    if len(arguments) > 1 or any(a in cli.COMMANDS or a.startswith("-") for a in arguments):
        return _run_command(arguments)
    if not has_screen:  # Qt would abort, with advice to reinstall.
        print(
            "There is no screen to open the window on. Start it from a desktop, or see "
            "`ensemble-workbench --help` for the commands that need no screen.",
            file=sys.stderr,
        )
        return 2

    from workbench.gui.app import run_window

    return run_window(Path(arguments[0]) if arguments else None)


def _run_command(arguments: list[str]) -> int:
    """The imports leave many objects and no garbage. Searching them took a third of a short run."""
    from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD

    ONE_MATRIX_THREAD.for_good()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return cli.run(arguments)
    finally:
        gc.freeze()  # or Python would search them several more times as it exits
