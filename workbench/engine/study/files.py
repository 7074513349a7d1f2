"""The files of a study: finding them, naming them and reading them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.engine.checks.examine import examine
from workbench.engine.data.reading import SUFFIXES, ReadOptions, read_table
from workbench.engine.data.reading.idx import names_labels
from workbench.engine.data.roles import class_problem
from workbench.engine.data.table import Role, Table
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


class Peek(NamedTuple):
    columns: tuple[str, ...]
    rows: int
    target: str
    """The class, unless the user names another."""
    group: str
    """The column that would keep rows together, if any."""
    unfit: dict[str, str]
    """For each column that cannot be the class, why not."""


def peek(file: StudyFile, progress: Progress) -> Peek:
    """Summarise a file. All of it is read, since any cell can change what a column is."""
    table = examine(read_file(file, progress), progress).table
    problems = {column.name: class_problem(column) for column in table.columns}
    return Peek(
        tuple(problems),
        table.rows,
        table.with_role(Role.CLASS)[0].name,
        next((column.name for column in table.with_role(Role.GROUP)), ""),
        {name: problem for name, problem in problems.items() if problem},
    )
