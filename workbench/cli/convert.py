"""Write a file's table, as read or as a recipe edits it, as ARFF, CSV or XLSX."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli import outputs
from workbench.cli.common import add_file_options, open_table
from workbench.cli.printing import print_json, print_notes, terminal_progress
from workbench.engine.runtime.outputs import Content


def add_arguments(parser: ArgumentParser) -> None:
    add_file_options(parser)
    parser.add_argument(
        "out", type=Path, metavar="OUT", help="the .arff, .csv or .xlsx file to write"
    )


def run(arguments: Namespace) -> None:
    from workbench.engine.data.wording import counted
    from workbench.engine.data.writing import check_suffix, write_table

    check_suffix(arguments.out)
    outputs.check(arguments, out=Content.TABLE)
    _, recipe, table = open_table(arguments)
    with terminal_progress() as progress:
        notes = [*table.notes, *write_table(table, arguments.out, progress)]
    if recipe.learned_steps:
        notes.append("The recipe's learned steps were not applied: they are fitted inside a run.")
    if arguments.json:
        print_json({"output": str(arguments.out), "rows": table.rows, "notes": notes})
    else:
        size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
        print(f"Wrote {size} to {arguments.out}.")
        print_notes(notes)
