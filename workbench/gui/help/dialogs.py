"""The log, and the credits."""

from importlib import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.gui.log import log_file
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.fields import text_view
from workbench.gui.widgets.messages import label

_ABOUT = """<h3>Ensemble Workbench {version}</h3>
<p>Stacking and ensemble pruning for people who do not program. It works offline.</p>
<p>Stacking and diversity follow Lanes et al. (2017). Pruning follows Hu et al. (2019).</p>
<p>Free software under the MIT licence. It uses Qt under the LGPL, and the Inter font under the
Open Font License.</p>"""


def show_about(parent: QWidget) -> None:
    try:
        version = metadata.version("ensemble-workbench")
    except metadata.PackageNotFoundError:  # A checkout that was never installed.
        version = ""
    box = QMessageBox(parent, text=_ABOUT.format(version=version))
    box.setWindowTitle("About Ensemble Workbench")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class LogDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Log")
        file = log_file()
        place = label(f"This is the end of {file}", "muted", wrap=True)
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.view = text_view("Log")
        self.view.setPlaceholderText("Nothing has been logged.")
        if file.exists():
            self.view.setPlainText(file.read_text(encoding="utf-8", errors="replace")[-50_000:])
        self.view.moveCursor(QTextCursor.MoveOperation.End)
        buttons = self.button_box(Button.Close)
        self.lay_out(place, self.view, buttons)
        self.resize(820, 480)
