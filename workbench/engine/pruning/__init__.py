"""Ensemble pruning by MBPEP, after Hu et al. (2019)."""
