"""Asking for files without blocking."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.engine.runtime.errors import Held
from workbench.engine.runtime.outputs import Content, content_of, same_file
from workbench.gui.background.remedies import if_held
from workbench.gui.preferences import last_folder, remember_folder
from workbench.gui.widgets.messages import ask, main_window

Mode = QFileDialog.FileMode
TABLE_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".arff": "ARFF"}
_NOT_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*\n', "_"))
_LONGEST_STEM = 80
_inputs: set[Path] = set()


def note_inputs(*paths: Path | str) -> None:
    """Remembers files that were opened, so that saving over one can be warned of."""
    _inputs.update(Path(path).absolute() for path in paths)


def ask_which_to_open(
    parent: QWidget, title: str, filters: str, then: Callable[[Path], object]
) -> None:
    ask_for_paths(parent, title, filters, Mode.ExistingFile, lambda paths: then(paths[0]))


def ask_for_paths(
    parent: QWidget, title: str, filters: str, mode: Mode, then: Callable[[list[Path]], object]
) -> None:
    def take(paths: list[Path]) -> None:
        note_inputs(*paths)
        then(paths)

    dialog = _dialog(parent, title, filters, take)
    dialog.setFileMode(mode)
    dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, formats: dict[str, str], then: Callable[[Path], object]
) -> None:
    """`formats` gives the words for each suffix. A name with none of them gets the chosen one."""
    suffixes = {f"{words} (*{suffix})": suffix for suffix, words in formats.items()}
    suffix = next(iter(formats))

    def complete(paths: list[Path]) -> None:
        path = paths[0]
        if path.suffix.lower() not in formats:  # Qt adds none to a name like 'v1.2'.
            path = path.with_name(path.name + suffixes.get(dialog.selectedNameFilter(), suffix))
        home = main_window(parent)
        # The format that was chosen comes first.
        again = {path.suffix.lower(): "", **formats}
        rename = partial(ask_where_to_save, home, title, formats=again, then=then)
        _ask_before_replacing(parent, path, lambda: save_or_offer(home, path, then, rename))

    dialog = _dialog(parent, title, ";;".join(suffixes), complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The system's question comes before the suffix is added, and does not say what would be lost.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(stem.translate(_NOT_IN_NAMES)[:_LONGEST_STEM] + suffix)
    dialog.open()


def ask_where_to_keep(
    parent: QWidget, noun: str, stem: str, suffix: str, then: Callable[[Path], None]
) -> None:
    """Asks where to save a model or a project."""
    ask_where_to_save(parent, f"Save {noun}", stem, {suffix: f"{noun.title()}s"}, then)


def save_or_offer(
    parent: QWidget, path: Path, save: Callable[[Path], object], rename: Callable[[str], object]
) -> None:
    """Starts a save. If the file proves to be held, `rename` can be given a stem that is free."""

    def offer(error: Held) -> None:
        answers = {
            "Try Again": lambda: save_or_offer(parent, path, save, rename),
            "Choose Another Name…": lambda: rename(_free_stem(path)),
            "Cancel": None,
        }
        ask(parent, f"'{path.name}' was not saved.", str(error), answers)

    with if_held(offer):
        save(path)


def _free_stem(path: Path) -> str:
    stems = (f"{path.stem[: _LONGEST_STEM - 8]} ({number})" for number in count(2))
    return next(stem for stem in stems if not content_of(path.with_stem(stem)))


def _ask_before_replacing(parent: QWidget, path: Path, write: Callable[[], object]) -> None:
    if not (content := content_of(path)):
        write()
        return
    question = f"'{path.name}' already exists. Replace it?"
    if any(same_file(path, opened) for opened in _inputs):
        question = f"'{path.name}' is a file that you opened in this window. Replace it?"
    loss = "What it holds now" if content is Content.OTHER else f"It is {content.value}, which"
    ask(parent, question, f"{loss} would be lost for good.", {"Replace": write, "Cancel": None}, 1)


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
