"""From a file of spectra to a first run, by clicks alone."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox, QPushButton

from tests.gui.driving import drop
from workbench.engine.data.recipe.components import PrincipalComponents
from workbench.engine.data.recipe.spectral import SavitzkyGolay, Snv
from workbench.gui.data.step_dialog import StepDialog

WAVELENGTHS = np.arange(1100, 1260, 4)


def write_spectra(path):
    """24 samples in triplicate. The oil shows in a small peak, under much scatter."""
    random, samples = np.random.default_rng(0), np.repeat(np.arange(24), 3)
    peak = np.exp(-(((WAVELENGTHS - 1180) / 12) ** 2))
    heights = (0.1 * (np.arange(24) % 2) + random.normal(0, 0.01, 24))[samples, None]
    pure = np.linspace(1, 2, len(peak)) + heights * peak + random.normal(0, 0.001, (72, len(peak)))
    scatter = random.uniform(0.7, 1.3, (2, 24, 1))[:, samples]
    frame = pd.DataFrame(pure * scatter[0] + scatter[1], columns=WAVELENGTHS).round(5)
    frame.insert(0, "sample", [f"M{one:02}_{row % 3 + 1}" for row, one in enumerate(samples)])
    frame.insert(1, "age", random.integers(1, 9, 24)[samples])
    frame.assign(oil=np.array(["olive", "soya"])[samples % 2]).to_csv(path, index=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fix", "kind"), [("Apply SNV", Snv), ("Take the first derivative", SavitzkyGolay)]
)
def test_spectra_get_to_a_first_run(window, click, settle, shown, qtbot, tmp_path, fix, kind):
    def fixes():
        return [b for b in data.health.findChildren(QPushButton) if b.text() == fix]

    write_spectra(tmp_path / "oils.csv")
    drop(window, tmp_path / "oils.csv")
    data, stack = window.panels.data, window.panels.stack
    qtbot.waitUntil(lambda: any(button.isVisible() for button in fixes()))
    click(fixes()[0])
    settle()
    assert "spectrum" not in [finding.kind for finding in data.health.findings]

    menu = data.learned_button.menu()
    menu.popup(data.pos())
    [action] = [one for one in menu.actions() if one.text() == "Principal components…"]
    click(menu, menu.actionGeometry(action).center())
    click(shown(StepDialog).buttons.button(QDialogButtonBox.StandardButton.Ok))
    settle()
    previewed = [column.name for column in data.views.grid.model.columns]
    assert previewed == ["sample", "age", *(f"PC{number}" for number in range(1, 11)), "oil"]

    click(data.next_button)
    qtbot.waitUntil(stack.run_button.isEnabled)
    click(stack.run_button)
    click(next(b for b in shown(QMessageBox).buttons() if b.text() == "Keep them together"))
    settle()
    result, names = stack.result, tuple(map(str, WAVELENGTHS))
    assert result.settings.steps == (kind(names), PrincipalComponents(names, scale=False))
    for split in result.plan.splits:
        assert set(split.training // 3).isdisjoint(split.test // 3)
    assert result.stack.hits.mean() > 0.9
