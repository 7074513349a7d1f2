"""Stacked generalisation, after Lanes et al. (2017)."""
