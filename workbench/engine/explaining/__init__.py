"""What a fitted model has learned, in the terms of the table."""
