"""Standard output and error, made to behave alike on every system."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Redirected(io.FileIO):
    """A file or a pipe. Once a write fails, the rest is dropped, so the work can still be saved."""

    failure: OSError | None = None

    def write(self, content: Any) -> int:
        if not self.failure:
            try:
                return super().write(content)
            except OSError as error:
                self.failure = error
        return len(content)


def prepare_streams() -> None:
    sys.stdout = _prepared(sys.stdout, sys.__stdout__)
    sys.stderr = _prepared(sys.stderr, sys.__stderr__)


def status_of_output() -> int:
    """Flush the standard output, and return the exit status that its fate calls for."""
    sys.stdout.flush()
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    if not isinstance(raw, _Redirected) or not raw.failure:
        return 0
    # The reader has seen enough, as with `| head`. Windows calls that an invalid argument.
    if raw.failure.errno in (errno.EPIPE, errno.EINVAL):
        return 1
    print(f"The output cannot be written: {raw.failure.strerror}.", file=sys.stderr)
    return 2


def _prepared(stream: TextIO | Any, original: TextIO | None) -> TextIO:
    if stream is None:  # as in a windowed program on Windows
        return io.StringIO()
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream is not original or stream.isatty():
        stream.reconfigure(errors="backslashreplace")  # A label need not fit its encoding.
        return stream
    stream.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        # Windows would choose an encoding that has the letters of only one region.
        encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        errors="backslashreplace",
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )
