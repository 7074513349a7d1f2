"""What each type of fitted model has learned, as tables, figures and sentences."""
