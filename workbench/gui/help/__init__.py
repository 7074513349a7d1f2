"""The Help menu: the manual, the log and the credits."""
