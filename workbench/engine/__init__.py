"""All computing. Imports no Qt."""
