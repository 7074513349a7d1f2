"""What `study` writes in its output folder, beside the pieces."""

from collections.abc import Iterable
from pathlib import Path

from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Block, Table
from workbench.report.spreadsheets import in_full, save_for_spreadsheets

PIECES = "pieces"


def write_tables(parts: Iterable[Block], kind: str, folder: Path) -> None:
    """They take the place of the tables of the last study of that kind, and of no other file."""
    tables = {f"{kind}-{part.name}.csv": part for part in parts if isinstance(part, Table)}
    record, names = folder / PIECES / f"{kind}-tables.txt", set(tables)
    earlier = set(record.read_text("utf-8", "replace").split()) if record.exists() else set()
    present = {path.name for path in folder.glob("*.csv")}
    if foreign := (names & present) - earlier:
        raise UserError(
            f"'{folder / min(foreign)}' is not from a study, and would be overwritten. Move it, "
            "and give the command again: the finished work is kept."
        )
    for name in (earlier & present) - names:
        try:
            (folder / name).unlink()
        except OSError as error:
            raise UserError(f"'{folder / name}' cannot be removed: {error.strerror}.") from None
    write_atomically(record, (f"{name}\n" for name in sorted(names)))
    for name, table in tables.items():
        save_for_spreadsheets(in_full(table), folder / name, Progress())
