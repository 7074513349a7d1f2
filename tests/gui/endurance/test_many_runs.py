import gc
import weakref

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QGraphicsView

from tests.gui.endurance.tour import pause
from workbench.engine.catalogue import learners_named

pytestmark = pytest.mark.slow

RUNS = 100


def census(window):
    """Count once the window is at rest: no job runs, and no timer has work left to start."""
    pause(0)
    timers = window.findChildren(QTimer)
    while window.jobs.running or any(one.isSingleShot() and one.isActive() for one in timers):
        pause(1)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return {
        "Qt objects": len(window.findChildren(QObject)),
        "plot items": sum(len(plot.items()) for plot in window.findChildren(QGraphicsView)),
        # After those, since finding a Qt object makes a Python object that stands for it.
        "Python objects": len(gc.get_objects()),
        "kilobytes": psutil.Process().memory_info().rss // 1000,
    }


def test_a_hundred_runs_leave_nothing_behind_but_their_results(window, visit, jobs):
    stack, prune = visit("stack"), visit("prune", None)
    members = learners_named("nb,c45")
    stack.choices.set_settings(stack.choices.settings().changed(members=members, folds=2))
    prune.choices.set_settings(prune.choices.settings().changed(pool_size=4, repeats=1))

    def run_and_forget(count):
        results = []
        for panel in (stack, prune):
            window.panels.setCurrentWidget(panel)
            for number in range(count // 2):
                panel.tabs.setCurrentIndex(number % panel.tabs.count())
                panel.run_button.click()
                while jobs.running:
                    pause(1)
            assert len(panel.history.runs) >= count // 2
            results += [weakref.ref(run.result) for run in panel.history.runs[:-1]]
            panel.history.set_runs([panel.history.current], panel.history.current)
        return results

    run_and_forget(20)  # every view has now been drawn, and every library loaded
    before = census(window)
    results = run_and_forget(RUNS)
    growth = {name: count - before[name] for name, count in census(window).items()}
    # A view that is out of sight still holds the last result that it drew.
    assert sum(result() is not None for result in results) <= stack.tabs.count()
    assert growth["Python objects"] < 10 * RUNS and growth["kilobytes"] < 200 * RUNS, growth
    assert growth["Qt objects"] < RUNS / 4 and growth["plot items"] < RUNS / 4, growth
