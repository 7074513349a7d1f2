"""The default stack, nested and on Weka's folds, against the best of Weka's six on each set."""

import numpy as np
import pandas as pd

from tests.shared import SHARED, STACKING_SETS, shared_table
from workbench.engine.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack


def _measure(name):
    table = shared_table(name)
    result = run_stack(table, preset_settings("recommended", table), Progress())
    return 100 * result.accuracy, 100 * result.best_member.accuracy, result.seconds


def run(report):
    wekas = pd.read_csv(SHARED / "weka/accuracy.csv", index_col="set").max(axis=1)[STACKING_SETS]
    print(f"\n{'The recommended stack':28}stack  best member  Weka's best  seconds")
    rows = []
    for name in STACKING_SETS:
        rows.append(report.kept(name, lambda name=name: _measure(name)))
        stack, member, seconds = rows[-1]
        print(f"{name:27}{stack:6.2f}{member:13.2f}{wekas[name]:13.2f}{seconds:9.1f}", flush=True)
    stacks, members, _ = np.array(rows).T
    points, gains = stacks - wekas, 100 * (stacks / wekas - 1)
    print(
        f"Over Weka's best, no set counting over 5: {points.clip(upper=5).mean():+.2f} (target 1)"
    )
    print(f"Over 1% better on {sum(gains > 1)} (target 20), worse on {sum(gains < -1)} (target 3)")
    print(f"Over a point better on {sum(points > 1)}, worse on {sum(points < -1)}")
    print(f"Over its own best member in hindsight: {np.mean(stacks - members):+.2f} (target 0)")
