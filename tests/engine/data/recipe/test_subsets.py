import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe.subsets import SelectSubset
from workbench.engine.data.samples import Samples


def samples(classes, *columns):
    values = np.column_stack(columns).astype(float)
    return Samples(values, np.zeros(len(columns), np.int64), classes, 4, np.ones(len(classes)))


def test_a_copy_and_noise_are_left_out():
    classes, noise = np.arange(80) % 4, np.random.default_rng(0).normal(size=80)
    high, low = np.divmod(classes, 2)
    assert SelectSubset().fit(samples(classes, noise, high, high, low)).columns.tolist() == [1, 3]


def test_a_column_that_equals_the_class_does_not_shut_out_all_others():
    classes = np.arange(80) % 4
    rows = samples(classes, classes, classes // 2)
    assert SelectSubset().fit(rows).columns.tolist() == [0, 1]
    assert SelectSubset(local=False).fit(rows).columns.tolist() == [0]


def test_one_column_is_kept_if_none_is_of_use():
    assert len(SelectSubset().fit(samples(np.arange(8) % 4, [1] * 8, [2] * 8)).columns) == 1


@needs_shared
@pytest.mark.parametrize(
    ("name", "weka"),
    [
        ("vote", [3, 10, 11]),
        ("sonar", [3, 4, 8, 9, 10, 11, 12, 20, 27, 35, 43, 44, 45, 46, 47, 48, 50, 51, 53]),
    ],
)
def test_it_agrees_with_weka(name, weka):
    # From CfsSubsetEval -M with BestFirst, version 3.9.7.
    table = assign_roles(read_table(SHARED / f"data/stacking/{name}.arff"))
    assert SelectSubset().fit(pose_problem(table).samples).columns.tolist() == weka
