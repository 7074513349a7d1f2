"""The page that the window opens on: every way to get a table in."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from workbench.engine.data.examples import EXAMPLES, Example
from workbench.gui.widgets.cards import Card, drop_zone
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import caption, label, tooltip
from workbench.gui.widgets.theme import GAP, icon, styled

PAGE_WIDTH = 940


class WelcomePage(QWidget):
    file_chosen = Signal(Path)
    example_chosen = Signal(Example)

    def __init__(self) -> None:
        super().__init__()
        self.open_button = styled(QPushButton("Open a file…"), "primary")
        self.paste_button = QPushButton("Paste from a spreadsheet")
        self.study_button = QPushButton("Study many files")
        self.study_button.setToolTip("Stack or prune every table in a folder, and compare them.")
        self.tutorial_button = styled(QPushButton("New here? Take the ten-minute tutorial"), "link")
        self.example_buttons = {example.name: self._tile(example) for example in EXAMPLES}
        self.recent_buttons: list[QPushButton] = []
        self._recent = stacked(spacing=4)
        self._no_recent = label("Files that you open will be listed here.", "muted")

        start = side_by_side((self._drop_zone(), 3), (self._recent_card(), 2), spacing=GAP)
        tiles = side_by_side(spacing=GAP)
        for tile in self.example_buttons.values():
            tiles.addWidget(tile, 1)

        page = QWidget()
        page.setMaximumWidth(PAGE_WIDTH)
        examples = side_by_side((label("Or try an example", "heading"), 1), self.tutorial_button)
        stacked(_masthead(), 22, start, 22, examples, tiles, on=page, margins=(9, 9, 9, 9))
        stacked(None, side_by_side(None, (page, 1000), None), None, on=self)

    def show_recent(self, files: list[Path]) -> None:
        for button in self.recent_buttons:
            button.hide()
            button.deleteLater()
        self.recent_buttons = [styled(QPushButton(), "link") for _ in files]
        for button, file in zip(self.recent_buttons, files, strict=True):
            name = str(Path(file.parent.name, file.name))
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 310)
            button.setText(caption(short))
            button.setToolTip(tooltip(str(file)))
            button.clicked.connect(lambda *_, file=file: self.file_chosen.emit(file))
            self._recent.addWidget(button)
        self._no_recent.setVisible(not files)

    def _drop_zone(self) -> QFrame:
        buttons = self.open_button, self.paste_button, self.study_button
        for button in buttons[1:]:
            button.setFixedHeight(self.open_button.sizeHint().height())
        kinds = "CSV, Excel or ARFF, with one row a case and one column to predict"
        saved = "A saved project or model opens here too, and a folder starts a study."
        zone = drop_zone("Drop a data file here", kinds, buttons, saved)
        zone.setMinimumHeight(220)
        return zone

    def _recent_card(self) -> QFrame:
        return Card("Recent files", self._no_recent, self._recent, None)

    def _tile(self, example: Example) -> QPushButton:
        tile = styled(QPushButton(), "tile")
        tile.setAccessibleName(example.name)
        tile.setAccessibleDescription(example.question)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        tile.setFixedHeight(146)
        tile.clicked.connect(partial(self.example_chosen.emit, example))
        stacked(
            label(example.name, "heading"),
            label(example.question, wrap=True),
            None,
            label(example.size.replace(", ", "\n"), "muted"),
            on=tile,
            margins=(14, 12, 10, 12),
        )
        return tile


def _masthead() -> QHBoxLayout:
    logo = QLabel()
    logo.setPixmap(icon("workbench").pixmap(56))
    purpose = "Combine models, keep the ones that matter, and see how well they really do."
    about = label(f"{purpose} Your data stays on this computer.", "muted", wrap=True)
    words = stacked(label("Ensemble Workbench", "title"), about, spacing=2)
    return side_by_side(logo, (words, 1), spacing=16)
