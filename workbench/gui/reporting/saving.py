"""Asks where to save, writes in the background, and says when that is done."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import JobRunner
from workbench.gui.widgets.file_dialogs import ask_where_to_save
from workbench.gui.widgets.messages import announce, main_window


def save_in_background(
    parent: QWidget,
    jobs: JobRunner,
    title: str,
    stem: str,
    formats: dict[str, str],
    write: Callable[[Path, Progress], object],
) -> None:
    def start(path: Path) -> None:
        jobs.save(path, partial(write, path), lambda _: announce(home, f"Saved as {path.name}."))

    home = main_window(parent)
    ask_where_to_save(parent, title, stem, formats, start)
