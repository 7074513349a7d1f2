"""The same runs without a window. Each command imports the engine only when it runs."""

import argparse
import sys
from importlib import import_module
from importlib.metadata import version

from workbench.cli.wildcards import expand_wildcards
from workbench.engine.runtime.errors import UserError

SELF_TEST = "--self-test"
COMMANDS = {
    "inspect": "show how a file is read",
    "convert": "write a file as ARFF, CSV or XLSX",
    "stack": "stack learners, and measure their diversity",
    "prune": "prune a pool of trees with MBPEP",
    "predict": "apply a saved model to a file",
    "study": "run stack or prune on many files, and compare the results",
}


def run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="ensemble-workbench",
        description="With no command, opens the window: ensemble-workbench [FILE]",
    )
    parser.add_argument("--version", action="version", version=version("ensemble-workbench"))
    parser.add_argument(
        SELF_TEST, action="store_true", help="do a whole job in the window, and say if it worked"
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, failures=[])
    arguments = parser.parse_args(argv)
    if arguments.self_test:
        parser.error(f"{SELF_TEST} goes alone, with no command")
    try:
        expand_wildcards(arguments)
        arguments.run(arguments)
        sys.stdout.flush()
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except MemoryError:
        print("The computer ran out of memory. Use fewer rows, or --jobs 1.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    finally:
        for failure in arguments.failures:
            print(failure, file=sys.stderr)
    return 2 if arguments.failures else 0
