"""The presets' test errors, and what each stage adds. All variants get the same test rows."""

import numpy as np

from tests.shared import shared_table
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.pruning.trial import Trial
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress

SUITE = (
    *("australian", "disorders", "heart-statlog", "house-votes", "letter-ah", "letter-br"),
    *("letter-oq", "satimage-12v57", "satimage-2v5", "vehicle-b-v", "vehicle-bo-vs", "wdbc"),
    *("sonar", "ionosphere", "vehicle", "credit-approval", "tic-tac-toe", "vote", "glass"),
    "waveform",
)
# None of these had a part in designing the recommended preset.
FRESH = (
    *("balance-scale", "banknote", "blood-transfusion", "chronic-kidney", "diabetic-retinopathy"),
    *("dresses", "forest-types", "hypothyroid", "ilpd", "leaf", "primary-tumor"),
    *("qsar-biodegradation", "solar-flare", "spect", "thoracic-surgery", "vertebral-column"),
    *("vowel", "wholesale-customers"),
)
THRESHOLDS = (0, 0.25, 0.5, 0.75)
RECOMMENDED = PRESETS["recommended"]
VARIANTS = {
    "recommended": (RECOMMENDED, ("mbpep", "bagging", "pool", "random", "pareto")),
    "paper": (PRESETS["paper"], ("mbpep", "bagging", "random", "pareto")),
    "plain CARTs": (RECOMMENDED.changed(pool="cart"), ("random", "pareto")),
    "wrong votes": (RECOMMENDED.changed(loss="votes"), ("pareto",)),
}


def measure(name, variant, repeats):
    """By method: (error in %, members kept) in each repeat."""
    (settings, methods), progress = VARIANTS[variant], Progress()
    plan = make_plan(shared_table(name), settings.changed(repeats=repeats))

    def work(repeat):
        trial = Trial(plan, settings, repeat, progress, lambda: None)
        outcomes = {method: trial.test(method) for method in methods}
        for trial.merger.threshold in THRESHOLDS if variant in PRESETS else ():
            outcomes[f"pareto+mcp at {trial.merger.threshold}"] = trial.test("pareto+mcp")
        return outcomes

    with running(work, range(repeats), 0, progress) as finished:
        trials = [outcomes for _, outcomes in sorted(finished)]

    def figures(outcome):
        return 100 - 100 * settings.accuracy.of(outcome.predictions), outcome.size

    return {key: [figures(trial[key]) for trial in trials] for key in trials[0]}


def compare(report, title, names, variants, repeats):
    figures = {}
    for variant in variants:
        for name in names:
            kept = report.kept(f"{variant}: {name}", lambda: measure(name, variant, repeats))  # noqa: B023
            for method, values in kept.items():
                figures.setdefault((variant, method), []).append(values)
    errors, sizes = ({k: np.array(v)[..., i] for k, v in figures.items()} for i in (0, 1))
    bagging = errors["recommended", "bagging"]
    print(f"\n{title}, {repeats} repeats\n{'':24}recommended  members  bagging    paper")
    columns = errors["recommended", "mbpep"], sizes["recommended", "mbpep"], bagging
    for name, *row in zip(names, *columns, errors["paper", "mbpep"], strict=True):
        print(f"{name:26}", *(f"{values.mean():8.2f}" for values in row))
    print(f"\n{'':36}error %  members  less bagging on all non-test rows (standard error)")
    for key, error in errors.items():
        excess = error - bagging
        spread = excess.mean(axis=0).std(ddof=1) / repeats**0.5
        cells = f"{error.mean():7.2f}{sizes[key].mean():9.1f}{excess.mean():+8.2f} ({spread:.2f})"
        print(f"{': '.join(key):36}{cells}", flush=True)


def run(report):
    compare(report, "The pruning suite", SUITE, VARIANTS, 30)
    print("Target: 20 members; bagging + 0.2; paper - 1.5; below a random subset.")
    compare(report, "Other sets", FRESH, PRESETS, 10)
