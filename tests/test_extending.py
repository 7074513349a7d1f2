"""The manual's examples of how to extend the program, run as they stand."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import mixed_samples, table_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.recipe.file import FORMAT
from workbench.engine.data.writing import write_table
from workbench.engine.learners.cart import Cart
from workbench.engine.pruning.methods import RIVALS
from workbench.engine.runtime.discovery import by_name
from workbench.paths import DOCS

# In a process of its own, where each package also looks in a folder of the test's.
USING = """
import contextlib, importlib.util, io, json, sys

folder = sys.argv[1]
spec = importlib.util.find_spec("workbench.engine.data.recipe")  # it finds its steps as it loads
spec.submodule_search_locations.append(f"{folder}/recipe")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])

from workbench.engine import learners
from workbench.engine.pruning import orderings

learners.__path__.append(f"{folder}/learners")
orderings.__path__.append(f"{folder}/orderings")
from workbench import cli
from workbench.report import views

views.__path__.append(f"{folder}/views")

def command(line):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        assert cli.run([word.replace("@", folder + "/") for word in line.split()]) == 0
    return out.getvalue()

seen = {"help": command("prune --help"), "heavy": [*{"numba", "PySide6"} & {*sys.modules}]}
for line in (
    "stack @t.arff --learners centroid,nb --set centroid.sharpness=3 --folds 2 --jobs 1 --save @s "
    "--recipe @r.json",
    "prune @t.arff --learners centroid --methods hard-rows --pool-size 6 --repeats 1 --jobs 1",
    "predict @s @t.arff --output @out.csv",
):
    seen[line.split()[0]] = json.loads(command(f"{line} --json"))

from PySide6.QtWidgets import QApplication
from workbench.gui.background.jobs import JobRunner
from workbench.gui.prune.front import FrontView
from workbench.gui.prune.settings import PruneChoices
from workbench.gui.runs.layers import LayersView

application = QApplication([])
choices, front = PruneChoices(jobs := JobRunner()), FrontView(LayersView())
seen["learners"] = [action.text() for action in choices.learners.add_button.menu().actions()]
seen["tick"] = choices.ticks["hard-rows"].text()
seen["curve"] = front.curve_actions["hard-rows"].text()
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS
from workbench.engine.projects.files import MODEL

seen["steps"] = [step.title for step in LEARNED_STEPS]
seen["fitted"] = [type(s).__name__ for s in MODEL.load(f"{folder}/s").model.preprocessing.steps]

import pathlib
import openpyxl
from workbench.engine.data.reading import read_table
from workbench.gui.background.compiler import Compiler
from workbench.gui.data.workspace import Workspace
from workbench.gui.prune.panel import PrunePanel
from workbench.gui.stack.panel import StackPanel
from workbench.report import pdf

def settle():
    while application.processEvents() or jobs.running:
        pass

workspace = Workspace(jobs)
panels = {"stack": StackPanel, "prune": PrunePanel}
panels = {name: kind(workspace, jobs, Compiler(jobs)) for name, kind in panels.items()}
workspace.open(read_table(f"{folder}/t.arff"))
settle()
panels["stack"].choices.members.set_chosen([learners.naive_bayes.NaiveBayes()])
panels["prune"].choices.change(pool_size=6, repeats=1)
quick = {"stack": "--learners nb --folds 2", "prune": "--pool-size 6 --repeats 1"}
lay_out, in_pdf = pdf._table, []
pdf._table = lambda table: in_pdf.append(table.title) or lay_out(table)
for name, panel in panels.items():
    in_pdf.clear()
    for suffix in ("html", "xlsx", "pdf"):
        printed = command(f"{name} @t.arff {quick[name]} --jobs 1 --report @r.{suffix}")
    panel.show()
    panel.run_button.click()
    settle()
    panel.tabs.setCurrentWidget(panel.scores)
    settle()
    panel.scores.choice.setCurrentIndex(panel.scores.choice.findData("confidence"))
    seen[f"{name} shows"] = {
        "terminal": printed,
        "window": panel.scores.table.accessibleName(),
        "html": pathlib.Path(folder, "r.html").read_text("utf-8"),
        "xlsx": " ".join(openpyxl.load_workbook(f"{folder}/r.xlsx").sheetnames),
        "pdf": " ".join(in_pdf),
    }
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    page = (DOCS / "architecture.md").read_text(encoding="utf-8")
    for path, source in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        assert (DOCS.parent / path).parent.is_dir()
        file = folder.joinpath(*Path(path).parts[-2:])
        file.parent.mkdir()
        file.write_text(source, encoding="utf-8")
    write_table(table_of(mixed_samples(90)), folder / "t.arff")
    recipe = {"format": FORMAT, "version": 1, "steps": [{"step": "winsorise", "tail": 0.01}]}
    (folder / "r.json").write_text(json.dumps(recipe))
    command = [sys.executable, "-W", "error", "-c", USING, folder]
    return json.loads(subprocess.check_output(command, cwd=DOCS.parent))


@pytest.mark.slow
def test_the_learner_stacks_saves_and_predicts(seen):
    guessing = seen["stack"]["baseline"]["accuracy"]
    assert seen["stack"]["base"]["centroid"]["accuracy"] > guessing + 0.2
    assert seen["predict"]["scores"]["accuracy"] > guessing + 0.2


@pytest.mark.slow
def test_the_pruner_is_tested_and_listed_by_a_light_help(seen):
    assert 1 <= seen["prune"]["methods"]["hard-rows"]["size"] <= 6
    assert "hard-rows" in "".join(seen["help"].split())
    assert seen["heavy"] == []


@pytest.mark.slow
def test_the_step_is_offered_fitted_and_saved(seen):
    assert "Winsorise" in seen["steps"]
    assert seen["fitted"] == ["Limits"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["stack", "prune"])
@pytest.mark.parametrize("place", ["window", "terminal", "html", "xlsx", "pdf"])
def test_the_result_table_shows_everywhere(seen, kind, place):
    assert "Accuracy by confidence" in seen[f"{kind} shows"][place]


@pytest.mark.slow
def test_the_window_offers_both(seen):
    assert "Nearest centroid" in seen["learners"][len(LEARNERS) - 1 :]
    assert seen["tick"] == seen["curve"] == "Hard rows"


def test_the_published_ones_keep_their_order():
    assert [*LEARNERS][:7] == ["mlp", "smo", "nb", "ripper", "c45", "rf", "extra-trees"]
    assert [*RIVALS][:4] == ["reduced-error", "kappa", "complementarity", "margin-distance"]


def test_two_of_one_name_are_refused():
    with pytest.raises(ValueError, match="both named 'cart'"):
        by_name([Cart, type("Other", (), {"name": "cart"})], first=())
