"""100,000 rows through the default pruned model, and through scikit-learn's 100 bagged trees."""

import tempfile
from pathlib import Path

from tests.benchmarks.processes import ours, scikit_learn
from tests.shared import shared_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.predicting.keeping import keep_pruned
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress

SETS = ("sonar", "vehicle", "credit-approval", "waveform", "satimage", "letter", "adult")


def run(report):
    with tempfile.TemporaryDirectory() as folder:

        def saved(name):
            path, table = Path(folder) / name, shared_table(name)
            if not path.exists():
                result = run_prune(table, PruneSettings(repeats=1), Progress())
                for file, members in ((path, ()), (path.with_suffix(".all"), tuple(range(100)))):
                    MODEL.save(keep_pruned(result, table, Recipe(), members), file)
            return path

        def share(name):
            return saved(name).stat().st_size / saved(name).with_suffix(".all").stat().st_size

        report.compare(
            "Predicting on one thread, against scikit-learn",
            SETS,
            lambda name: ours("predict", name, saved(name)),
            lambda name: scikit_learn("predict", name),
            "3",
        )
        shares = [report.kept(f"size: {name}", lambda name=name: share(name)) for name in SETS]
        print(
            f"The file is {min(shares):.0%} to {max(shares):.0%} of the whole pool's. Target: 33%."
        )
