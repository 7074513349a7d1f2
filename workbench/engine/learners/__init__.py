"""The learners, one a module, and their catalogue."""
