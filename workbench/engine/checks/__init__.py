"""Findings about a table: which rows belong together, leaks, missing values and rare classes."""
