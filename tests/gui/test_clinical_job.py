"""A clinical risk model, from an SPSS file as it stands to its first run, by clicks alone."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import answer, drop, name_file, pick
from workbench.engine.data.table import Role
from workbench.engine.projects.files import PROJECT


def visits(patients, seed):
    """Three visits of each. Those with a high marker die, and 999 stands for a lost sample."""
    random = np.random.default_rng(seed)
    died = np.repeat(np.arange(len(patients)) % 2, 3)
    marker = (1 + 4 * died + random.random(len(died))).round(2)
    marker[4] = 999
    sex = np.repeat(random.integers(1, 3, len(patients)), 3)
    columns = {"patient_id": np.repeat(patients, 3), "sex": sex, "marker": marker, "died": died}
    return pd.DataFrame(columns)


@pytest.mark.slow
def test_from_an_spss_file_to_a_run_and_an_external_cohort(window, click, shown, settle, tmp_path):
    cohort, external = tmp_path / "visits.sav", tmp_path / "external.csv"
    pyreadstat.write_sav(
        visits(range(1, 31), seed=1),
        cohort,
        column_labels={"marker": "Serum marker, mg/dL"},
        variable_value_labels={
            "sex": {1: "male", 2: "female"},
            "marker": {999: "Sample lost"},
            "died": {0: "survived", 1: "died"},
        },
        missing_ranges={"marker": [999]},
    )
    visits(range(101, 111), seed=2).to_csv(external, index=False)

    click(window.welcome.open_button)
    dialog = shown(QFileDialog)
    assert "*.sav" in dialog.selectedNameFilter()
    name_file(dialog, cohort)
    settle()
    data, stack = window.panels.data, window.panels.stack
    names = data.columns.model
    assert "Serum marker, mg/dL" in names.index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    click(data.next_button)
    click(stack.run_button)
    answer(shown(), "Keep them together")
    settle()
    table = stack.result.table
    assert table.column("patient_id").role is Role.GROUP
    assert table.with_role(Role.CLASS)[0].labels == ("survived", "died")
    assert table.column("marker").missing == 1
    assert stack.result.accuracy > 0.95

    # The other cohort has the codes, not their labels.
    click(stack.choices.advanced_button)
    pick(stack.choices.form.editors["test"], "A separate test file")
    click(stack.choices.file_button)
    name_file(shown(QFileDialog), external)
    settle()
    click(stack.run_button)
    settle()
    assert len(stack.result.stack.classes) == 30 and stack.result.accuracy > 0.95

    window.projects.path = tmp_path / f"work{PROJECT.suffix}"
    window.projects.save()
    settle()
    before = window.panels.workspace.source
    drop(window, window.projects.path)
    settle()
    after = window.panels.workspace.source
    assert after is not before
    assert [c.notation for c in after.columns] == [c.notation for c in before.columns]
