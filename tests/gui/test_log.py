import logging

from workbench.gui import log


def test_with_nowhere_to_write_the_log_goes_to_the_terminal(monkeypatch, tmp_path, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(log, "log_file", lambda: tmp_path / "file/workbench.log")
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda _: None)
    monkeypatch.setattr(log.log, "setLevel", lambda _: None)
    log.start_logging()
    log.log.warning("still heard")
    assert "still heard" in capsys.readouterr().err
