"""The same runs without a window."""
