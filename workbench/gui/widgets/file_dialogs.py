"""Asking for files without blocking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.gui.preferences import last_folder, remember_folder
from workbench.gui.widgets.messages import ask

Mode = QFileDialog.FileMode
TABLE_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".arff": "ARFF"}
_NOT_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*\n', "_"))


def ask_which_to_open(
    parent: QWidget, title: str, filters: str, then: Callable[[Path], object]
) -> None:
    ask_for_paths(parent, title, filters, Mode.ExistingFile, lambda paths: then(paths[0]))


def ask_for_paths(
    parent: QWidget, title: str, filters: str, mode: Mode, then: Callable[[list[Path]], object]
) -> None:
    dialog = _dialog(parent, title, filters, then)
    dialog.setFileMode(mode)
    dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, formats: dict[str, str], then: Callable[[Path], object]
) -> None:
    """`formats` gives the words for each suffix."""
    suffixes = {f"{words} (*{suffix})": suffix for suffix, words in formats.items()}
    dialog = _dialog(parent, title, ";;".join(suffixes), lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffix = next(iter(formats))
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(stem.translate(_NOT_IN_NAMES)[:80] + suffix)
    dialog.open()


def ask_where_to_keep(
    parent: QWidget, noun: str, stem: str, suffix: str, then: Callable[[Path], None]
) -> None:
    """Asks where to save a file that needs its suffix. Qt would add none to a name like 'v1.2'."""

    def complete(path: Path) -> None:
        whole = path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)
        if whole != path and whole.exists():
            answers = {"Replace": lambda: then(whole), "Cancel": None}
            ask(parent, f"'{whole.name}' already exists. Replace it?", "", answers, 1)
        else:
            then(whole)

    ask_where_to_save(parent, f"Save {noun}", stem, {suffix: f"{noun.title()}s"}, complete)


def _dialog(
    parent: QWidget, title: str, filters: str, then: Callable[[list[Path]], object]
) -> QFileDialog:
    def take(names: list[str]) -> None:
        remember_folder(Path(names[0]))
        then([Path(name) for name in names])

    dialog = QFileDialog(parent, title, last_folder(), filters)
    dialog.filesSelected.connect(take)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
