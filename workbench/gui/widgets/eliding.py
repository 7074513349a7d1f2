"""One line of text that ends in an ellipsis where it has too little room."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QToolTip,
)

from workbench.gui.widgets.messages import tooltip

Worded = QLabel | QCheckBox | QPushButton


class Elider(QObject):
    """It changes only what is painted. Pointing at the widget shows the whole text."""

    def __init__(self, widget: Worded) -> None:
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.Paint, QEvent.Type.ToolTip):
            return False
        assert isinstance(widget, Worded)
        lacking = widget.sizeHint().width() - widget.width()
        if lacking <= 0:
            return False
        if isinstance(event, QHelpEvent):
            whole = tooltip(widget.text()) + widget.toolTip()
            QToolTip.showText(event.globalPos(), whole, widget)
        else:
            metrics = widget.fontMetrics()
            room = metrics.horizontalAdvance(widget.text()) - lacking
            _paint(widget, metrics.elidedText(widget.text(), Qt.TextElideMode.ElideRight, room))
        return True


def _paint(widget: Worded, text: str) -> None:
    painter = QStylePainter(widget)
    if isinstance(widget, QLabel):
        painter.drawText(widget.contentsRect(), widget.alignment(), text)
    else:
        widget.initStyleOption(option := QStyleOptionButton())
        option.text = text
        kinds = QStyle.ControlElement
        kind = kinds.CE_CheckBox if isinstance(widget, QCheckBox) else kinds.CE_PushButton
        painter.drawControl(kind, option)
    painter.end()
