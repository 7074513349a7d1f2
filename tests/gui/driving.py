"""What a user does to the window, beyond a click."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit


def action(window, start):
    return next(a for a in window.findChildren(QAction) if a.text().startswith(start))


def drop(window, *files):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(window, kind(QPointF(50, 200), *how))


def name_file(dialog, path):
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def answer(box, words):
    (button,) = (button for button in box.buttons() if button.text() == words)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def pick(choice, start):
    """With the arrow keys, in a drop-down list."""
    assert choice.isVisible()
    wanted = choice.findText(start, Qt.MatchFlag.MatchStartsWith)
    assert wanted >= 0, [choice.itemText(at) for at in range(choice.count())]
    while (at := choice.currentIndex()) != wanted:
        QTest.keyClick(choice, Qt.Key.Key_Down if at < wanted else Qt.Key.Key_Up)
        assert choice.currentIndex() != at


def open_tab(tabs, page):
    bar = tabs.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(tabs.indexOf(page)).center())
    assert page.isVisible()


def centre_of(grid, row, column):
    """Where to click a tile."""
    return grid.mapFromScene(grid.getViewBox().mapViewToScene(QPointF(column + 0.5, row + 0.5)))
