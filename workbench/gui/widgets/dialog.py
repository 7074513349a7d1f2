"""What every dialog shares."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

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
