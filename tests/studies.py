"""Made-up results of studies, of any size, and small files to run real ones on."""

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import ERROR_MEASURES, MEASURES
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.pruning.methods import METHODS, ORDERINGS
from workbench.engine.pruning.result import MethodScore
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.presets import PAPER
from workbench.engine.study import result as results
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.result import PastStudy
from workbench.engine.study.sizing import preset_for_study


def _past(settings, options, figures):
    rows = tuple(
        results.StudyRow(
            StudyFile(f"/data/set {n}.csv"), f"set {n}", results.DONE, "", "kind", 99, 4, 2, **own
        )
        for n, own in enumerate(figures)
    )
    study = Study(tuple(row.file for row in rows), settings, options)
    return PastStudy("Study 1", 0.0, results.StudyResult(study, rows))


def stacking_study(sets):
    """Disagreement rises from set to set, and the gain with it, from -3% to 3%."""
    random = np.random.default_rng(0)

    def figures(place):
        diversity = {key: random.uniform(0.1, 0.4) for key in MEASURES} | {"dis": 0.1 + place / 5}
        gains = {"nested": 0.06 * place - 0.03, "paper": 0.06 * place - 0.02}
        stacked = {
            key: results.Stacked("RF", 0.8 * (1 + gain), gain) for key, gain in gains.items()
        }
        return {"figures": results.StackFigures(diversity, "MLP", 0.8, stacked)}

    return _past(PAPER, StackOptions(), map(figures, np.linspace(0, 1, sets).tolist()))


def pruning_study(sets):
    """MBPEP has the lowest error everywhere, 10%. Noise adds its variance to every error."""
    random, options = np.random.default_rng(0), PruneOptions(ablation=True, noise=True)

    def figures():
        errors = {name: random.uniform(0.15, 0.3) for name in METHODS} | {"mbpep": 0.1}
        sizes = dict.fromkeys(METHODS, 50.0) | {"mbpep": 12.0, "random": 12.0, "best": 1.0}
        scores = {
            name: MethodScore(Estimate(error, 0, 1), (error,), sizes[name], 5.0, (), ())
            for name, error in errors.items()
        }
        noise = tuple(
            results.NoiseFigures(level, {name: errors[name] + level for name in errors}, sizes)
            for level in options.variances
        )
        return {"figures": results.PruneFigures(scores), "noise": noise}

    return _past(PruneSettings(methods=tuple(ORDERINGS)), options, (figures() for _ in range(sets)))


def number_study(kind, sets):
    """The targets' spreads are 1, 10, 100 and so on.

    The stack's gain is a tenth of the share that averaging removes, less 2%. The pruned model's
    RMSE is 40% of the spread, and that of bagging 50%.
    """
    random = np.random.default_rng(0)
    pruning = PruneSettings().for_task(Task.REGRESSION)
    options = PruneOptions(noise=True)

    def stacked(spread):
        share = random.uniform(0.05, 0.5)
        gain, diversity = share / 10 - 0.02, dict.fromkeys(ERROR_MEASURES, spread**2)
        diversity |= {"error_correlation": random.uniform(0.5, 0.9), "ambiguity_share": share}
        one = results.Stacked("Blend", spread / 2 * (1 - gain), gain, 0.75)
        both = {"nested": one, "paper": one}
        return {"figures": results.StackFigures(diversity, "Ridge", spread / 2, both)}

    def pruned(spread):
        shares = dict.fromkeys(pruning.tested_methods, 0.6) | {"mbpep": 0.4, "bagging": 0.5}
        errors = {name: share * spread for name, share in shares.items()}
        scores = {
            name: MethodScore(Estimate(error, 0, spread), (error,), 12.0, 12.0, (), ())
            for name, error in errors.items()
        }
        sizes = dict.fromkeys(errors, 12.0)
        noise = tuple(results.NoiseFigures(level, errors, sizes) for level in options.variances)
        return {"figures": results.PruneFigures(scores), "noise": noise}

    make = stacked if kind == "stack" else pruned
    figures = [make(10.0**power) | {"spread": 10.0**power} for power in range(sets)]
    if kind == "stack":
        return _past(preset_for_study("recommended", Task.REGRESSION), StackOptions(), figures)
    return _past(pruning, options, figures)


def write_numbers(path, seed, rows=48, unit=1.0):
    """Its last column is continuous, and `soil` could be a class."""
    random = np.random.default_rng(seed)
    height, width = random.normal(size=(2, rows)).round(2)
    mass = unit * (9 + 2 * height + abs(width) + random.normal(0, 0.4, rows))
    lines = [
        f"{height[row]},{width[row]},{('clay', 'sand')[row % 2]},{mass[row]:.17g}\n"
        for row in range(rows)
    ]
    path.write_text("".join(["height,width,soil,mass\n", *lines]), encoding="utf-8")
    return path


def write_set(path, seed, rows=48):
    """Its last column and `soil` can each be the class."""
    random = np.random.default_rng(seed)
    lines = [
        f"{row % 2 + random.normal(0, 0.7):.2f},{random.normal():.2f},"
        f"{('clay', 'sand')[row // 2 % 2]},{('oak', 'elm')[row % 2]}\n"
        for row in random.permutation(rows)
    ]
    path.write_text("".join(["height,width,soil,kind\n", *lines]), encoding="utf-8")
    return path
