"""Work that is kept off the GUI thread, or spread over its turns."""
