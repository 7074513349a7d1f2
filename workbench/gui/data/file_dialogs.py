"""Asking for a file without blocking. `kinds` maps each filter to its suffix."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.gui.recent import recent_files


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


def _dialog(
    parent: QWidget, title: str, kinds: dict[str, str], then: Callable[[Path], None]
) -> QFileDialog:
    folder = next((str(file.parent) for file in recent_files()), "")
    dialog = QFileDialog(parent, title, folder, ";;".join(kinds))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    return dialog
