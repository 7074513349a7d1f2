"""A second sheet or file that a step takes columns or rows from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Self

from workbench.engine.data.reading import Reading, ReadOptions, headings_of, read_source
from workbench.engine.data.table import Column, Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Value
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.registry import stored


@stored("other-table", derived={"folder": lambda _: None})
@dataclass(frozen=True)
class OtherTable:
    file: str = ""
    """Relative to the data's folder or to `folder`. If empty, it is the data's own workbook."""
    options: dict[str, Value] = field(default_factory=dict, hash=False)
    """The import options, such as the sheet."""
    table: Table | None = field(default=None, repr=False)
    """Its contents, once read. A project holds them, and a recipe file does not."""
    folder: Path | None = field(default=None, compare=False, repr=False)
    """Where else to look for the file: that of the recipe, or the one in which it was chosen."""

    @classmethod
    def at(cls, path: Path, data: Table, options: dict[str, Value]) -> Self:
        """Name a file in such a way that its folder and the data's can be moved together."""
        if data.origin and data.origin.path == path.absolute():
            return cls("", options)
        if data.origin and data.origin.path.drive == path.drive:
            return cls(Path(os.path.relpath(path, data.origin.path.parent)).as_posix(), options)
        return cls(path.name, options, folder=path.parent)

    @classmethod
    def from_json(cls, entry: Any, folder: Path | None) -> Self:
        options: dict[str, Any] = dict(entry) if isinstance(entry, dict) else {"file": None}
        file = options.pop("file", "")
        if not isinstance(file, str) or PureWindowsPath(file).anchor or "\0" in file:
            raise ValueError
        if not options.keys() <= ReadOptions.parameters().keys():
            raise ValueError
        return cls(file, ReadOptions(**options).differences(ReadOptions()), folder=folder)

    def to_json(self) -> dict[str, Value]:
        return ({"file": self.file} if self.file else {}) | self.options

    @property
    def sheet(self) -> str:
        return str(self.options.get("sheet", ""))

    @property
    def title(self) -> str:
        return PurePosixPath(self.file).stem or self.sheet

    def contents(self, data: Table, training: Sequence[Column] | None = None) -> Table:
        """The table that it holds, or else the one in its file."""
        return self.table or self.read(data, training, UNWATCHED)

    def held(self, data: Table, training: Sequence[Column] | None, progress: Progress) -> Self:
        """Return it with its contents. A sheet of the data's own workbook is always that one's."""
        if self.table and (self.file or not data.origin):
            return self
        return replace(self, table=self.read(data, training, progress))

    def read(self, data: Table, training: Sequence[Column] | None, progress: Progress) -> Table:
        """With `training`, the cells stay as typed, to be read as those columns were."""
        headings = None if training is None else headings_of(training)
        reading = Reading(ReadOptions().changed(**self.options), progress, headings)
        return read_source(self._path(data), reading)

    def _path(self, data: Table) -> Path:
        if not self.file:
            if data.origin and self.sheet in data.origin.other_sheets:
                return data.origin.path
            raise UserError(f"'{data.name}' has no other sheet '{self.sheet}'.")
        for folder in (data.origin and data.origin.path.parent, self.folder):
            if folder and _is_file(folder / self.file):
                return folder / self.file
        raise UserError(f"The file '{self.file}' is neither beside the data nor beside the recipe.")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name that is too long
        return False
