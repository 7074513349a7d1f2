"""The longest stall of the window with 54 and with 500 sets: live, in each view, and in saving."""

import json
import sys
from functools import partial
from types import SimpleNamespace

from tests.benchmarks.processes import output_and_megabytes
from tests.benchmarks.window import MOST_MILLISECONDS, Pulse, private_window
from tests.gui.endurance.tour import pause
from tests.gui.forest import QUICK
from tests.studies import pruning_study, stacking_study, write_set
from workbench.gui.reporting.turns import GuiTurns
from workbench.gui.widgets.tables import ResultTable
from workbench.report.studies import study_report
from workbench.report.writing import write_report


def drive(window, sets, folder):
    """Prints {step: [stall, own work]}."""
    window.resize(1366, 768)
    made_up = {"stacking": stacking_study(sets), "pruning": pruning_study(sets)}
    files = [write_set(folder / f"set {number}.csv", number) for number in range(sets)]
    pulse = Pulse()

    def settle(step=None, act=lambda: None):
        if step:
            pulse.tour = SimpleNamespace(step=step)
        act()
        pause(300)
        while not window.panels or window.jobs.running:
            pause(10)
        pause(100)

    settle()
    study, tabs = window.panels.study, window.panels.study.tabs
    window.panels.stack.choices.set_settings(QUICK)
    settle("show the tab", partial(window.show_tab, window.panels.indexOf(study)))
    settle("add the files", partial(study.add, files))
    settle("select them all", study.files.table.selectAll)
    pulse.tour = SimpleNamespace(step="run, with each view in turn")
    study.run()
    while study.job:
        pause(1000)
        tabs.setCurrentIndex((tabs.currentIndex() + 1) % 5)
    assert study.result.finished and study.result.rows[0].figures

    for kind, past in made_up.items():
        settle(f"{kind}: select", partial(study.history.set_runs, [past], past))
        for place in filter(tabs.isTabVisible, range(1, tabs.count())):
            settle(f"{kind}: {tabs.tabText(place)}", partial(tabs.setCurrentIndex, place))
            for table in tabs.currentWidget().findChildren(ResultTable):
                settle(f"{kind}: sort", partial(table.sort_by, 1))
                settle(f"{kind}: scroll", table.scrollToBottom)
        for suffix in (".html", ".pdf", ".xlsx"):

            def write(turns, progress, past=past, suffix=suffix):
                report, on_gui = study_report(past, progress), partial(turns.call, progress)
                write_report(report, folder / f"report{suffix}", progress, on_gui)

            start = partial(window.jobs.start, title="", on_result=lambda _: None)
            settle(f"{kind}: report as {suffix}", partial(start, partial(write, GuiTurns())))
        project = folder / f"{kind}.ewproject"
        settle(f"{kind}: save the project", partial(window.projects._save, lambda: None, project))
        settle(f"{kind}: open the project", partial(window.open_file, project))
    del pulse.longest["start"]
    print(json.dumps(pulse.longest))


def main(sets):
    with private_window() as (window, folder):
        drive(window, sets, folder)


def run(report):
    def measure(sets):
        return json.loads(output_and_megabytes(sys.executable, "-m", __name__, str(sets))[0])

    print(f"\nThe Study tab. Target: no stall over {MOST_MILLISECONDS} ms.")
    for sets in (54, 500):
        steps = report.kept(str(sets), lambda sets=sets: measure(sets))
        print(f"{sets} sets: the five longest stalls")
        for step, (stall, own) in sorted(steps.items(), key=lambda pair: -pair[1][0])[:5]:
            print(f"    {step:36}{stall:7.0f} ms ({own:.0f} of own work)")


if __name__ == "__main__":
    main(int(sys.argv[1]))
