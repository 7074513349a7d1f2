"""Asking for a file without blocking. `kinds` maps each filter to its suffix."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.gui.preferences import last_folder, remember_folder
from workbench.gui.widgets.messages import ask


def ask_which_to_open(
    parent: QWidget, title: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> None:
    dialog = _dialog(parent, title, kinds, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> None:
    dialog = _dialog(parent, title, kinds, then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suffix = next(iter(kinds.values()))
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    dialog.selectFile(stem + suffix)
    dialog.open()


def ask_where_to_keep(
    parent: QWidget, noun: str, stem: str, suffix: str, then: Callable[[Path], None]
) -> None:
    """For files that are opened by their suffix. Qt would add none to a name such as 'v1.2'."""

    def complete(path: Path) -> None:
        whole = path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)
        if whole != path and whole.exists():
            answers = {"Replace": lambda: then(whole), "Cancel": None}
            ask(parent, f"'{whole.name}' already exists. Replace it?", "", answers, 1)
        else:
            then(whole)

    kinds = {f"{noun.title()}s (*{suffix})": suffix}
    ask_where_to_save(parent, f"Save {noun}", stem, kinds, complete)


def _dialog(
    parent: QWidget, title: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, last_folder(), ";;".join(kinds))
    dialog.fileSelected.connect(lambda name: remember_folder(Path(name)))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    return dialog
