"""First-use compiling, in a process for each core. Cheap to import: it loads no numba.

The work is cut into named exercises (see `warmup`), and a run waits only for those that it needs.
"""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from workbench.engine.native.cache import cache_folder, entry_name, exists, keep, load, make_entry
from workbench.engine.runtime.atomic import check_writable
from workbench.engine.runtime.errors import Unwritable
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.versions import engine_digest

EVERYTHING = ("everything",)
PREPARING = "Preparing the learners for this computer. This happens only once."
HELPER_OPTION = "--compile-part"
COMMAND = (
    sys.executable,
    *(() if getattr(sys, "frozen", False) else ("-m", "workbench.engine.warmup")),
    HELPER_OPTION,
)
POLL_SECONDS = 0.05
_MOST_PROCESSES = 6
"""Each takes about 300 MB, and with more the longest kernel sets the pace."""


def missing(names: Sequence[str]) -> list[str]:
    """Return those of the named exercises that have not been compiled yet."""
    if exists(_ready_entry(), *EVERYTHING):
        return []
    return [name for name in dict.fromkeys(names) if not exists(_ready_entry(), name)]


def ready_folder() -> Path:
    """Return the folder that gets an empty file for each exercise that is done."""
    return make_entry(_ready_entry())


def compile_for(names: Sequence[str], jobs: int, progress: Progress) -> None:
    """Compile ahead of a run without a window. A run would compile what it lacks anyway."""
    from workbench.engine.runtime.parallel import worker_count

    if worker_count(jobs) > 1 and len(names := missing(names)) > 1:
        compile_now(names, progress, jobs)


def compile_now(names: Sequence[str], progress: Progress, jobs: int = 0) -> None:
    """Compile the named exercises in helper processes, and wait for them."""
    if not (names := missing(names)):
        return
    try:
        with _helpers(names, jobs) as working:
            wait_for(names, working, progress)
    except (OSError, Unwritable) as error:
        logging.getLogger("workbench").warning("Nothing can be compiled ahead: %s", error)


def wait_for(names: Sequence[str], working: Callable[[], bool], progress: Progress) -> None:
    """Wait until the named exercises are compiled, or until no process is working on them."""
    while working() and missing(names):
        progress.report(0, PREPARING)
        time.sleep(POLL_SECONDS)


def ask_first(names: Sequence[str]) -> None:
    """Ask the processes that are compiling to take these exercises next."""
    keep(_ready_entry(), "wanted", " ".join(names).encode())


def asked_first() -> list[str]:
    """Return the names that were last given to `ask_first`."""
    return (load(_ready_entry(), "wanted") or b"").decode().split()


@contextmanager
def _helpers(names: Sequence[str], jobs: int) -> Iterator[Callable[[], bool]]:
    """Gives a test of whether any is still at work. None outlives the block."""
    from workbench.engine.runtime.parallel import worker_count

    most = _MOST_PROCESSES if EVERYTHING[0] in names else min(len(names), _MOST_PROCESSES)
    moved = {"NUMBA_CACHE_DIR": str(cache_folder().parent)} if os.getenv("NUMBA_CACHE_DIR") else {}
    with ExitStack() as stack:
        # Where the helpers cannot write, they would wait for good for each other's locks.
        check_writable(ready_folder() / "probe")
        complaints = stack.enter_context(TemporaryFile())
        processes = []
        for _ in range(min(worker_count(jobs), most)):
            process = subprocess.Popen(
                [*COMMAND, *names],
                cwd=Path(__file__).parents[3],
                env=os.environ | moved | {"OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=complaints,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            processes.append(stack.enter_context(process))
            stack.callback(process.terminate)
        yield lambda: any(process.poll() is None for process in processes)
        if missing(names):
            complaints.seek(0)
            said = complaints.read().decode(errors="replace")
            logging.getLogger("workbench").warning("Compiling ahead failed: %s", said)


def _ready_entry() -> str:
    return entry_name("ready", engine_digest())
