"""Tests need no screen, and keep away from the user's own settings and log."""

import gc
import os

import platformdirs
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from workbench.gui.widgets.theme import apply_theme

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def qapp(qapp):
    apply_theme(qapp)
    yield qapp
    qapp.clipboard().clear()  # With no screen, Qt crashes at exit if it holds a copy.


@pytest.fixture(autouse=True)
def _private_home(request, tmp_path_factory, monkeypatch):
    if "qapp" in request.fixturenames:
        home = tmp_path_factory.mktemp("home")
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
        for place in ("user_log_path", "user_state_path"):
            monkeypatch.setattr(platformdirs, place, lambda *_, **__: home)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """As in the program, Qt's garbage is collected on the GUI thread: elsewhere that crashes."""
    if "qapp" not in item.fixturenames:
        return (yield)
    gc.disable()
    try:
        return (yield)
    finally:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(1)
        gc.enable()
