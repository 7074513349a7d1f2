"""The bars that a result table draws beside its figures."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.figures.style import BLANK, on_screen
from workbench.gui.widgets.items import Index

BAR = Qt.ItemDataRole.UserRole
"""The role under which an item holds its bar's share and colour."""


class Bars(QStyledItemDelegate):
    text_width = 0
    """The room to leave on the right for the figure."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (bar := index.data(BAR)):
            return
        cell = QRectF(option.rect)
        width = cell.width() - self.text_width - 4
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, colour in ((1, BLANK), bar):
            painter.setBrush(on_screen(colour))
            shape = QRectF(cell.left() + 4, cell.center().y() - 4, share * width, 8)
            painter.drawRoundedRect(shape, 3, 3)
        painter.restore()
