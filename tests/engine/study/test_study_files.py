import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.study.definition import StackOptions, Study, StudyFile
from workbench.engine.study.files import peek, set_names, tables_in
from workbench.engine.study.sizing import preset_for_study, settings_for


def test_a_folder_gives_its_tables_once(tmp_path):
    for name in ("B.CSV", "a.arff", "notes.pdf", "~$open.xlsx", "._a.arff"):
        (tmp_path / name).touch()
    (tmp_path / "inner.csv").mkdir()
    assert [path.name for path in tables_in([tmp_path, tmp_path / "B.CSV"])] == ["a.arff", "B.CSV"]
    with pytest.raises(UserError, match="holds no table"):
        tables_in([tmp_path / "inner.csv"])


def test_a_pair_of_idx_files_is_one_set(tmp_path):
    images = ["a-images-idx3-ubyte.gz", "b-images.idx3-ubyte", "labels-of-c-images.idx"]
    for name in images:
        (tmp_path / name).touch()
        (tmp_path / name.replace("images", "labels")).touch()
    (tmp_path / "labels.csv.gz").touch()
    assert [path.name for path in tables_in([tmp_path])] == [*images, "labels.csv.gz"]


def test_names_are_as_short_as_tells_them_apart():
    paths = "p/a.csv.gz", "p/b.csv", "p/b.arff", "p/c.csv", "q/c.csv", "p/d.csv", "p/d.csv"
    names = ["a", "b.csv", "b.arff", "p/c.csv", "q/c.csv", "d (6)", "d (7)"]
    assert set_names([StudyFile(path) for path in paths]) == names


def test_a_peek_says_which_columns_can_be_the_target_and_of_which_kind(tmp_path):
    (tmp_path / "a.csv").write_text(
        "site;size;kind\n" + "".join(f"x;{n * 7 % 30},5;{'ab'[n % 2]}\n" for n in range(30))
    )
    found = peek(StudyFile(str(tmp_path / "a.csv")), Progress())
    assert (*found[:4], list(found.unfit)) == (("site", "size", "kind"), 30, "kind", "", ["site"])
    assert (found.tasks["size"], found.tasks["kind"]) == ("regression", "classification")


def test_the_recommended_stack_follows_each_table_but_for_what_is_pinned():
    large, base = table(x=np.zeros(20_000), y=np.zeros(20_000)), preset_for_study("recommended")
    preset = preset_settings("recommended", large)
    assert base != preset == settings_for(Study((), base, StackOptions(), sized=True), large)
    first, *others = base.members
    chosen = base.changed(members=(first.changed(trees=7), *others), folds=3)
    sized = settings_for(
        Study((), chosen, StackOptions(), True, ("folds", f"{first.key}.trees")), large
    )
    first, *others = preset.members
    assert sized == preset.changed(members=(first.changed(trees=7), *others), folds=3)
