"""A small table with awkward names, and quick runs on it."""

import pytest

from tests.gui.driving import drop, open_tab
from workbench.engine.catalogue import LEARNERS
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.settings import StackSettings

SOILS = ("=1+1", "a&b")
TALL, SHORT = "樫", "<b>x</b>"


def _cells(step):
    """Heights run from 0.5 to 8.5 for the one species, and from 21.5 to 29.5 for the other."""
    heights = [n % 10 + 20 * (n % 2) + 0.5 + (4.5 - n % 10) * (n // 10) * step for n in range(60)]
    return "50%_a,soil,species\n" + "".join(
        f"{height:.4f},{SOILS[row // 2 % 2]},{TALL if row % 2 else SHORT}\n"
        for row, height in enumerate(heights)
    )


CELLS, NEW_CELLS = _cells(0.001), _cells(0.0117)
QUICK = StackSettings(
    members=tuple(LEARNERS[name] for name in ("nb", "c45", "knn")), metas=(METAS["mlr"],), folds=3
)


@pytest.fixture
def run(window, tmp_path, click, settle):
    """Opens the table. Call it with "stack" or "prune" for a finished run there."""
    (tmp_path / "forest.csv").write_text(CELLS, encoding="utf-8")
    drop(window, tmp_path / "forest.csv")
    settle()
    window.panels.stack.choices.set_settings(QUICK)
    for name, value in (("repeats", 2), ("pool_size", 8)):
        window.panels.prune.form.editors[name].setValue(value)

    def run_panel(name):
        panel = getattr(window.panels, name)
        open_tab(window.panels, panel)
        click(panel.run_button)
        settle()
        assert panel.result, panel.notice.text()
        return panel

    return run_panel
