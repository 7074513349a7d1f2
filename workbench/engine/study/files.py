"""The files of a study: finding them, naming them and reading them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.engine.checks.examine import examine
from workbench.engine.data.reading import SUFFIXES, ReadOptions, read_table
from workbench.engine.data.reading.idx import names_labels
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.asked_task import task_edits
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.roles import class_problem, guess_roles, with_named_roles
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.definition import StudyFile


def tables_in(paths: Iterable[Path]) -> list[Path]:
    """List these files, and the tables that lie directly in these folders, once each."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _listed(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _listed(folder: Path) -> list[Path]:
    try:
        tables = [
            path
            for path in folder.iterdir()
            # Excel marks an open workbook with a file ~$NAME.
            if path.name.lower().endswith(SUFFIXES) and not path.name.startswith((".", "~$"))
            if path.is_file() and not names_labels(path)  # its partner gives the same table
        ]
    except OSError as error:
        raise UserError(f"'{folder}' cannot be opened: {error.strerror}.") from None
    if not tables:
        raise UserError(f"'{folder}' holds no table that can be opened. Choose another folder.")
    return sorted(tables, key=lambda path: path.name.casefold())


def set_names(files: Sequence[StudyFile]) -> list[str]:
    """Return the shortest name for each file that tells it from the others."""
    paths = [Path(file.path) for file in files]
    names = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    for longer in (
        [path.name for path in paths],
        [f"{path.parent.name}/{path.name}" for path in paths],
        [f"{name} ({number})" for number, name in enumerate(names, 1)],
    ):
        uses = Counter(names)
        names = [new if uses[old] > 1 else old for old, new in zip(names, longer, strict=True)]
    return names


def read_file(file: StudyFile, progress: Progress) -> Table:
    return read_table(file.path, ReadOptions().changed(**file.read_options), progress)


class Prepared(NamedTuple):
    source: Table
    recipe: Recipe
    """The study's, followed by the choices for this file."""
    table: Table
    """After that recipe's edits."""


def prepare_file(file: StudyFile, recipe: Recipe, progress: Progress) -> Prepared:
    source = read_file(file, progress)
    roles = {Role.CLASS: file.target, Role.GROUP: file.group}
    choices = [SetRole((name,), role=role.value) for role, name in roles.items() if name]
    recipe = recipe.holding_tables(source, progress)
    table = with_named_roles(recipe.edit(source), file.target or None, file.group or None)
    edits = task_edits(table, file.task, file.log_scale)
    for edit in edits:
        table = edit.apply(table)
    return Prepared(source, Recipe((*recipe.steps, *choices, *edits)), table)


class Peek(NamedTuple):
    columns: tuple[str, ...]
    rows: int
    target: str
    """Unless the user names another."""
    group: str
    """The column that would keep rows together, if any."""
    unfit: dict[str, str]
    """For each column that cannot be the target, why not."""
    tasks: dict[str, Task]
    """For each column, the task if it is the target."""

    def task_for(self, file: StudyFile) -> Task | None:
        """The file's task under the user's choices, or None if its target cannot be used."""
        target = file.target or self.target
        if target in self.unfit or target not in self.tasks:
            return None
        return Task.REGRESSION if file.log_scale else file.task or self.tasks[target]


def peek(file: StudyFile, progress: Progress) -> Peek:
    """Summarise a file. All of it is read, since any cell can change what a column is."""
    table = examine(read_file(file, progress), progress).table
    targets = list(map(_as_target, table.columns))
    problems = {column.name: class_problem(column) for column in targets}
    return Peek(
        tuple(problems),
        table.rows,
        table.with_role(Role.CLASS)[0].name,
        next((column.name for column in table.with_role(Role.GROUP)), ""),
        {name: problem for name, problem in problems.items() if problem},
        {column.name: column.task for column in targets},
    )


def _as_target(column: Column) -> Column:
    if column.role is Role.CLASS:
        return column
    return guess_roles(with_named_roles(Table("", (column,)), column.name, None)).columns[0]
