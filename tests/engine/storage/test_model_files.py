import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from tests.models import NEW_VALUES, TABLE, every_model, probabilities
from tests.samples import mixed_samples, table_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.predicting.keeping import keep_pruned
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage import archive

IN_A_NEW_PROCESS = """
import sys, pathlib, numpy
from workbench.engine.runtime.progress import Progress
from workbench.engine.projects.files import MODEL
folder = pathlib.Path(sys.argv[1])
for path in folder.glob("*.ewmodel"):
    shares = MODEL.load(path).predict(numpy.load(folder / "rows.npy"), Progress())[1]
    numpy.save(path.with_suffix(".npy"), shares)
assert "sklearn" not in sys.modules
"""


@pytest.fixture
def saved(tmp_path):
    MODEL.save(every_model()["alone c45"], tmp_path / "tree.ewmodel")
    return tmp_path / "tree.ewmodel"


def entries(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def rewrite(path, parts):
    with zipfile.ZipFile(path, "w") as file:
        for name, data in parts.items():
            file.writestr(name, data)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.slow
def test_every_model_predicts_the_same_in_a_new_process_without_scikit_learn(tmp_path):
    np.save(tmp_path / "rows.npy", NEW_VALUES)
    for name, trained in every_model().items():
        MODEL.save(trained, tmp_path / f"{name}.ewmodel")
    subprocess.run([sys.executable, "-c", IN_A_NEW_PROCESS, tmp_path], check=True)
    for name, trained in every_model().items():
        np.testing.assert_array_equal(np.load(tmp_path / f"{name}.npy"), probabilities(trained))


def test_a_file_is_json_and_plain_arrays_with_no_class_paths(saved):
    parts = entries(saved)
    text = parts.pop("contents.json").decode()
    assert (json.loads(text)["format"], json.loads(text)["version"]) == (
        "ensemble-workbench-model",
        3,
    )
    assert "workbench.engine" not in text
    assert not any(np.load(io.BytesIO(data)).dtype.hasobject for data in parts.values())


def test_only_some_models_hold_rows_and_say_so(tmp_path):
    holding = {name for name, trained in every_model().items() if trained.holds_rows}
    assert {"alone knn", "alone svm", "mcp"} <= holding
    quantiles = every_model()["alone nb"].distribution.quantiles  # Every model holds these.
    cell = next(x for x in TABLE.columns[2].values[5:] if abs(x) < 0.5 and x not in quantiles)
    for name in ("alone knn", "alone nb", "alone mlp", "pool mixed"):
        MODEL.save(every_model()[name], tmp_path / "model")
        found = any(cell.tobytes() in data for data in entries(tmp_path / "model").values())
        assert found == (name in holding)


def test_a_pruned_model_holds_only_the_members_that_it_keeps(tmp_path):
    table = table_of(mixed_samples(1500, noise=0.8))
    result = run_prune(table, PruneSettings(repeats=1), Progress())
    for name, members in (("pruned", ()), ("whole", tuple(range(100)))):
        MODEL.save(keep_pruned(result, table, Recipe(), members), tmp_path / name)
    assert (tmp_path / "pruned").stat().st_size < (tmp_path / "whole").stat().st_size / 3
    assert MODEL.load(tmp_path / "whole").scores == {}
    assert MODEL.load(tmp_path / "pruned").scores["accuracy"] > 0.7


def test_foreign_and_newer_files_are_refused_by_cause(saved, tmp_path):
    with pytest.raises(UserError, match="It is a model"):
        PROJECT.load(saved)
    with pytest.raises(UserError, match="No such file"):
        MODEL.load(tmp_path / "absent")
    parts = entries(saved)
    rewrite(saved, parts | {"contents.json": parts["contents.json"].replace(b": 3,", b": 4,", 1)})
    with pytest.raises(UserError, match="newer Ensemble Workbench"):
        MODEL.load(saved)
    for foreign in (lambda: saved.write_text("a,b\n1,2\n"), lambda: rewrite(saved, {"sheet": ""})):
        foreign()
        with pytest.raises(UserError, match="not an Ensemble Workbench model"):
            MODEL.load(saved)


@pytest.mark.parametrize(
    ("known", "unknown", "named"),
    [
        (b'"learner/c45"', b'"learner/c50"', "the learner 'c50'"),
        (b'"type": "trees"', b'"type": "ferns"', "the type 'ferns'"),
        (b'"least_leaf"', b'"boost": 1, "least_leaf"', "the setting 'boost' of the learner 'c45'"),
    ],
)
def test_what_this_program_lacks_is_named_and_not_called_damage(saved, known, unknown, named):
    parts = entries(saved)
    rewrite(saved, parts | {"contents.json": parts["contents.json"].replace(known, unknown)})
    with pytest.raises(UserError, match=f"It uses {named}, which"):
        MODEL.load(saved)


def test_too_little_memory_is_not_called_damage(saved, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr(np.lib.format, "read_array", fail)
    with pytest.raises(UserError, match="not enough memory"):
        MODEL.load(saved)


def test_an_array_that_claims_an_impossible_size_is_damage(saved):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    rewrite(saved, entries(saved) | {"arrays/0.npy": file.getvalue()})
    with pytest.raises(UserError, match="damaged"):
        MODEL.load(saved)


def test_a_file_that_unpacks_past_the_limit_is_refused_unread(saved, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(UserError, match="more than the limit"):
        MODEL.load(saved)


def test_a_pickled_array_is_never_unpickled(saved):
    rewrite(saved, entries(saved) | {"arrays/0.npy": npy(np.array([{}], object))})
    with pytest.raises(UserError, match="damaged"):
        MODEL.load(saved)


def test_a_cut_or_flipped_byte_is_refused_or_changes_nothing(saved):
    data, expected = saved.read_bytes(), probabilities(every_model()["alone c45"])
    refused = 0
    for place in np.random.default_rng(0).integers(2, len(data), 60):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 16]) + data[place + 1 :]):
            saved.write_bytes(damaged)
            try:
                np.testing.assert_array_equal(probabilities(MODEL.load(saved)), expected)
            except UserError:
                refused += 1
    assert refused > 90


def spoiled(array):
    """Copies that are too short, or hold an index far out of range."""
    if array.size:
        yield array[:-1]
    for field in array.dtype.names or [...]:
        if array.size and array[field].dtype.kind in "iu":
            copy = array.copy()
            copy[field] = np.iinfo(copy[field].dtype).max // 2
            yield copy


@pytest.mark.slow
def test_wrong_sizes_and_indices_never_reach_compiled_code(tmp_path):
    path, refused = tmp_path / "model", 0
    for name, trained in every_model().items():
        if not name.startswith("encoding") and name not in ("level 1 mlp", "pool learners"):
            MODEL.save(trained, path)
            parts = entries(path)
            for entry in list(parts)[-10:]:
                for array in spoiled(np.load(io.BytesIO(parts[entry]))) if "npy" in entry else ():
                    rewrite(path, parts | {entry: npy(array)})
                    try:
                        assert probabilities(MODEL.load(path)).shape == (len(NEW_VALUES), 3)
                    except UserError:
                        refused += 1
    assert refused > 400


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("child", 0),
        *((field, 1000) for field in ("child", "column", "branches", "route", "end_share")),
    ],
)
def test_a_tree_that_loops_or_points_outside_is_refused(saved, field, value):
    parts = entries(saved)
    entry = next(
        name for name, data in parts.items() if b"threshold" in data[:200] and "npy" in name
    )
    nodes = np.load(io.BytesIO(parts[entry]))
    nodes[field][0] = value
    rewrite(saved, parts | {entry: npy(nodes)})
    with pytest.raises(UserError, match="damaged"):
        MODEL.load(saved)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), Stopped()])
def test_a_failed_save_leaves_the_earlier_file_and_nothing_else(saved, monkeypatch, failure):
    def fail(*_, **__):
        raise failure

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", fail)
    with pytest.raises((UserError, Stopped)):
        MODEL.save(every_model()["alone nb"], saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])
