"""The two views of a file in the import dialog: as a table, and as it is written."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.engine.data.table import Kind
from workbench.figures.style import ACCENT_TINT, on_screen
from workbench.gui.widgets.grid import RowsModel
from workbench.gui.widgets.items import DISPLAY

_KINDS = {Kind.NUMERIC: "numbers", Kind.NOMINAL: "labels", Kind.DATE: "dates", Kind.TEXT: "text"}
_MOST_CHARACTERS = 400


class PreviewModel(RowsModel):
    """Each heading says what kind of column was found, since that is what may go wrong."""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role == DISPLAY and orientation is Qt.Orientation.Horizontal:
            return f"{self.columns[section].name}\n{_KINDS[self.columns[section].kind]}"
        return super().headerData(section, orientation, role)


class Excerpt(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("The file's lines")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def show_lines(self, lines: dict[int, str], marked: int) -> None:
        numbers = sorted(lines)
        digits = len(str(max(numbers, default=0)))
        shown = (" ".join(lines[number][:_MOST_CHARACTERS].splitlines()) for number in numbers)
        self.setPlainText(
            "\n".join(f"{n:>{digits}} │ {text}" for n, text in zip(numbers, shown, strict=True))
        )
        marks = []
        if marked in lines:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.document().findBlockByNumber(numbers.index(marked)))
            mark.format.setBackground(on_screen(ACCENT_TINT))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            self.setTextCursor(mark.cursor)
            marks.append(mark)
        self.setExtraSelections(marks)
        self.centerCursor()
