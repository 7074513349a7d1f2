import numpy as np
import pytest

from tests.small_tables import table
from workbench.cli.json_results import stack_json
from workbench.engine.data.privacy import without_ids
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import FilterByLabel
from workbench.engine.runtime.progress import Progress
from workbench.report.runs import report_on


def visits(column, count):
    random = np.random.default_rng(0)
    return table(
        {
            column: [f"QZ{row % count}" for row in range(160)],
            "size": random.normal(size=160).tolist(),
            "kind": random.choice(["ill", "well"], 160).tolist(),
        }
    )


@pytest.mark.parametrize(
    ("column", "count", "named"), [("code", 40, False), ("patient", 7, False), ("site", 7, True)]
)
def test_only_a_few_large_groups_are_named(stacked, column, count, named):
    steps = (
        SetRole((column,), role="group"),
        FilterByLabel(column, labels=("QZ1",)),
        RenameLabels(column, (("QZ2", "QZ3"),)),
    )
    run = stacked(visits(column, count), Recipe(steps))
    assert ("QZ" in repr(report_on([run], Progress()))) == named
    printed = stack_json(run.result, ())
    assert ("QZ" in repr(printed)) == named and len(printed["groups"]) == count - 2
    note = f"In '{column}', 'QZ4' has two spellings."
    assert ("QZ" in without_ids([note], run.result.table)[0]) == named
