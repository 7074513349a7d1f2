"""A window's whole work as one value, and the files that hold models and projects."""
