"""Saving the window's work, and getting it back."""
