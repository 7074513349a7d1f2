"""Reports how far a pruning run has come, for all its threads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

from workbench.engine.pruning.result import PoolSearch
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Growing, Progress, Update
from workbench.engine.runtime.workload import TRUSTED_FRACTION, Piece, Workload

FINAL = -1
_POOL = "a pool and its search"
_FINAL_UNITS = 1.5  # it learns from three thirds of the rows, and a split from two
_TRAINING_SHARE = 0.85
_BEGUN = 1e-4  # With 0, the time so far would not count.


class Tracker:
    def __init__(
        self, settings: PruneSettings, methods: Sequence[str], splits: int, progress: Progress
    ) -> None:
        self.search: PoolSearch | None = None
        self._settings, self._progress, self._lock = settings, progress, Lock()
        self._splits, self._splits_done = splits, 0
        self._final_done = False
        self._cascade: Update | None = None
        self._pieces: dict[int, Piece] = {}
        self._workload, self._most_at_once = Workload(), 1
        self._workload.expect(_POOL, _FINAL_UNITS + self._splits)
        for name in methods:
            grows_trees = name == "bagging" and settings.pool != "cart"
            self._workload.expect(name, self._splits, like=_POOL if grows_trees else None)
        progress.report(0, "Training the pool")

    def hooks(self, split: int) -> tuple[Progress, Callable[[], None]]:
        """Return the progress for one split's pools, and a function that counts their members.

        A deep forest's members all come at its end.
        """

        def follow(update: Update) -> None:
            self._pieces[split].fraction = _TRAINING_SHARE * update.fraction
            if split == FINAL:
                self._cascade = update
            self.report()

        def count_member() -> None:
            piece = self._pieces[split]
            if piece.kind != _POOL:
                piece.fraction = min(piece.fraction + 1 / self._settings.pool_size, 1)
            elif not deep:
                piece.fraction += _TRAINING_SHARE / self._settings.pool_size

        deep = self._settings.pool == "deep-forest"
        return self._progress.for_fit(follow) if deep else self._progress, count_member

    @contextmanager
    def doing(self, split: int, method: str = _POOL) -> Iterator[None]:
        """Time one split's pool, or one of its methods, for as long as the block lasts."""
        with self._workload.doing(method, _FINAL_UNITS if split == FINAL else 1) as piece:
            self._pieces[split] = piece
            yield
        if split == FINAL:
            self._final_done = True

    def count_split(self) -> None:
        with self._lock:
            self._splits_done += 1
        self.report()

    def show(self, search: PoolSearch) -> None:
        self.search = search
        self.report()

    def report(self) -> None:
        with self._lock:
            search, cascade = self.search, self._cascade
            message = cascade.message if cascade else "Training the pool"
            if search:
                done = f"{self._splits_done} of {self._splits}"
                message = f"Testing on held-out rows: {done} splits done"
            partial: object = search
            if cascade and isinstance(cascade.partial, tuple):
                partial = Growing((cascade.partial,), search)
            self._progress.report(self._fraction(), message, partial)

    def _fraction(self) -> float:
        """A fraction never falls, so none is guessed before a pool has shown its pace."""
        paced = any(piece.fraction > TRUSTED_FRACTION for piece in list(self._pieces.values()))
        if paced or self._workload.is_measured(_POOL):
            return self._workload.fraction(self._slowdown())
        return _BEGUN

    def _slowdown(self) -> float:
        """A split has one thread, so the last ones leave the other cores idle."""
        ended = self._splits_done + self._final_done
        self._most_at_once = max(self._most_at_once, len(self._pieces) - ended)
        return max(self._most_at_once / max(self._splits + 1 - ended, 1), 1)
