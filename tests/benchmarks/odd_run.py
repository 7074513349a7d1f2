"""One run and all that goes with it: python -m tests.benchmarks.odd_run KIND TABLE SHARE [run]

KIND is stack, paper (Stack's other preset) or prune. TABLE is an odd table or a real set. With
`run`, nothing follows the run. Prints JSON.
"""

import json
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.odd_tables import SHAPES, odd_file, odd_table
from tests.shared import data_path
from workbench.engine.checks.examine import assign_roles, examine
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import Discretise, Impute, SelectBest, Standardise
from workbench.engine.data.recipe.preview import preview
from workbench.engine.data.size import size_of
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.needs import prune_need
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.time_left import TimeLeft
from workbench.engine.stacking.needs import stack_need
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack
from workbench.report.runs import report_on
from workbench.report.writing import prepare_without_window, write_report


def _peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _settings_and_need(kind, table):
    if kind == "prune":
        settings = PruneSettings()
        plan = make_plan(table, settings)
        tests = [len(split.test) for split in plan.splits]
        return settings, prune_need(size_of(plan.problem.samples), settings, tests)
    settings = preset_settings("paper" if kind == "paper" else "recommended", table)
    return settings, stack_need(make_plan(table, settings), settings, settings.members)[0]


def time_left_errors(reports, whole):
    """The least and greatest ratio of the estimate to the truth, from 10% to 90% of a run."""
    now, ratios = 0, []
    left, waiting = TimeLeft(lambda: now), list(reports)
    for moment in np.linspace(0.1, 0.9, 33) * whole:
        while waiting and waiting[0][0] <= moment:
            now, fraction = waiting.pop(0)
            left.hear(fraction)
        now = moment
        if moment >= 1.5:  # before that, none is promised
            ratios.append((left.seconds or 0) / (whole - moment))
    return [min(ratios), max(ratios)] if ratios else None


def main(kind, name, share, only_run=""):
    found, folder = {"stages": {}}, tempfile.TemporaryDirectory()
    path = odd_file(name, float(share)) if name in SHAPES else data_path(name)
    run, tiny = run_prune if kind == "prune" else run_stack, odd_table("tiny")
    run(tiny, _settings_and_need(kind, tiny)[0], Progress())

    @contextmanager
    def stage(title):
        wall, processor = time.perf_counter(), time.process_time()
        yield lambda: (time.perf_counter() - wall, time.process_time() - processor)
        spent = [time.perf_counter() - wall, time.process_time() - processor]
        found["stages"][title] = [*spent, _peak_megabytes()]

    with stage("load"):
        table = assign_roles(replace(read_table(path), independent=True))
    settings, need = _settings_and_need(kind, table)
    before, reports = psutil.Process().memory_info().rss, []
    found["estimated megabytes"] = (before + need.peak(worker_count(0))) / 2**20
    with stage("run") as spent:
        result = run(table, settings, Progress(lambda new: reports.append((spent(), new.fraction))))
    for clock, title in enumerate(("time left", "processor time left")):
        heard = [(times[clock], fraction) for times, fraction in reports]
        found[title] = time_left_errors(heard, found["stages"]["run"][clock])
    pruned = kind == "prune"
    found["accuracy"] = 1 - result.methods["mbpep"].test_error.mean if pruned else result.accuracy
    if only_run:
        return found

    with stage("save"):
        model = Path(folder.name) / f"model{MODEL.suffix}"
        if pruned:
            MODEL.save(keep_pruned(result, table, Recipe()), model)
        else:
            MODEL.save(keep_stack(result, table, Recipe(), Progress()), model)
    with stage("predict"):
        predict_table(MODEL.load(model), table, Progress())
    with stage("report"):
        page = Path(folder.name) / "report.html"
        prepare_without_window(page)
        past = PastRun("Benchmark", time.time(), table, Recipe(), result)
        write_report(report_on([past], Progress()), page, Progress())
    if not pruned:
        with stage("explain"):
            measure_importance(result, result.main, Progress())
        with stage("health"):
            examine(table, Progress())
        with stage("recipe"):
            preview(table, (Impute(), Standardise(), Discretise(), SelectBest()), Progress())
    return found


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
