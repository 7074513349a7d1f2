"""Opening a file or a paste, and the dialog for those that need a decision."""
