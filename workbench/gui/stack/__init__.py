"""The Stack tab: its settings, and a page for each view of a result."""
