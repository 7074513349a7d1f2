"""The same runs without a window. Each command imports the engine only when it runs."""

import argparse
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from workbench.engine.errors import UserError

COMMANDS = {
    "inspect": "show how a file is read",
    "convert": "write a file as ARFF, CSV or XLSX",
    "stack": "stack learners, and measure their diversity",
    "prune": "prune a pool of trees with MBPEP",
    "predict": "apply a saved model to a file",
}


def run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="ensemble-workbench",
        description="With no command, opens the window: ensemble-workbench [FILE]",
    )
    parser.add_argument("--version", action="version", version=version("ensemble-workbench"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except MemoryError:
        print("The computer ran out of memory. Use fewer rows, or --jobs 1.", file=sys.stderr)
        return 2
    except BrokenPipeError:  # such as `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    return 0
