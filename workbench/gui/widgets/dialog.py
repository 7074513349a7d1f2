"""What every dialog shares."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QVBoxLayout, QWidget

from workbench.gui.widgets.layouts import Part, stacked
from workbench.gui.widgets.screen import keep_on_screen
from workbench.gui.widgets.scrolling import Scroller, settle_layouts
from workbench.gui.widgets.tab_order import move_focus
from workbench.gui.widgets.theme import GAP, styled

Button = QDialogButtonBox.StandardButton
_MARGIN = 18


class Dialog(QDialog):
    """It grows to hold its content as far as the screen allows, and is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._body: Scroller | None = None
        self._snug = False
        self._needed = QSize()

    def button_box(self, buttons: Button) -> QDialogButtonBox:
        """Cancel and Close already work."""
        box = QDialogButtonBox(buttons)
        box.rejected.connect(self.reject)
        return box

    def lay_out(self, *parts: Part) -> QVBoxLayout:
        """Fills the dialog with a column of these parts.

        The last has the buttons, and stays in sight. The others, whose column this returns,
        scroll if the screen is too small for them.
        """
        column = stacked(*parts[:-1], on=(content := QWidget()), spacing=GAP)
        self._body = Scroller(content)
        stacked((self._body, 1), parts[-1], on=self, spacing=GAP, margins=(_MARGIN, 16) * 2)
        return column

    def open_at_width(self, width: int) -> None:
        """Its height then follows its content."""
        self._snug = True
        self.resize(width, self.sizeHint().height())

    def accept_button(self, buttons: QDialogButtonBox, words: str) -> QPushButton:
        """Adds the button that does the dialog's job, which Enter presses too."""
        button = buttons.addButton(words, QDialogButtonBox.ButtonRole.AcceptRole)
        styled(button, "primary").setDefault(True)
        return button

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        for _ in range(2):  # Wrapped text knows its height only once it has been given its width.
            settle_layouts()
            self._fit()
        super().showEvent(event)
        keep_on_screen(self)

    def _fit(self) -> None:
        """Only a change in what the content needs overrules the size that the user gave it."""
        if not (self._body and self.isVisible()):
            return
        body = self._body
        needed = body.least_size
        if self._snug:
            needed.setHeight(body.sizeHint().height())
        needed += QSize(2 * _MARGIN, self.sizeHint().height() - body.sizeHint().height())
        if needed != self._needed:
            enlarged = self._needed.isValid() and self.height() > self._needed.height()
            kept = QSize(self.width(), 0) if self._snug and not enlarged else self.size()
            self._needed = needed
            keep_on_screen(self, needed.expandedTo(kept))
