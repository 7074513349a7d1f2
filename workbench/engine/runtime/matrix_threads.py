"""Keeps the matrix libraries to one thread. Cheap to import: it loads no numpy."""

import os
import sys
from functools import cache
from threading import Lock

from threadpoolctl import OpenBLASController, ThreadpoolController

_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "OMP_NUM_THREADS")


@cache
def _libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # it brings a matrix library of its own

    return ThreadpoolController()


class _OneMatrixThread:
    """Matrix products stay on their task's thread: quicker, and the same for any number of cores.

    The limit holds for the whole process, so it is lifted only when the last of several runs ends.
    """

    def __init__(self) -> None:
        self._lock, self._runs = Lock(), 0

    def for_good(self) -> None:
        """Have the libraries start with one thread, which spares finding and limiting them.

        It does nothing once numpy is loaded, since they read these variables as they load.
        """
        if "numpy" not in sys.modules:
            os.environ.update(dict.fromkeys(_VARIABLES, "1"))
            self._runs += 1  # a run that never ends

    def __enter__(self) -> None:
        with self._lock:
            if self._runs == 0:
                self._take_control()
                self._limit = _libraries().limit(limits=1)
            self._runs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._runs -= 1
            if self._runs == 0:
                self._take_control()
                self._limit.restore_original_limits()

    @staticmethod
    def _take_control() -> None:
        """threadpoolctl silently ignores every thread but the first that set OpenBLAS's limit."""
        OpenBLASController.clear_controlling_thread(force=True)


ONE_MATRIX_THREAD = _OneMatrixThread()
