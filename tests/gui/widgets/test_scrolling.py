from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.scrolling import Scroller


class Contrary(QWidget):
    """Whenever it fits it asks for more, and whenever it has more it asks for less."""

    asked = 0

    def minimumSizeHint(self):
        self.asked += 1
        return QSize(50, 500 if self.height() < 500 and self.asked < 300 else 50)


def test_content_that_never_settles_is_not_resized_without_end(qtbot):
    qtbot.addWidget(scroller := Scroller(content := Contrary()))
    scroller.resize(200, 200)
    scroller.show()
    content.asked = 0
    content.resize(190, 100)
    assert 0 < content.asked < 50
