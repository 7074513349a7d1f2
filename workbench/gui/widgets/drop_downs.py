"""Lists to pick one thing from."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, QSize, QStringListModel, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QListView, QStyle, QStyleOptionComboBox, QStylePainter

_MOST_MEASURED, _FRAME, _WIDEST = 50, 40, 420


class _ElidingChoice(QComboBox):
    """An entry that is too long for it ends in an ellipsis. Its list shows more."""

    def paintEvent(self, event: object) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(kind, option, field, self).width()
        words = self.placeholderText() if self.currentIndex() < 0 else self.currentText()
        option.currentText = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(kind, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()


class DropDown(_ElidingChoice):
    """Long names never widen the window; and scrolling past it does not change it."""

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__()
        self._filled: list[tuple[object, str]] = []
        """A wide table gives thousands of entries, which an edit seldom changes."""
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(20)

    def fill(self, choices: Iterable[tuple[object, str]], current: object = None) -> None:
        """Lists (value, words) pairs with no signal, and selects `current` or else the first."""
        with QSignalBlocker(self):
            if (choices := list(choices)) != self._filled or len(choices) != self.count():
                self._filled = choices
                self.clear()
                for value, words in choices:
                    self.addItem(words, value)
            self.setCurrentIndex(max(self.findData(current), 0))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """It would like to show its longest entry whole, but can do with `characters`."""
        size = super().sizeHint()
        entries = map(self.itemText, range(min(self.count(), _MOST_MEASURED)))
        longest = max(map(self.fontMetrics().horizontalAdvance, entries), default=0)
        return size.expandedTo(QSize(min(longest + _FRAME, _WIDEST), 0))

    def minimumSizeHint(self) -> QSize:
        """Qt's own does not follow an entry whose words change."""
        whole = self.sizeAdjustPolicy() is QComboBox.SizeAdjustPolicy.AdjustToContents
        return self.sizeHint() if whole else super().minimumSizeHint()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class NameChoice(_ElidingChoice):
    """For users' names, of which there may be tens of thousands."""

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        # Left alone, Qt would measure every name.
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(20)
        self.setView(QListView(uniformItemSizes=True))
        self._names = QStringListModel(self)
        self.setModel(self._names)

    def offer(self, names: list[str], chosen: str) -> None:
        self._names.setStringList(names)
        self.setCurrentIndex(names.index(chosen))
