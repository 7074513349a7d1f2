"""The options that several commands share, and what they mean."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from workbench.cli.printing import terminal_progress
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import same_file
from workbench.engine.runtime.parameters import Configurable

if TYPE_CHECKING:
    from workbench.engine.data.recipe import Recipe

C = TypeVar("C", bound=Configurable)


def add_declared(
    parser: _ActionsContainer, kind: type[Configurable], only: Collection[str] = ()
) -> None:
    """An option for each declared parameter."""
    for name, declared in kind.parameters().items():
        if only and name not in only:
            continue
        default = f" (default: {declared.default})" if declared.default != "" else ""
        choices = "|".join(value for value, _ in declared.choices)
        words: dict[str, Any]
        if isinstance(declared.default, bool):  # alone, the option means true
            words = {"nargs": "?", "const": "true", "metavar": "true|false"}
        else:
            words = {"metavar": choices if 0 < len(choices) < 70 else "VALUE"}
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            help=(declared.help + default).replace("%", "%%"),
            **words,
        )


def with_options(settings: C, arguments: Namespace) -> C:
    """`settings`, changed by those options of `add_declared` that were given."""
    given = {name: getattr(arguments, name, None) for name in settings.parameters()}
    return with_texts(settings, {name: text for name, text in given.items() if text is not None})


def refuse_unused(
    settings: Configurable, arguments: Namespace, when: str, among: type[Configurable]
) -> None:
    """Refuses an option of `among` that would be ignored, as that is most likely a slip."""
    for name in among.parameters():
        if getattr(arguments, name) is not None and not settings.uses(name):
            raise UserError(f"--{name.replace('_', '-')} has no effect {when}. Leave it out.")


def with_texts(settings: C, texts: dict[str, str]) -> C:
    declared = settings.parameters()
    if unknown := texts.keys() - declared.keys():
        raise UserError(f"There is no parameter '{min(unknown)}'. Use {', '.join(declared)}.")
    return settings.changed(**{name: declared[name].parse(text) for name, text in texts.items()})


def add_learner_options(parser: ArgumentParser, learners: str, changes: str) -> None:
    """Adds `--learners` and `--set`, with these lines of help."""
    parser.add_argument("--learners", metavar="NAMES", help=learners)
    parser.add_argument(
        "--set", action="append", default=[], metavar="LEARNER.PARAMETER=VALUE", help=changes
    )


def adjusted(learners: Sequence[Learner], assignments: list[str]) -> tuple[Learner, ...]:
    by_key = {learner.key: learner for learner in learners}
    for assignment in assignments:
        target, _, text = assignment.partition("=")
        key, _, parameter = target.partition(".")
        if key not in by_key:
            raise UserError(f"--set {assignment} names none of the learners {', '.join(by_key)}.")
        by_key[key] = with_texts(by_key[key], {parameter: text})
    return tuple(by_key.values())


def add_file_options(parser: ArgumentParser, recipe: bool = True) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, such as a CSV file")
    add_reading_options(parser, recipe)


def add_reading_options(parser: ArgumentParser, recipe: bool = True) -> None:
    if recipe:
        parser.add_argument("--recipe", type=Path, help="preprocessing saved from the Data tab")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_declared(parser.add_argument_group("reading the file"), ReadOptions)


def add_role_options(parser: ArgumentParser) -> None:
    parser.add_argument("--target", metavar="COLUMN", help="what to predict (default: last column)")
    parser.add_argument(
        "--task",
        type=Task,
        choices=[task.value for task in Task],
        help="predict the target as classes or as a number (default: as its values suggest)",
    )
    parser.add_argument(
        "--log-scale",
        action="store_true",
        help="model a skewed, positive target on a log scale; results stay in its own units",
    )
    parser.add_argument("--group", metavar="COLUMN", help="rows that share it stay together")
    parser.add_argument(
        "--independent",
        action="store_true",
        help="guess no group: every row is an independent case, and the folds are Weka's",
    )


class Opened(NamedTuple):
    source: Table
    recipe: "Recipe"
    table: Table
    """After the recipe's edits."""


def given_recipe(arguments: Namespace) -> "Recipe":
    from workbench.engine.data.recipe import Recipe, load_recipe
    from workbench.engine.data.recipe.rows import GroupRows

    steps = load_recipe(arguments.recipe).steps if arguments.recipe else ()
    if getattr(arguments, "independent", False):
        steps += (GroupRows(together=False),)
    return Recipe(steps)


def _refuse_replacing(recipe: "Recipe", arguments: Namespace) -> None:
    """The files that a recipe names are inputs too, though the command line does not show them."""
    given = (value for name, value in vars(arguments).items() if name not in ("file", "test_file"))
    read = [table.origin.path for table in recipe.other_tables if table.origin]
    for output in (value for value in given if isinstance(value, Path)):
        if any(same_file(output, path) for path in read):
            raise UserError(f"The recipe reads '{output}', so it would be lost. Name another file.")


def open_table(arguments: Namespace) -> Opened:
    recipe = given_recipe(arguments)
    with terminal_progress() as progress:
        table = read_table(arguments.file, with_options(ReadOptions(), arguments), progress)
        recipe = recipe.holding_tables(table, progress)
    _refuse_replacing(recipe, arguments)
    return Opened(table, recipe, recipe.edit(table))


def with_asked_roles(opened: Opened, arguments: Namespace) -> Opened:
    """Act on the options of `add_role_options`. The task and the scale join the recipe."""
    from workbench.engine.data.recipe import Recipe
    from workbench.engine.data.recipe.asked_task import task_edits
    from workbench.engine.data.roles import with_named_roles

    table = with_named_roles(opened.table, arguments.target, arguments.group)
    edits = task_edits(table, arguments.task, arguments.log_scale)
    for edit in edits:
        table = edit.apply(table)
    return Opened(opened.source, Recipe((*opened.recipe.steps, *edits)), table)
