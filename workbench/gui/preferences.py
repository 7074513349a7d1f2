"""What is remembered between launches."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

MOST_RECENT = 6


def preferences() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "ensemble-workbench", "window"
    )


def work_folder() -> Path:
    """The folder that holds copies of the user's work."""
    return platformdirs.user_state_path("ensemble-workbench", appauthor=False)


def recent_files() -> list[Path]:
    """Newest first. They are not checked, because a lost network drive would stall the window."""
    stored = preferences().value("recent_files", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def last_folder() -> str:
    """Where the user last opened or saved something."""
    return str(preferences().value("folder", ""))


def remember_folder(path: Path) -> None:
    """Remembers the folder that holds `path`."""
    preferences().setValue("folder", str(path.absolute().parent))


def remember_file(path: Path) -> None:
    remember_folder(path)
    newest_first = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent_files", [str(file) for file in newest_first][:MOST_RECENT])


def forget_files() -> None:
    preferences().remove("recent_files")
