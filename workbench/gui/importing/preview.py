"""The two views of a file in the import dialog: as a table, and as it is written."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.engine.data.table import Kind
from workbench.figures.style import ACCENT_TINT, on_screen
from workbench.gui.widgets.grid import RowsModel
from workbench.gui.widgets.items import DISPLAY

_KINDS = {Kind.NUMERIC: "numbers", Kind.NOMINAL: "labels", Kind.DATE: "dates", Kind.TEXT: "text"}
PARTS = {"first_line": "Header", "first_row": "First row", "last_row": "Last row"}
"""The lines that the user can point out, by the option that each sets."""
_MOST_CHARACTERS = 400


class PreviewModel(RowsModel):
    """Each heading says what kind of column was found, since that is what may go wrong."""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role == DISPLAY and orientation is Qt.Orientation.Horizontal:
            return f"{self.columns[section].name}\n{_KINDS[self.columns[section].kind]}"
        return super().headerData(section, orientation, role)


class Excerpt(QPlainTextEdit):
    """The file's lines. A click or an arrow key selects one."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("The file's lines")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        flags = self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(flags)
        self._numbers: list[int] = []
        self.cursorPositionChanged.connect(self._mark)

    @property
    def selected_line(self) -> int:
        """Its number in the file, or 0 if there is none."""
        return self._numbers[self.textCursor().blockNumber()] if self._numbers else 0

    def show_lines(self, lines: dict[int, str], marked: int, table: tuple[int, int, int]) -> None:
        """Select the line `marked`, and name the `table`'s header, first row and last row."""
        scrolled, self._numbers = self.verticalScrollBar().value(), sorted(lines)
        parts = dict(zip(table, PARTS.values(), strict=True))
        digits = len(str(max(lines, default=0)))
        self.setPlainText(
            "\n".join(
                f"{parts.get(n, ''):9} {n:>{digits}} │ "
                + " ".join(lines[n][:_MOST_CHARACTERS].splitlines())
                for n in self._numbers
            )
        )
        self.verticalScrollBar().setValue(scrolled)
        if marked in lines:
            block = self.document().findBlockByNumber(self._numbers.index(marked))
            self.setTextCursor(QTextCursor(block))
        self._mark()

    def _mark(self) -> None:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self.textCursor().block())
        mark.format.setBackground(on_screen(ACCENT_TINT))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([mark])
