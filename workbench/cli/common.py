"""The options that several commands share, and what they mean."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from pathlib import Path
from typing import TypeVar

from workbench.cli.printing import terminal_progress
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.engine.data.samples import LearnedStep
from workbench.engine.data.table import Table
from workbench.engine.errors import UserError
from workbench.engine.parameters import Configurable

C = TypeVar("C", bound=Configurable)


def add_declared(parser: _ActionsContainer, kind: type[Configurable]) -> None:
    """An option for each declared parameter."""
    for name, declared in kind.parameters().items():
        default = f" (default: {declared.default})" if declared.default != "" else ""
        choices = "|".join(value for value, _ in declared.choices)
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=choices if 0 < len(choices) < 50 else "VALUE",
            help=(declared.help + default).replace("%", "%%"),
        )


def with_options(settings: C, arguments: Namespace) -> C:
    """`settings`, changed by those options of `add_declared` that were given."""
    given = {name: getattr(arguments, name) for name in settings.parameters()}
    return with_texts(settings, {name: text for name, text in given.items() if text is not None})


def with_texts(settings: C, texts: dict[str, str]) -> C:
    declared = settings.parameters()
    if unknown := texts.keys() - declared.keys():
        raise UserError(f"There is no parameter '{min(unknown)}'. Use {', '.join(declared)}.")
    return settings.changed(**{name: declared[name].parse(text) for name, text in texts.items()})


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an ARFF, CSV or Excel file")
    parser.add_argument("--recipe", type=Path, help="preprocessing saved from the Data tab")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_declared(parser.add_argument_group("reading the file"), ReadOptions)


def add_role_options(parser: ArgumentParser) -> None:
    parser.add_argument("--target", metavar="COLUMN", help="the class (default: the last column)")
    parser.add_argument("--group", metavar="COLUMN", help="rows that share it stay together")


def open_table(
    arguments: Namespace, path: Path | None = None
) -> tuple[Table, tuple[LearnedStep, ...]]:
    """The file with the recipe's edits made, and the recipe's learned steps."""
    from workbench.engine.data.recipe import Recipe, load_recipe

    recipe = load_recipe(arguments.recipe) if arguments.recipe else Recipe()
    with terminal_progress() as progress:
        table = read_table(path or arguments.file, with_options(ReadOptions(), arguments), progress)
    return recipe.edit(table), recipe.learned_steps


def open_problem(arguments: Namespace) -> tuple[Table, tuple[LearnedStep, ...]]:
    """As `open_table`, with every column given its role."""
    from workbench.engine.data.roles import assign_roles

    table, steps = open_table(arguments)
    return assign_roles(table, target=arguments.target, group=arguments.group), steps
