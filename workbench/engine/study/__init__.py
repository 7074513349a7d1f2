"""The same run on many tables, and what the runs say together."""
