"""The two ways in which work ends early."""


class UserError(Exception):
    """A problem that the user can fix. The message says what is wrong and what to do next."""


class Stopped(Exception):
    """The user asked for the work to stop."""
