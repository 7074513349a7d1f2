"""The `ensemble-workbench` command: the window, or a subcommand that needs none."""

import os
import sys
from pathlib import Path

from workbench import cli

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(a in cli.COMMANDS or a.startswith("-") for a in arguments):
        return cli.run(arguments)
    # Qt would abort, with advice to reinstall.
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        print(
            "There is no screen to open the window on. Start it from a desktop, or see "
            "`ensemble-workbench --help` for the commands that need no screen.",
            file=sys.stderr,
        )
        return 2

    from workbench.gui.app import run_window

    return run_window(Path(arguments[0]) if arguments else None)
