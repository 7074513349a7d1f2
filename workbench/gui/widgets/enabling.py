"""A control that is switched off says why, in its tooltip."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.gui.widgets.messages import tooltip

OPEN_FIRST = "Open a data file first: File > Open."
WHY_NOT = "why_not"
"""The property that holds the reason."""


def allow(control: QWidget | QAction, possible: object, why_not: str) -> None:
    """Enables or disables a control. While it is off, its tooltip says why."""
    reason = "" if possible else why_not
    if reason == (control.property(WHY_NOT) or ""):
        return
    if not control.property(WHY_NOT):
        # An action with no tooltip gives its text as one, and its text may change.
        stand_in = QAction(control.text()).toolTip() if isinstance(control, QAction) else ""
        control.setProperty("usual_tip", "" if control.toolTip() == stand_in else control.toolTip())
    control.setProperty(WHY_NOT, reason)
    control.setToolTip(tooltip(reason) or control.property("usual_tip"))
    control.setEnabled(not reason)
    if isinstance(control, QWidget):
        control.setAccessibleDescription(reason)


def allow_tab(tabs: QTabWidget, index: int, possible: object, why_not: str) -> None:
    tabs.setTabEnabled(index, bool(possible))
    tabs.setTabToolTip(index, "" if possible else tooltip(why_not))


def show_tab(tabs: QTabWidget, page: QWidget, shown: bool) -> None:
    # A call that changes nothing makes Qt forget that a hidden tab bar must be laid out anew.
    if tabs.isTabVisible(index := tabs.indexOf(page)) != shown:
        tabs.setTabVisible(index, shown)
