"""The page that the window opens on: every way to get a table in."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from workbench.engine.data.examples import EXAMPLES, Example
from workbench.gui.widgets.messages import caption, label, tooltip
from workbench.gui.widgets.theme import GAP, icon, styled

PAGE_WIDTH = 940
CENTRE = Qt.AlignmentFlag.AlignCenter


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
        self._recent = QVBoxLayout()
        self._recent.setSpacing(4)
        self._no_recent = label("Files that you open will be listed here.", "muted")

        start = QHBoxLayout()
        start.setSpacing(GAP)
        start.addWidget(self._drop_zone(), 3)
        start.addWidget(self._recent_card(), 2)
        tiles = QHBoxLayout()
        tiles.setSpacing(GAP)
        for tile in self.example_buttons.values():
            tiles.addWidget(tile, 1)

        page = QWidget()
        page.setFixedWidth(PAGE_WIDTH)
        column = QVBoxLayout(page)
        column.addLayout(_masthead())
        column.addSpacing(22)
        column.addLayout(start)
        column.addSpacing(22)
        examples = QHBoxLayout()
        examples.addWidget(label("Or try an example", "heading"), 1)
        examples.addWidget(self.tutorial_button)
        column.addLayout(examples)
        column.addLayout(tiles)
        QVBoxLayout(self).addWidget(page, alignment=CENTRE)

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
        zone = styled(QFrame(), "drop")
        zone.setMinimumHeight(220)
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(self.open_button)
        for button in (self.paste_button, self.study_button):
            button.setFixedHeight(self.open_button.sizeHint().height())
            buttons.addWidget(button)
        buttons.addStretch()
        column = QVBoxLayout(zone)
        column.addStretch()
        column.addWidget(label("Drop a data file here", "lead"), alignment=CENTRE)
        kinds = "CSV, Excel or ARFF, with one row a case and one column to predict"
        column.addWidget(label(kinds, "muted"), alignment=CENTRE)
        column.addSpacing(14)
        column.addLayout(buttons)
        column.addSpacing(14)
        saved = "A saved project or model opens here too, and a folder starts a study."
        column.addWidget(label(saved, "muted"), alignment=CENTRE)
        column.addStretch()
        return zone

    def _recent_card(self) -> QFrame:
        card = styled(QFrame(), "card")
        column = QVBoxLayout(card)
        column.setContentsMargins(18, 16, 18, 16)
        column.addWidget(label("Recent files", "heading"))
        column.addWidget(self._no_recent)
        column.addLayout(self._recent)
        column.addStretch()
        return card

    def _tile(self, example: Example) -> QPushButton:
        tile = styled(QPushButton(), "tile")
        tile.setAccessibleName(example.name)
        tile.setAccessibleDescription(example.question)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        tile.setFixedHeight(112)
        tile.clicked.connect(partial(self.example_chosen.emit, example))
        column = QVBoxLayout(tile)
        column.setContentsMargins(14, 12, 10, 12)
        column.addWidget(label(example.name, "heading"))
        column.addWidget(label(example.question, wrap=True))
        column.addStretch()
        column.addWidget(label(example.size, "muted"))
        return tile


def _masthead() -> QHBoxLayout:
    logo = QLabel()
    logo.setPixmap(icon("workbench").pixmap(56))
    words = QVBoxLayout()
    words.setSpacing(2)
    words.addWidget(label("Ensemble Workbench", "title"))
    purpose = "Combine classifiers, keep the ones that matter, and see how well they really do."
    words.addWidget(label(f"{purpose} Your data stays on this computer.", "muted"))
    row = QHBoxLayout()
    row.setSpacing(16)
    row.addWidget(logo)
    row.addLayout(words, 1)
    return row
