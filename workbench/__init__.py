"""Ensemble Workbench: stacking and ensemble pruning for people who do not program."""
