"""Which file each table was read from, and how. A table does not hold that itself."""

from pathlib import Path
from weakref import WeakKeyDictionary

from workbench.engine.data.table import Table
from workbench.gui.importing.importer import Importer
from workbench.report.rerun import Origin

_known: WeakKeyDictionary[Table, Origin] = WeakKeyDictionary()


def remember_origins(importer: Importer) -> None:
    def remember(table: Table, path: Path | None) -> None:
        if path and importer.last:
            _known[table] = Origin(path.name, importer.last[1])

    importer.opened.connect(remember)


def origin_of(table: Table) -> Origin:
    return _known.get(table, Origin())
