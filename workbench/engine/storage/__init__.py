"""Model and project files: JSON and plain arrays in a zip. Nothing in them is ever run."""
