"""What the training rows' choice of members costs a stack, and how long its front takes."""

import time

import numpy as np

from tests.benchmarks.odd_tables import Shape, made_table
from tests.shared import STACKING_SETS, shared_table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.front import stack_front, time_prices
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import restack, run_stack


def pruned(name):
    """The members, accuracy and log loss of the whole stack and of the pruned one."""
    table = shared_table(name)
    whole = run_stack(table, preset_settings("recommended", table).changed(jobs=1), Progress())
    smaller = restack(whole, whole.settings.changed(prune="auto"), Progress())
    return [
        [len(one.kept()), one.accuracy, METRICS["log-loss"].of(one.stack)]
        for one in (whole, smaller)
    ]


def front_seconds(count):
    """By members and by time. The members are small trees, as their kind does not matter."""
    table = made_table("long", Shape(100_000, 12, 3))
    tree = LEARNERS["extra-trees"].changed(trees=2, least_split=200)
    members = tuple(tree.changed(copy=copy + 1) for copy in range(count))
    settings = preset_settings("recommended", table).changed(members=members, jobs=1)
    result, seconds = run_stack(table, settings, Progress()), []
    for prices in ((), time_prices(result)):
        started = time.process_time()
        stack_front(result, Progress(), prices)
        seconds.append(time.process_time() - started)
    return seconds


def run(report):
    print("\nPruning the stack: members, accuracy and log loss, whole and pruned.")
    rows = []
    for name in STACKING_SETS:
        if shared_table(name).rows <= 1000:
            rows.append(report.kept(name, lambda name=name: pruned(name)))
            print(f"{name:28}", *(f"{n:5}{right:8.1%}{loss:8.3f}" for n, right, loss in rows[-1]))
    whole, smaller = np.transpose(rows, (1, 2, 0))
    print(
        f"{len(rows)} sets: {smaller[0].mean():.1f} of {whole[0].mean():.1f} members, "
        f"{100 * (smaller[1] - whole[1]).mean():+.2f} points of accuracy, "
        f"{np.median(smaller[2] / whole[2]) - 1:+.1%} of log loss on the median set."
    )
    for count in (8, 12, 30):
        seconds = report.kept(f"{count} members", lambda count=count: front_seconds(count))
        print(f"{count} members, 100,000 rows: {seconds[0]:.1f} s, and {seconds[1]:.1f} s by time.")
