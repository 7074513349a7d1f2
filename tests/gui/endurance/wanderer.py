"""A user who does anything at all: it finds the controls by itself, so new ones are covered."""

import random
from collections import Counter, deque

from PySide6.QtCore import QPoint, Qt, QThread, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QScrollBar,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from tests.gui.driving import drop, name_file

LEFT = Qt.MouseButton.LeftButton
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Space)
WORDS = ("", "0", "2", "-1", "0.5", "1e300", "nan", "a", "<b>x</b>", "=1+1", "a&b", "50%_{a}")


class Wanderer:
    def __init__(self, seed, folder):
        self.done = Counter()
        self.trail = deque(maxlen=25)
        """The last actions, to find the way back to a fault."""
        self._random, self._folder = random.Random(seed), folder
        self._handlers = {
            QAbstractButton: self._press,
            QComboBox: self._choose,
            QTabBar: self._turn_tab,
            QAbstractItemView: self._point_in,
            QGraphicsView: self._point_in,
            QAbstractSpinBox: self._type,
            QLineEdit: self._type,
            QAbstractSlider: self._key,
        }

    def act(self, window):
        # Qt runs some of its menus and boxes in a loop of its own, which only a timer can reach.
        inside, level = QTimer(interval=20), _loop_level()
        inside.timeout.connect(lambda: _loop_level() > level and self.act(window))
        inside.start()
        try:
            self._act_once(window)
        finally:
            inside.stop()

    def _act_once(self, window):
        popup, modal = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            self._use_popup(popup)
        elif isinstance(modal, QFileDialog):
            self._answer_file_dialog(modal)
        elif modal:
            self._use_dialog(modal)
        elif others := [w for w in QApplication.topLevelWidgets() if w.isVisible() and w != window]:
            self._use_dialog(others[0])
        else:
            self._use_window(window)

    def _note(self, kind, detail=""):
        self.done[kind] += 1
        self.trail.append(f"{kind} {detail}")

    def _use_window(self, window):
        """By chance alone it would seldom get as far as a result, so the main steps count more."""
        panels, chance = window.panels, self._random.random()
        running = panels and panels.running
        if not self.done["undo"] and self._trigger_named(window, "Undo"):
            return  # The first chance of each rare step is taken, or a short walk could miss it.
        if running and (chance > 0.9 or not self.done["stop"]):
            self._trigger_named(window, "Stop")
        elif chance < (0.06 if running else 0.001) or (running and not self.done["close in a run"]):
            self._note("close in a run" if running else "close")
            window.close()
        elif chance < 0.03 or not (panels and panels.isVisible()):
            files = self._random.sample(self._files(), self._random.choice((1, 1, 1, 2)))
            self._note("open", files)
            drop(window, *files)
        elif chance < 0.07:
            self._trigger_named(window, "Run")
        elif chance < 0.09:
            self._trigger_named(window, self._random.choice(("Undo", "Undo", "Redo")))
        elif chance < 0.17:
            self._trigger(self._random.choice(_commands(window.menuBar())))
        else:
            self._use_a_control(window)

    def _use_dialog(self, dialog):
        if self._random.random() < 0.1:
            self._note("dismiss", type(dialog).__name__)
            dialog.close()
        else:
            self._use_a_control(dialog)

    def _use_popup(self, popup):
        commands = _commands(popup) if isinstance(popup, QMenu) else []
        popup.hide()
        if commands:
            self._trigger(self._random.choice(commands))

    def _answer_file_dialog(self, dialog):
        """It never browses, so it stays in its own folder."""
        if self._random.random() < 0.2:
            self._note("dismiss", dialog.windowTitle())
            dialog.reject()
            return
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self._folder
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self._folder / f"saved {self.done.total()}"
        else:
            path = self._random.choice(self._files())
        self._note("name a file", f"{dialog.windowTitle()}: {path.name}")
        name_file(dialog, path)

    def _files(self):
        return sorted(p for p in self._folder.iterdir() if p.is_file() and p.name[0] != ".")

    def _trigger_named(self, window, start):
        for action in _commands(window.menuBar()):
            if action.text().replace("&", "").startswith(start):
                self._note(start.lower())
                action.trigger()
                return True
        return False

    def _trigger(self, action):
        self._note("menu", action.text())
        action.trigger()

    def _use_a_control(self, top):
        controls = [
            (widget, handler)
            for widget in top.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and not isinstance(widget, QScrollBar)
            for kind, handler in self._handlers.items()
            if isinstance(widget, kind)
        ]
        if controls:
            widget, handler = self._random.choice(controls)
            words = widget.text() if isinstance(widget, QAbstractButton) else ""
            self._note("control", f"{type(widget).__name__} {words or widget.accessibleName()}")
            handler(widget)

    def _press(self, button):
        # A check box answers only on its mark and words, which are at the left.
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def _choose(self, choice):
        key = self._random.choice(KEYS[:2])
        for _ in range(self._random.randint(1, 4)):
            if isValid(choice):
                QTest.keyClick(choice, key)

    def _turn_tab(self, bar):
        if bar.count():
            tab = bar.tabRect(self._random.randrange(bar.count()))
            QTest.mouseClick(bar, LEFT, pos=tab.center())

    def _point_in(self, view):
        port, pick = view.viewport(), self._random
        # Mostly near the top, where even a short list has rows.
        at = QPoint(int(port.width() * pick.random()), int(port.height() * pick.random() ** 2))
        QTest.mouseMove(port, at)
        QTest.mouseClick(port, LEFT, pos=at)
        chance = pick.random()
        if not isValid(view) or QApplication.activeModalWidget() not in (None, view.window()):
            return
        if chance < 0.2:
            QTest.mouseDClick(port, LEFT, pos=at)
            QTest.mouseRelease(port, LEFT, pos=at)
        elif chance < 0.45:
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, port.mapToGlobal(at))
            QApplication.sendEvent(port, event)
        elif chance < 0.65:
            self._key(view)

    def _key(self, widget):
        QTest.keyClick(widget, self._random.choice(KEYS))

    def _type(self, field):
        field.selectAll()
        QTest.keyClicks(field, self._random.choice(WORDS))
        QTest.keyClick(field, self._random.choice((Qt.Key.Key_Tab, Qt.Key.Key_Return, *KEYS[:2])))


def _commands(menu):
    found = []
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            found += _commands(action.menu()) if action.menu() else [action]
    return found


def _loop_level():
    return QThread.currentThread().loopLevel()
