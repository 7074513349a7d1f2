"""The parts that every panel is made of. They know nothing of runs or of the open table."""
