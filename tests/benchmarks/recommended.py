"""The default stack, nested and on Weka's folds, against the best of Weka's six on each set."""

import subprocess
from functools import partial

import numpy as np
import pandas as pd

from tests.shared import SHARED, STACKING_SETS, data_path, shared_table
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

# They had no part in the choice of the preset, and share no rows with the 54.
OTHER_SETS = (
    "disorders",
    "heart-statlog",
    "letter-ah",
    "letter-br",
    "letter-oq",
    "satimage-2v5",
    "wdbc",
)


def _wekas_best(name):
    if name in STACKING_SETS:
        return pd.read_csv(SHARED / "weka/accuracy.csv", index_col="set").loc[name].max()
    command = [SHARED / "weka/cross-validate", data_path(name), "mlp,smo,nb,ripper,c45,rf"]
    lines = subprocess.check_output(command, text=True).splitlines()
    return max(float(line.split(",")[1]) for line in lines)


def _measure(name):
    table = shared_table(name)
    result = run_stack(table, preset_settings("recommended", table), Progress())
    return (
        100 * result.accuracy,
        100 * result.best_member.accuracy,
        _wekas_best(name),
        result.seconds,
    )


def run(report):
    for title, sets in (("The 54 sets", STACKING_SETS), ("Other sets", OTHER_SETS)):
        print(f"\n{title:28}stack  best member  Weka's best  seconds")
        rows = []
        for name in sets:
            rows.append(report.kept(name, partial(_measure, name)))
            print("{:27}{:6.2f}{:13.2f}{:13.2f}{:9.1f}".format(name, *rows[-1]), flush=True)
        stacks, members, wekas, _ = np.array(rows).T
        points, gains = stacks - wekas, 100 * (stacks / wekas - 1)
        print(f"Points over Weka's best, no set counting over 5: {points.clip(max=5).mean():+.2f}")
        print(f"Over 1% better on {sum(gains > 1)}, worse on {sum(gains < -1)}")
        print(f"Over a point better on {sum(points > 1)}, worse on {sum(points < -1)}")
        print(f"Points over its own best member in hindsight: {np.mean(stacks - members):+.2f}")
    print("Targets on the 54: 1 point; better on 20, worse on at most 3; 0 points.")
