"""Taking results out of the window: reports, and the export of any table or plot."""
