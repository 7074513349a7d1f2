import threading

from workbench.engine.data.examples import EXAMPLES
from workbench.gui.importing import importer


def test_a_slow_file_does_not_replace_a_table_opened_after_it(
    qtbot, window, jobs, settle, tmp_path, monkeypatch
):
    (tmp_path / "slow.csv").write_text("size,kind\n1.5,a\n2.5,b\n")
    released, attempt = threading.Event(), importer.attempt
    monkeypatch.setattr(importer, "attempt", lambda *given: released.wait(60) and attempt(*given))
    workspace = window.panels.workspace
    window.open_file(tmp_path / "slow.csv")
    window.open_example(EXAMPLES[1])
    qtbot.waitUntil(lambda: workspace.source is not None)
    released.set()
    settle()
    assert workspace.source.name == EXAMPLES[1].name
