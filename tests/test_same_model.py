"""However the files are written, every road to a prediction gives that of the run itself."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.models import POOLS
from workbench.cli import run as main
from workbench.engine.catalogue import LEARNERS, REGRESSORS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import (
    PredictNumber,
    RemoveColumns,
    RenameColumn,
    TakeDatePart,
)
from workbench.engine.data.recipe.components import PrincipalComponents
from workbench.engine.data.recipe.file import save_recipe
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.learned import Discretise, Impute, SelectBest, Standardise
from workbench.engine.data.recipe.log_ratio import CentredLogRatio
from workbench.engine.data.recipe.spectral import SavitzkyGolay, Snv
from workbench.engine.data.recipe.subsets import SelectSubset
from workbench.engine.data.recipe.words import Words
from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import Predicted, predict_table
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.pruning.run import run_prune
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS, METAS_FOR
from workbench.engine.stacking.run import run_stack

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Python's notes on conversions.

STEPS = (
    TakeDatePart(("taken",), "month"),
    RenameLabels("soil", (("peat", "clay"),)),
    RenameColumn("mass", "weight"),
    RemoveColumns(("depth",)),
    Impute(),
    Standardise(),
    Discretise(),
    SelectBest(count=3),
    SelectSubset(),
)
BANDS = tuple(f"band {number}" for number in range(5))
FIRST_STEPS = (
    Words("remark", 6),
    CentredLogRatio(BANDS),
    Snv(BANDS),
    SavitzkyGolay(BANDS, window=3),
    PrincipalComponents(count=4),
)
QUICK_LEARNERS = [name for name in LEARNERS if name != "deep-forest"]


def plots(random, rows, classes):
    labels = np.arange(rows) % classes if classes > 2 else (np.arange(rows) % 4 == 0) * 1
    frame = pd.DataFrame(
        {
            "mass": (random.normal(900 + 150 * labels, 150)).round(),
            "cover": random.uniform(5, 60 + 10 * labels).round(1),
            "depth": random.normal(labels).round(2),
            "soil": random.choice(["loam", "clay", "peat"], rows),
            "wet": random.random(rows) < 0.3 + 0.2 * labels,
            "taken": pd.Timestamp("2021-01-01")
            + pd.to_timedelta(random.integers(700, size=rows), "D"),
            **{band: random.poisson(9 + at * labels) for at, band in enumerate(BANDS)},
            "remark": [
                " ".join(random.choice(["Moss", "dry", "on", "bark", "fern", "shade"][label:], 6))
                for label in labels
            ],
            "kind": np.array(["ash", "oak", "elm"])[labels],
        }
    )
    frame.loc[random.random(rows) < 0.1, "depth"] = np.nan
    return frame.sample(frac=1, random_state=0)


def written(frame, stem, random):
    """Save it in one of the many ways that people do."""
    comma, suffix = random.random() < 0.5, random.choice([".csv", ".tsv", ".xlsx"])

    def spelled(numbers, unit=""):
        texts = numbers.map(lambda number: f"{number:g}{unit}", na_action="ignore")
        return texts.str.replace(".", ",") if comma else texts

    unit, divisor = [(" mg", 1), (" g", 1000)][random.integers(2) if stem.name == "new" else 0]
    truths = [("FALSE", "TRUE"), ("0", "1")][random.integers(2)]
    cells = frame.assign(
        mass=spelled(frame["mass"] / divisor, unit),
        cover=spelled(frame["cover"], "%"),
        depth=spelled(frame["depth"]).fillna(random.choice(["", "NA"])),
        wet=frame["wet"].map(lambda wet: truths[wet]),
        taken=frame["taken"].dt.strftime(str(random.choice(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y"]))),
    )
    if stem.name == "new":
        cells = cells[random.permutation(cells.columns)]
        cells = cells.rename(columns=random.choice([str.lower, str.title]))
    path = stem.with_suffix(suffix)
    if suffix == ".xlsx":
        cells.to_excel(path, index=False, engine="xlsxwriter")
    else:
        cells.to_csv(path, sep="\t" if suffix == ".tsv" else ";" if comma else ",", index=False)
    return path


def options(command, random, costs):
    chosen = [f"--seed={random.integers(99)}", *["--balance"] * (random.random() < 0.4)]
    learners = ",".join(random.choice(QUICK_LEARNERS, 3, replace=False))
    if command == "stack":
        meta = random.choice([*METAS, "auto"])
        return [*chosen, f"--learners={learners}", f"--meta={meta}", *costs]
    pool = random.choice([name for name in POOLS if name != "deep-forest"])
    chosen += [f"--preset={random.choice(['paper', 'recommended'])}", "--pool-size=9"]
    return [*chosen, f"--learners={learners}" if pool == "learners" else f"--pool={pool}"]


class Roads(NamedTuple):
    result: RunResult
    """Of the run itself, which tested on the new file."""
    kept: TrainedModel
    """From that run, once its project was saved and opened."""
    reopened: Predicted
    model: Path
    held: pd.DataFrame
    """What the command's own run predicted."""
    predicted: pd.DataFrame
    """What `predict` wrote."""


def by_every_road(command, chosen, training, new, recipe):
    names = "recipe.json", "a.ewmodel", "held.csv", "out.csv", "a.ewproject"
    recipe_file, model, held_out, output, project = map(new.with_name, names)
    save_recipe(recipe, recipe_file)
    files = [f"--test-file={new}", f"--recipe={recipe_file}", f"--save={model}"]
    main([command, str(training), *files, f"--predictions={held_out}", *chosen])
    main(["predict", str(model), str(new), f"--output={output}"])

    source = read_table(training)
    table = assign_roles(recipe.edit(source))
    rows = read_new_rows(new, source.columns, ReadOptions(), Progress())
    settings = MODEL.load(model).settings.changed(test_table=prepared(rows, source, recipe, table))
    result = (run_stack if command == "stack" else run_prune)(table, settings, Progress())
    run = PastRun("run", 0.0, source, recipe, result)
    PROJECT.save(Project(source, recipe, (), (run,)), project)
    [run] = PROJECT.load(project).runs
    kept = (
        keep_stack(run.result, run.source, run.recipe, Progress())
        if command == "stack"
        else keep_pruned(run.result, run.source, run.recipe)
    )
    reopened = predict_table(kept, rows, Progress())
    return Roads(result, kept, reopened, model, pd.read_csv(held_out), pd.read_csv(output))


def some_steps(random):
    return tuple(step for step in (*FIRST_STEPS, *STEPS) if random.random() < 0.3)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 24))]
)
def test_the_run_the_model_the_project_the_command_and_python_agree(seed, tmp_path):
    random, command = np.random.default_rng(seed), ("stack", "prune")[seed % 2]
    classes = random.integers(2, 4)
    training = written(plots(random, 90, classes), tmp_path / "old", random)
    frame = plots(random, 30, classes)
    new, recipe = written(frame, tmp_path / "new", random), Recipe(some_steps(random))
    chosen = options(command, random, ["--costs=oak:ash=4,ash:oak=1.5"] * (seed % 4 == 0))
    result, kept, reopened, model, held, predicted = by_every_road(
        command, chosen, training, new, recipe
    )
    tested, loaded = result.main.predictions, workbench.load_model(model)
    roads = {
        "the command's run": (held["predicted"], held.filter(regex=r"^probability of \w+$")),
        "predict": (predicted["predicted"], predicted.filter(like="p(")),
        "the project": (loaded.classes_[reopened.classes], reopened.probabilities),
        "Python, on the file": (loaded.predict(new), loaded.predict_proba(new)),
        "Python, on plain values": (loaded.predict(frame), loaded.predict_proba(frame)),
    }
    for road, (labels, probabilities) in roads.items():
        np.testing.assert_allclose(probabilities, tested.probabilities, atol=2e-6, err_msg=road)
        assert list(labels) == list(loaded.classes_[tested.predicted]), road
    if result.settings.mistake_costs:
        assert reopened.scores["cost"] == kept.scores["cost"] == pytest.approx(result.score.mean)


def harvests(random, rows):
    frame = plots(random, rows, 3)
    crop = frame["mass"] / 100 * np.exp(random.normal(frame.pop("kind") == "oak", 0.2))
    return frame.assign(crop=crop.round(3))


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 5))]
)
def test_they_agree_on_a_continuous_target_and_its_intervals(seed, tmp_path, capsys, qapp):
    random, command = np.random.default_rng(seed), ("stack", "prune")[seed % 2]
    training, frame = written(harvests(random, 90), tmp_path / "old", random), harvests(random, 30)
    new = written(frame, tmp_path / "new", random)
    recipe = Recipe((PredictNumber("crop", log_scale=seed % 4 > 1), *some_steps(random)))
    chosen = [f"--seed={seed}", f"--report={tmp_path / 'report.html'}"]
    if command == "stack":
        learners = ",".join(random.choice(list(REGRESSORS), 1 if seed == 4 else 2, replace=False))
        meta = [] if seed == 4 else [f"--meta={random.choice(list(METAS_FOR[Task.REGRESSION]))}"]
        chosen += [f"--learners={learners}", *meta]
    else:
        chosen += ["--pool-size=9"]
    result, kept, reopened, model, held, predicted = by_every_road(
        command, chosen, training, new, recipe
    )

    tested, loaded = result.main.predictions, workbench.load_model(model)
    expected, names = np.column_stack((tested.predicted, tested.bounds)), list(kept.output_names)
    roads = {
        "the command's run": held[names],
        "predict": predicted[names],
        "the project": reopened.outputs,
        "Python, on the file": np.c_[loaded.predict(new), loaded.predict_interval(new)],
        "Python, on plain values": np.c_[loaded.predict(frame), loaded.predict_interval(frame)],
    }
    for road, outputs in roads.items():
        np.testing.assert_allclose(outputs, expected, rtol=1e-6, err_msg=road)
    for scores in (reopened.scores, kept.scores, loaded.scores):
        assert scores["rmse"] == pytest.approx(result.score.mean)
    shown = result.verdict, loaded.summary, reopened.verdict, capsys.readouterr().out
    for text in (*shown, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert result.metric.text(result.score.mean) in text
        assert f"{tested.covered.mean():.0%} of the" in text
