"""The log file, which holds the details that a message to the user leaves out."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from workbench.engine.runtime.errors import UserError

log = logging.getLogger("workbench")


def log_file() -> Path:
    return platformdirs.user_log_path("ensemble-workbench", appauthor=False) / "workbench.log"


def start_logging() -> None:
    handler: logging.Handler
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=10**6, backupCount=1, encoding="utf-8")
    except OSError:  # A read-only or full home must not keep the window shut.
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)


def explain(error: BaseException) -> UserError:
    """Log any error, and put it in the user's terms."""
    if isinstance(error, UserError):
        log.info("Told the user: %s", error)
        return error
    log.error("Unexpected error", exc_info=error)
    if isinstance(error, MemoryError):
        return UserError(
            "The computer ran out of memory. Close other programs, or use fewer rows or columns."
        )
    return UserError(
        "Something went wrong inside the program; your files are unharmed. Try again, and if it "
        "happens again, report it with the details from Help > Show Log."
    )
