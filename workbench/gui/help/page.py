"""One page of the manual, set in the window's own look."""

import re
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QImage,
    QImageReader,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from workbench.gui.help.manual import markdown, sections
from workbench.gui.widgets.theme import colours
from workbench.paths import DOCS

_MARGIN = 22
_TEXT_PIXELS = 14
_HEADING_PIXELS = {1: 24, 2: 18}
_PICTURE_STEP = 40
"""Pictures are scaled anew only when their room changes by this much."""
_MOST_MARKS = 300
_LINE_CHARACTERS = 45


class PageView(QTextBrowser):
    """It follows no link itself, and loads nothing but the manual's own pictures."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.page = ""
        self._picture_room = 0
        self.document().setDocumentMargin(_MARGIN)
        self.document().setUndoRedoEnabled(False)

    def show_page(self, page: str) -> None:
        self.page, self._picture_room = page, self._room()
        self.setExtraSelections([])
        document, font = self.document(), self.font()
        font.setPixelSize(_TEXT_PIXELS)
        document.setLayoutEnabled(False)
        document.setDefaultFont(font)
        features = QTextDocument.MarkdownFeature
        document.setMarkdown(
            markdown(page), features.MarkdownDialectGitHub | features.MarkdownNoHTML
        )
        named, anchors = colours(), (section.anchor for section in sections(page))
        for block in _blocks(document):
            _set_block(block, named)
            self._set_fragments(block, next(anchors) if _level(block) else "", named)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _set_table(frame, named)
        document.setLayoutEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, words: Sequence[str], anchor: str) -> None:
        """Marks the words, and brings the first one of that section into view."""
        fill = QColor(colours()["mark"])
        marks: list[QTextEdit.ExtraSelection] = []
        pattern = re.compile("|".join(map(re.escape, words)), re.IGNORECASE)
        order = [section.anchor for section in sections(self.page)]
        start = [block for block in _blocks(self.document()) if _level(block)][order.index(anchor)]
        for block in _blocks(self.document()):
            for match in pattern.finditer(block.text()):
                if block.position() >= start.position() and len(marks) < _MOST_MARKS:
                    marks.append(mark := QTextEdit.ExtraSelection())
                    mark.cursor = _span(block, block.position() + match.start(), len(match[0]))
                    mark.format.setBackground(fill)
        self.setExtraSelections(marks)
        if marks and (top := self.cursorRect(marks[0].cursor).top()) > 0.8 * self.height():
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + top - self.height() // 3)

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        return None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.page and "![" in markdown(self.page) and self._room() != self._picture_room:
            self._set_again()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.PaletteChange and self.page:
            self._set_again()

    def _set_again(self) -> None:
        bar = self.verticalScrollBar()
        share = bar.value() / max(bar.maximum(), 1)
        self.show_page(self.page)
        bar.setValue(round(share * self.scroll_range()))

    def scroll_range(self) -> int:
        self.document().size()  # Qt lays a long page out bit by bit, unless asked for its size.
        return self.verticalScrollBar().maximum()

    def _room(self) -> int:
        room = self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width() - 4
        return max(room // _PICTURE_STEP, 1) * _PICTURE_STEP

    def _set_fragments(self, block: QTextBlock, anchor: str, named: dict[str, str]) -> None:
        for part in block.textFormats():
            look = part.format
            if look.isImageFormat():
                look = look.toImageFormat()
                picture = self._picture(look.name())
                self.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(look.name()), picture
                )
                look.setWidth(picture.deviceIndependentSize().width())
                look.setHeight(picture.deviceIndependentSize().height())
            elif anchor:
                look.clearProperty(QTextFormat.Property.FontSizeAdjustment)
                pixels = _HEADING_PIXELS.get(_level(block), _TEXT_PIXELS + 1)
                look.setProperty(QTextFormat.Property.FontPixelSize, pixels)
                look.setAnchor(True)
                look.setAnchorNames([anchor])
            elif look.fontFixedPitch() or _is_code(block):
                fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
                look.setFontFamilies([fixed.family()])
                look.clearProperty(QTextFormat.Property.FontPointSize)
                look.setProperty(QTextFormat.Property.FontPixelSize, _TEXT_PIXELS - 1)
            if look.fontWeight() > QFont.Weight.Normal:
                look.setFontWeight(QFont.Weight.DemiBold)
            if look.anchorHref():
                look.setForeground(QColor(named["accent"]))
            _span(block, block.position() + part.start, part.length).setCharFormat(look)

    def _picture(self, name: str) -> QImage:
        picture, ratio = QImageReader(str(DOCS / name)).read(), self.devicePixelRatioF()
        width = round(min(picture.width(), self._picture_room) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _span(block: QTextBlock, start: int, length: int) -> QTextCursor:
    cursor = QTextCursor(block)
    cursor.setPosition(start)
    cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def _level(block: QTextBlock) -> int:
    return block.blockFormat().headingLevel()


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _set_block(block: QTextBlock, named: dict[str, str]) -> None:
    look, cursor = block.blockFormat(), QTextCursor(block)
    if cursor.currentTable():
        return
    if _is_code(block):
        look.setNonBreakableLines(False)
        look.setBackground(QColor(named["canvas"]))
        look.setTopMargin(0)
        look.setBottomMargin(0)
    else:
        look.setTopMargin(22 if _level(block) > 1 else 3 if block.textList() else 10)
        look.setBottomMargin(3 if block.textList() else 10)
        look.setLineHeight(3, look.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(look)


def _wanted_characters(table: QTextTable, column: int) -> float:
    """Short cells get a line each, and long ones a little more room than that."""
    cells = (table.cellAt(row, column) for row in range(table.rows()))
    longest = max(cell.lastPosition() - cell.firstPosition() for cell in cells)
    return 6 + min(longest, 14 + longest / 3)


def _set_table(table: QTextTable, named: dict[str, str]) -> None:
    look = table.format()
    look.setBorderCollapse(True)
    look.setBorder(1)
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(QColor(named["edge"]))
    look.setCellSpacing(0)
    look.setCellPadding(5)
    look.setTopMargin(6)
    look.setBottomMargin(6)
    wants = [_wanted_characters(table, column) for column in range(table.columns())]
    if sum(wants) > _LINE_CHARACTERS:  # Qt would share the room equally among long columns.
        share = QTextLength.Type.PercentageLength
        look.setColumnWidthConstraints([QTextLength(share, 99 * n / sum(wants)) for n in wants])
    table.setFormat(look)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        heading = cell.format()
        heading.setBackground(QColor(named["canvas"]))
        cell.setFormat(heading)
