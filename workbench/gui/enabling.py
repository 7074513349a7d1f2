"""A control that is switched off says why, in its tooltip."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.gui.messages import tooltip

WHY_NOT = "why_not"
"""The property that holds the reason."""


def allow(control: QWidget | QAction, possible: object, why_not: str) -> None:
    """In place of `setEnabled`. The control's own tooltip comes back with it."""
    reason = "" if possible else why_not
    if reason == (control.property(WHY_NOT) or ""):
        return
    if not control.property(WHY_NOT):
        # An action with no tooltip gives its text as one, and its text may change.
        own = (
            not isinstance(control, QAction)
            or control.toolTip() != QAction(control.text()).toolTip()
        )
        control.setProperty("usual_tip", control.toolTip() if own else "")
    control.setProperty(WHY_NOT, reason)
    control.setToolTip(tooltip(reason) or control.property("usual_tip"))
    control.setEnabled(not reason)
    if isinstance(control, QWidget):
        control.setAccessibleDescription(reason)


def allow_tab(tabs: QTabWidget, index: int, possible: object, why_not: str) -> None:
    tabs.setTabEnabled(index, bool(possible))
    tabs.setTabToolTip(index, "" if possible else tooltip(why_not))
