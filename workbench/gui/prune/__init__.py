"""The Prune tab: its settings, the front, and the views of the selected subset."""
