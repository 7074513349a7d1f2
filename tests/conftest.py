"""Every test runs without a screen, away from the user's own files, and must end its threads."""

import gc
import os

import platformdirs
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from workbench.gui.theme import apply_theme

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def qapp(qapp):
    apply_theme(qapp)
    return qapp


@pytest.fixture(autouse=True)
def _qt_housekeeping(request, monkeypatch):
    if "qapp" not in request.fixturenames:
        yield
        return
    home = request.getfixturevalue("tmp_path_factory").mktemp("home")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    monkeypatch.setattr(platformdirs, "user_log_path", lambda *_, **__: home)
    # As in the program: the collector would crash if it met Qt objects on a worker thread.
    gc.disable()
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
