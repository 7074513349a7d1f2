from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from workbench.gui.background.building import build_soon


def test_parts_get_a_turn_each_and_those_of_a_closed_window_none(qtbot):
    built, owner, gone = [], QObject(), QObject()
    for name, of in (("a", owner), ("b", gone), ("c", owner)):
        build_soon(of, lambda name=name: built.append(name))
    delete(gone)
    seen = set()
    while "c" not in built:
        QApplication.processEvents()
        seen.add("".join(built))
    assert seen - {""} == {"a", "ac"}
