"""What share of a run is done, where its pieces differ in cost. Safe to use from any thread.

Each kind of piece has some units of work to do, and its finished pieces show what a unit costs.
Costs are processor time, which other programs do not disturb.
"""

import time
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from threading import Lock

_REMEMBERED = 9
TRUSTED_FRACTION = 0.05


@dataclass(eq=False)
class Piece:
    kind: Hashable
    units: float
    began: float
    fraction: float = 0.0
    """How far it has come, if it can tell."""


class Workload:
    def __init__(self) -> None:
        self._lock = Lock()
        self._waiting: defaultdict[Hashable, float] = defaultdict(float)
        self._under_way: set[Piece] = set()
        self._rates: dict[Hashable, deque[float]] = {}
        self._guesses: dict[Hashable, float] = {}
        self._likes: dict[Hashable, Hashable] = {}
        self._spent = self._elapsed = self._fraction = 0.0

    def expect(self, kind: Hashable, units: float, like: Hashable = None) -> None:
        """Add work to be done. Until it is measured, it is taken to cost what `like` does."""
        with self._lock:
            self._waiting[kind] += units
            self._likes[kind] = like

    def cancel(self, kind: Hashable) -> None:
        """Forget the work of this kind that has not started."""
        with self._lock:
            self._waiting[kind] = 0.0

    def guess(self, kind: Hashable, seconds_a_unit: float) -> None:
        """Set the cost of a unit, which holds until a piece of that kind is finished."""
        with self._lock:
            self._guesses[kind] = seconds_a_unit

    def is_measured(self, kind: Hashable) -> bool:
        return kind in self._rates

    @contextmanager
    def doing(self, kind: Hashable, units: float) -> Iterator[Piece]:
        """Time one piece of work for as long as the block lasts."""
        piece, started = Piece(kind, units, time.perf_counter()), time.thread_time()
        with self._lock:
            self._waiting[kind] -= units
            self._under_way.add(piece)
        try:
            yield piece
        finally:
            seconds = time.thread_time() - started
            with self._lock:
                self._under_way.remove(piece)
                self._spent += seconds
                self._elapsed += time.perf_counter() - piece.began
                self._rates.setdefault(kind, deque(maxlen=_REMEMBERED)).append(seconds / units)

    def fraction(self, slowdown: float = 1) -> float:
        """It never falls. Kinds that have no cost yet count for nothing.

        `slowdown` is how many times as long the rest will take, for lack of work for some cores.
        """
        with self._lock:
            # The median, as a kind's first piece also loads its code.
            rates = self._guesses | {kind: median(seen) for kind, seen in self._rates.items()}

            def rate_of(kind: Hashable) -> float:
                return rates.get(kind, rates.get(self._likes.get(kind), 0))

            done, left, now = self._spent, 0.0, time.perf_counter()
            # Another thread's processor time cannot be read, so take it to run as the others did.
            pace = min((self._spent + 0.1) / (self._elapsed + 0.1), 1)
            for piece in self._under_way:
                spent = pace * (now - piece.began)
                whole = max(rate_of(piece.kind) * piece.units, 1.25 * spent)
                if piece.fraction > TRUSTED_FRACTION:
                    whole = spent / piece.fraction
                if piece.kind not in self._rates:
                    rates[piece.kind] = whole / piece.units
                done, left = done + spent, left + whole - spent
            for kind, units in self._waiting.items():
                left += rate_of(kind) * max(units, 0)
            self._fraction = max(self._fraction, done / (done + slowdown * left) if done else 0.0)
            return self._fraction
