"""Models from runs and files, and their predictions for new rows."""
