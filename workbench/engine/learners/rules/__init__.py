"""The parts of RIPPER."""
