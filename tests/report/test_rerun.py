"""The command in a report is run as it is printed, and must give the report's figures."""

import json
import os
import shlex
from dataclasses import replace

import pytest

from tests.crops import harvests
from tests.small_tables import table
from workbench import cli
from workbench.cli.json_results import prune_json, stack_json
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.data.checksum import checksum
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.engine.data.recipe import Recipe, columns, labels, learned
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.data.writing import write_table
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.cart import Cart
from workbench.engine.learners.forest import RandomForest
from workbench.engine.learners.pls import Pls
from workbench.engine.learners.svm import Svm
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import restack, with_threshold
from workbench.report.document import Paragraph
from workbench.report.rerun import command, reproduction

pytestmark = pytest.mark.skipif(os.name == "nt", reason="reads the command as a POSIX shell does")

FILE = "my plants.csv"
RECIPE = Recipe(
    (
        labels.RenameLabels("kind", (("oak", 'it\'s <b>"樫"</b>'),)),
        columns.SetRole(("plot",), Role.GROUP),
        columns.RemoveColumns(("leaf size",), enabled=False),
        learned.Discretise(),
    )
)


@pytest.fixture
def source(plants, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(plants(), FILE)
    return read_table(FILE)


@pytest.fixture
def check(capsys, tmp_path):
    def rerun(run, apart=()):
        parts = [part for part in reproduction(run) if isinstance(part, Paragraph)]
        line, *recipe = (part.text for part in parts if part.look == "code")
        (tmp_path / "recipe.json").write_text("".join(recipe), encoding="utf-8")
        _, *words, report = shlex.split(line.replace("\\\n", ""))
        assert report == "--report=rerun.html"
        assert cli.run([*words, "--json"]) == 0, capsys.readouterr().err
        as_json = stack_json if words[0] == "stack" else prune_json
        again, first = json.loads(capsys.readouterr().out), as_json(run.result, ())
        ignored = dict.fromkeys(("seconds", "notes", *apart))
        assert (
            again | ignored
            == json.loads(json.dumps(first), parse_constant=lambda _: None) | ignored
        )

    return rerun


def test_a_continuous_target_on_a_log_scale(source, stacked, check):
    write_table(harvests(), FILE)
    members, metas = learners_named("ridge,cart", REGRESSORS), metas_named("mean", Task.REGRESSION)
    recipe = Recipe((columns.PredictNumber("crop", log_scale=True),))
    check(stacked(read_table(FILE), recipe, members=members, metas=metas, metric="mae"))


@pytest.mark.parametrize(
    "changes",
    [
        {"folds": 5, "repeats": 2, "seed": 7, "metric": "auc", "balance": True},
        {"protocol": "paper", "meta_input": "paper", "metas": metas_named("nb,mlr")},
        {"test": "leave-one-out", "test_percent": 50},
        {"test": "split", "test_percent": 40, "repeats": 3},
        {"test": "time", "time_column": "-depth"},
        {"test": "time", "tune_threshold": True, "positive": "elm"},
        {"members": (Cart(), Svm(), C45()), "prune": "12:cart=4,svm=90,c45=6"},
        {"members": (RandomForest(trees=5, copy=3), Svm(cost=0.1 + 0.2, copy=2), Svm(), C45())},
        {"members": (Cart(depth="auto"), Pls(components=2), Pls(copy=2)), "metas": (Cart("auto"),)},
        {"metas": (Cart(depth=2, copy=2), RandomForest(trees=4)), "meta_input": "extended"},
    ],
)
def test_a_stack_with_any_settings(source, stacked, check, changes):
    check(stacked(source, **changes))


def test_a_preset_with_one_learner_edited_names_only_that(source, stacked, check):
    preset = preset_settings("recommended", source)
    members = (preset.members[0].changed(trees=7), *preset.members[1:])
    run = stacked(source, members=members, metas=preset.metas)
    expected = ["--preset=recommended", "--folds=3", "--set=extra-trees.trees=7"]
    assert command(run)[3:] == expected
    check(run)


def test_a_recipe_and_a_test_file(source, plants, stacked, pruned, check):
    write_table(plants(seed=1, rows=30), "later.csv")
    recipe = Recipe(tuple(step for step in RECIPE.steps if not isinstance(step, columns.SetRole)))
    run = stacked(source, recipe, test="file", test_table=recipe.edit(read_table("later.csv")))
    check(run)
    check(pruned(source, recipe, test="file", test_table=run.result.settings.test_table))
    check(stacked(source, RECIPE, positive='it\'s <b>"樫"</b>'))


def test_read_options(source, stacked, check):
    options = ReadOptions(missing="p1, p2", below_limit="gap")
    check(stacked(read_table(FILE, options)))


def test_variants_picked_in_hindsight(source, stacked, check):
    run = stacked(source, members=learners_named("cart,rf,rf"), tune_threshold=True)
    fewer = restack(
        run.result,
        run.result.settings.changed(members=run.result.settings.members[::2]),
        Progress(),
    )
    for result in (fewer, with_threshold(fewer, 0.21)):
        check(variant := replace(run, result=result), apart=["verdict"])
        assert "picked in hindsight" in list(reproduction(variant))[1].text
    assert "hindsight" not in list(reproduction(run))[1].text


@pytest.mark.parametrize(
    "changes",
    [
        {"seed": 3, "balance": True, "methods": ("kappa", "mcp+rrc"), "most_kept": 3},
        {
            name: getattr(PRESETS["paper"], name)
            for name in ("pool", "validation", "margin", "loss")
        },
        {"pool": "learners", "learners": (Cart(depth=2, copy=2), RandomForest(trees=2))},
        {"pool": "rf", "learners": (Cart(),), "recipe": RECIPE},
        {"test": "folds", "folds": 3, "metric": "auc", "positive": "elm"},
        {"test": "time", "time_column": "-depth"},
    ],
)
def test_pruning_with_any_settings(source, pruned, check, changes):
    check(pruned(source, **changes))


def test_a_picked_subset_and_the_papers_preset_without_its_rivals(source, pruned, check):
    paper = PRESETS["paper"].differences(PRESETS["recommended"])
    run = pruned(source, **paper | {"repeats": 2})
    assert {"--preset=paper", "--methods="} <= set(command(run))
    for members in (run.result.pool.front[0].members, (0, 1, 2, 4)):
        check(replace(run, result=run.result.keeping(members)))


@pytest.mark.parametrize("numbers", ["0", "101", "1,,2", "two", ""])
def test_members_that_the_pool_lacks_are_refused(source, capsys, numbers):
    assert cli.run(["prune", FILE, f"--keep={numbers}"]) != 0
    assert "numbers from 1 to 100" in capsys.readouterr().err


def test_an_unknown_file_is_left_to_fill_in(source, stacked):
    text = " ".join(
        getattr(part, "text", "") for part in reproduction(stacked(replace(source, file="")))
    )
    assert "Replace FILE with the file that 'my plants' came from" in text
    assert "ensemble-workbench stack FILE " in text


def test_the_checksum_follows_the_contents_and_not_the_file(tmp_path):
    for example in EXAMPLES:
        write_table(example.load(), tmp_path / "saved.arff")
        assert checksum(read_table(tmp_path / "saved.arff")) == checksum(example.load())
    variants = [{"a": [1, 2]}, {"a": [2, 1]}, {"a": [1, None]}, {"b": [1, 2]}, {"a": ["1", "2"]}]
    assert len({checksum(table(variant)) for variant in variants}) == len(variants)
