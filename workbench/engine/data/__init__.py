"""Reading, writing and preparing tables."""
