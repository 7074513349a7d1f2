"""The ways in which work ends early."""

import logging


class UserError(Exception):
    """A problem that the user can fix. The message says what is wrong and what to do next."""


class Unwritable(UserError):
    """A file cannot be written. The message names it, and the system's reason."""


class Held(Unwritable):
    """Another program has the file open, or it is read-only. Another name would do."""


class Stopped(Exception):
    """The user asked for the work to stop."""


def reason_for(error: Exception, work: object) -> str:
    """Why one part of a job failed, for the user. The log gets the details of a surprise."""
    if isinstance(error, UserError):
        return str(error)
    logging.getLogger(__name__).info("%s failed", work, exc_info=error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Use fewer rows, or fewer cores."
    return f"It met an unexpected problem ({type(error).__name__})."
