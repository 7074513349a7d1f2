"""Words for the user. Qt would read them as HTML or as shortcuts; these keep them as text."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QMainWindow, QMessageBox, QPushButton, QWidget

from workbench.figures.style import literal
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.theme import Look, styled

Level = Literal["info", "warning", "error"]


class _WrappingLabel(QLabel):
    """The height of its lines, at the width that it has, is its least height.

    Qt's own label claims to fit on one line, and tells its true height only to a layout that asks.
    Splitters, tabs and windows do not, and so they print it over its neighbours.
    """

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self._width = 0

    def hasHeightForWidth(self) -> bool:
        return False

    def sizeHint(self) -> QSize:
        return self._with_every_line(super().sizeHint())

    def minimumSizeHint(self) -> QSize:
        return self._with_every_line(super().minimumSizeHint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        earlier, self._width = self._width, self.width()
        if not earlier or self.heightForWidth(earlier) != self.heightForWidth(self._width):
            self.updateGeometry()

    def _with_every_line(self, size: QSize) -> QSize:
        return QSize(size.width(), self.heightForWidth(self._width)) if self._width else size


def label(text: str = "", look: Look | None = None, *, wrap: bool = False) -> QLabel:
    plain = _WrappingLabel() if wrap else QLabel()
    plain.setTextFormat(Qt.TextFormat.PlainText)
    plain.setText(text)
    return styled(plain, look) if look else plain


def tooltip(text: str) -> str:
    """Escapes text for `setToolTip` or a model's ToolTipRole. Long text wraps."""
    return literal(text)


def caption(text: str) -> str:
    """Escapes text for a button, check box, tab or menu item, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


class Notice(QFrame):
    """A tinted strip in a panel, hidden while it has nothing to say. Buttons may join `row`."""

    def __init__(self, text: str = "", level: Level = "info") -> None:
        super().__init__()
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.row = side_by_side((self._label, 1), on=self, margins=(10, 6, 10, 6))
        self.offered: list[QPushButton] = []
        self.say(text, level)

    def offer(self, words: str, act: Callable[[], object]) -> None:
        """Adds a button, which stays until something else is said."""
        self.offered.append(push_button(caption(words), lambda: act()))
        self.offered[-1].setAutoDefault(False)
        self.row.addWidget(self.offered[-1])

    def say(self, text: str, level: Level = "info") -> None:
        while self.offered:
            self.offered[-1].hide()
            self.offered.pop().deleteLater()
        self._label.setText(text)
        styled(self, level)
        # Shown with no parent, it would open as a window of its own.
        if not text or self.parentWidget():
            self.setVisible(bool(text))

    def clear(self) -> None:
        self.say("")

    def text(self) -> str:
        return self._label.text()


def ask(
    parent: QWidget,
    question: str,
    details: str,
    answers: Mapping[str, Callable[[], object] | None],
    default: int = 0,
) -> None:
    """Returns at once. The last answer is that of the Escape key."""
    box = _box(parent, QMessageBox.Icon.Question, f"{question}\n\n{details}".strip())
    buttons = [box.addButton(words, QMessageBox.ButtonRole.ActionRole) for words in answers]
    box.setDefaultButton(styled(buttons[default], "primary"))
    box.setEscapeButton(buttons[-1])
    for button, act in zip(buttons, answers.values(), strict=True):
        if act:
            button.clicked.connect(lambda *_, act=act: act())
    box.open()


def show_error(parent: QWidget | None, message: str) -> QMessageBox:
    """Returns at once: the box blocks the window, but not the caller."""
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.open()
    return box


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Ensemble Workbench", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def main_window(widget: QWidget) -> QWidget:
    """It outlives the dialogs that belong to it."""
    parent = widget.parentWidget()
    return main_window(parent) if parent else widget


def announce(widget: QWidget, words: str) -> None:
    """Shows the words in the status bar for a while."""
    if isinstance(window := main_window(widget), QMainWindow):
        window.statusBar().showMessage(words, 8000)
