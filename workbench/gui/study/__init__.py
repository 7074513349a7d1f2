"""The Study tab: the same run on many files."""
