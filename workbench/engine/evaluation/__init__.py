"""Folds and scores."""
