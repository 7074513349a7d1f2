"""Regenerates docs/images from the real window: python -m tests.screenshots [FOLDER]"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from workbench.engine.warmup import warm_up
from workbench.gui.background.jobs import JobRunner
from workbench.gui.data.views import COLUMN
from workbench.gui.shell.window import MainWindow
from workbench.gui.widgets.theme import apply_theme, choose_theme

IMAGES = Path(__file__).parents[1] / "docs/images"
EXAMPLE = "Balance scale"
CASE = ("3", "4", "2", "5")
"""As in the tutorial."""


def in_few_colours(picture):
    """Its 256 commonest, which make the file a third of the size."""
    colours, counts = np.unique(np.frombuffer(picture.constBits(), np.uint32), return_counts=True)
    commonest = colours[np.argsort(-counts)[:256]].tolist()
    return picture.convertToFormat(QImage.Format.Format_Indexed8, commonest)


def photograph(app, folder):
    jobs = JobRunner()
    window = MainWindow(jobs)
    window.resize(1366, 700)
    window.show()

    def settle():
        quiet_turns = 0
        while quiet_turns < 20:  # Layouts take a few turns of the event loop to settle.
            app.processEvents()
            time.sleep(0.01)
            quiet_turns = 0 if jobs.running or not window.panels else quiet_turns + 1

    def save(name, height=700):
        window.setFocus()
        settle()
        picture = window.grab(QRect(0, 0, window.width(), height)).toImage()
        in_few_colours(picture).save(str(folder / f"{name}.png"))

    settle()
    window.welcome.example_buttons[EXAMPLE].click()
    settle()
    panels = window.panels
    panels.data.columns.select({"outcome"})
    panels.data.views.tabs.setCurrentIndex(COLUMN)
    save("data")
    for name, panel in (("stack", panels.stack), ("prune", panels.prune)):
        panels.setCurrentWidget(panel)
        panel.run_button.click()
        settle()
        assert panel.result, panel.notice.text()
        save(name)
    panels.setCurrentWidget(panels.stack)
    window.run_actions.predict_button.click()
    panels.predict.tabs.setCurrentWidget(panels.predict.case)
    settle()
    for field, typed in zip(panels.predict.case.editors.values(), CASE, strict=True):
        field.setText(typed)
    save("predict", height=290)
    window.close()
    jobs.shut_down()


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else IMAGES
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    warm_up()  # or the time shown would include compiling
    gc.disable()
    app = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        apply_theme(app)
        choose_theme("Light")
        photograph(app, folder)


if __name__ == "__main__":
    main()
