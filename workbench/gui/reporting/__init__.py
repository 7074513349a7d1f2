"""Taking results out of the window: reports, and the export of any table or plot."""

from workbench.gui.reporting.dialog import ask_for_predictions, ask_for_report

__all__ = ["ask_for_predictions", "ask_for_report"]
