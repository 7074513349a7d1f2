"""How well a study uses the cores, and what resuming a finished one costs."""

import tempfile
from pathlib import Path

from tests.shared import data_path
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import PAPER
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.run import run_study

SETS = "vertebral-column glass balance-scale ecoli ilpd vote banknote ionosphere sonar vehicle"
KINDS = {"stack": (PAPER, StackOptions()), "prune": (PRESETS["recommended"], PruneOptions())}


def run(report):
    print(f"\nA study of {len(SETS.split())} sets")
    for kind in KINDS:
        one, every, again = report.kept(kind, lambda kind=kind: _seconds(*KINDS[kind]))
        print(
            f"{kind}: {one:.1f} s on one core, {every:.1f} s on {worker_count(0)} "
            f"({one / every:.2f} times as fast), {again:.2f} s when all is stored",
            flush=True,
        )


def _seconds(settings, options):
    files = tuple(StudyFile(str(data_path(name))) for name in SETS.split())
    with tempfile.TemporaryDirectory() as home:

        def timed(files, jobs, folder):
            study = Study(files, settings.changed(jobs=jobs), options)
            return run_study(study, Path(home) / folder, Progress()).seconds

        timed(files[:1], 0, "warm-up")
        return timed(files, 1, "one"), timed(files, 0, "every"), timed(files, 0, "every")
