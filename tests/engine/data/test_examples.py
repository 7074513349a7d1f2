from collections import Counter

import pytest

from workbench.engine.data.examples import EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_is_the_size_that_its_tile_says(example):
    table = example.load()
    assert example.size == f"{table.rows:,} rows, {len(table.columns[-1].labels)} classes"


def test_balance_scale_has_the_published_classes():
    table = next(example for example in EXAMPLES if example.name == "Balance scale").load()
    rows = [tuple(column.text(row) for column in table.columns) for row in range(table.rows)]
    assert Counter(row[-1] for row in rows) == {"left": 288, "balanced": 49, "right": 288}
    assert ("2", "3", "1", "5", "left") in rows
    assert len(set(rows)) == 625
