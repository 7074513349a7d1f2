"""Regenerates docs/images from the real window: python -m tests.screenshots [FOLDER]"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from workbench.engine.warmup import warm_up
from workbench.gui.jobs import JobRunner
from workbench.gui.theme import apply_theme
from workbench.gui.window import MainWindow

IMAGES = Path(__file__).parents[1] / "docs/images"
EXAMPLE = "Balance scale"


def photograph(app, folder):
    jobs = JobRunner()
    window = MainWindow(jobs)
    window.resize(1366, 768)
    window.show()

    def settle():
        quiet_turns = 0
        while quiet_turns < 20:  # Layouts take a few turns of the event loop to settle.
            app.processEvents()
            time.sleep(0.01)
            quiet_turns = 0 if jobs.running else quiet_turns + 1

    settle()
    window.welcome.example_buttons[EXAMPLE].click()
    settle()
    for name, panel in (("stack", window.panels.stack), ("prune", window.panels.prune)):
        window.panels.setCurrentWidget(panel)
        panel.run_button.click()
        settle()
        assert panel.result, panel.notice.text()
        window.grab().save(str(folder / f"{name}.png"))
    window.close()
    jobs.shut_down()


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else IMAGES
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    warm_up()  # or the time shown would include compiling
    gc.disable()
    app = QApplication([])
    apply_theme(app)
    with tempfile.TemporaryDirectory() as home:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        photograph(app, folder)


if __name__ == "__main__":
    main()
