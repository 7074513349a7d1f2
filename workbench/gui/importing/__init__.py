"""Opening a file or a paste, and the dialog for those that need a decision."""

from workbench.gui.importing.importer import Importer

__all__ = ["Importer"]
