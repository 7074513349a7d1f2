"""What every dialog shares."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QVBoxLayout, QWidget

from workbench.gui.widgets.layouts import Part, stacked
from workbench.gui.widgets.theme import GAP, styled

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def button_box(self, buttons: Button) -> QDialogButtonBox:
        """Cancel and Close already work."""
        box = QDialogButtonBox(buttons)
        box.rejected.connect(self.reject)
        return box

    def lay_out(self, *parts: Part) -> QVBoxLayout:
        """Fills the dialog with a column of these parts."""
        return stacked(*parts, on=self, spacing=GAP, margins=(18, 16, 18, 16))

    def accept_button(self, buttons: QDialogButtonBox, words: str) -> QPushButton:
        """Adds the button that does the dialog's job, which Enter presses too."""
        button = buttons.addButton(words, QDialogButtonBox.ButtonRole.AcceptRole)
        styled(button, "primary").setDefault(True)
        return button
