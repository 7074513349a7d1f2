"""What `study` writes in its output folder, beside the pieces."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.cli import outputs
from workbench.engine.data.writing import write_table
from workbench.engine.runtime.atomic import check_writable, remove, write_atomically
from workbench.engine.runtime.errors import Unwritable, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.definition import Study
from workbench.engine.study.result import unstarted
from workbench.report.document import Block, Table
from workbench.report.spreadsheets import in_full
from workbench.report.views.registry import listed_tables

PIECES = "pieces"


class _Tables:
    """The tables of one kind of study. A record of their names tells them from the user's files."""

    def __init__(self, blocks: Iterable[Block], kind: str, folder: Path) -> None:
        self.new = {folder / f"{kind}-{b.name}.csv": b for b in blocks if isinstance(b, Table)}
        self.record = folder / f".{kind}-tables.txt"
        # Folders of earlier releases have it among the pieces, which the user may delete.
        names = _names_in(self.record) or _names_in(folder / PIECES / f"{kind}-tables.txt")
        present = set(folder.glob(f"{kind}-*.csv"))
        earlier = {path for path in present if path.name in names}
        self.foreign = (present - earlier).intersection(self.new)
        self.outdated = earlier.difference(self.new)

    def refuse_foreign(self, path: Path) -> None:
        if path in self.foreign:
            raise Unwritable(
                f"'{path}' is not from a study, and would be overwritten. Move it, and give the "
                "command again."
            )

    def write(self, path: Path, progress: Progress) -> None:
        self.refuse_foreign(path)
        write_table(in_full(self.new[path]), path, progress)

    def renew_record(self, _: Progress) -> None:
        """Removes the earlier tables that no new one replaces."""
        for path in self.outdated:
            remove(path)
        own = sorted(self.new.keys() - self.foreign)
        write_atomically(self.record, (f"{path.name}\n" for path in own))


def _names_in(record: Path) -> list[str]:
    with suppress(OSError):
        return record.read_text("utf-8", "replace").split()
    return []


def prepare(study: Study, folder: Path) -> None:
    """Creates the folder, and refuses one that will not do, before any work is done."""
    for needed in (folder, folder / PIECES):
        try:
            needed.mkdir(parents=True, exist_ok=True)
            check_writable(needed / "piece")
        except (OSError, Unwritable) as error:
            cause = error.strerror if isinstance(error, OSError) else "no file can be written there"
            raise UserError(
                f"The study cannot be kept in '{needed}': {cause}. Choose another folder."
            ) from None
    # These are the main tables. Which others there are depends on the result.
    tables = _Tables(listed_tables(unstarted(study), Progress()), study.kind, folder)
    for path in tables.new:
        tables.refuse_foreign(path)
        check_writable(path)


def write_tables(arguments: Namespace, blocks: Iterable[Block]) -> bool:
    """Replaces the tables of the last study of that kind. Returns whether all were written."""
    tables = _Tables(blocks, arguments.kind, arguments.output)
    outputs.attempt(arguments, tables.record, tables.renew_record)
    failed = [outputs.attempt(arguments, path, partial(tables.write, path)) for path in tables.new]
    return not any(failed)
