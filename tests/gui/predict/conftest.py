from tests.gui.forest import run

__all__ = ["run"]
