"""A model together with its schema, and its predictions for new tables."""
