from collections import Counter

import numpy as np
import pytest
from sklearn import datasets

from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.roles import guess_roles


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_is_the_size_that_its_tile_says(example):
    table = example.load()
    target = guess_roles(table).columns[-1]
    what = "regression" if target.task == "regression" else f"{len(target.labels)} classes"
    assert example.size == f"{table.rows:,} rows, {what}"


@pytest.mark.parametrize("name", ["Breast cancer", "Wine", "Iris", "Digits", "Diabetes"])
def test_the_bundled_tables_are_those_of_scikit_learn(name):
    table = next(example for example in EXAMPLES if example.name == name).load()
    load = getattr(datasets, f"load_{name.lower().replace(' ', '_')}")
    theirs = load(scaled=False) if name == "Diabetes" else load()
    cells = np.column_stack([column.values for column in table.columns])
    np.testing.assert_array_equal(cells, np.column_stack((theirs.data, theirs.target)))


def test_balance_scale_has_the_published_classes():
    table = next(example for example in EXAMPLES if example.name == "Balance scale").load()
    rows = [tuple(column.text(row) for column in table.columns) for row in range(table.rows)]
    assert Counter(row[-1] for row in rows) == {"left": 288, "balanced": 49, "right": 288}
    assert ("2", "3", "1", "5", "left") in rows
    assert len(set(rows)) == 625
