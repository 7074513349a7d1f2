"""A column that is not plain numbers. Each distinct spelling in it is worked on once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np

from workbench.engine.data.formulas import unguarded
from workbench.engine.data.reading.hiding import reveal
from workbench.engine.data.reading.numbers import is_mark
from workbench.engine.data.reading.options import Fix, ReadError
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Bools, Floats, Ints

T = TypeVar("T")
Which = Bools | list[bool]
"""A flag for each spelling."""
FEW = 10


@dataclass(frozen=True)
class Cells:
    spellings: list[str]
    codes: Ints
    """Each row's place in `spellings`."""

    @property
    def counts(self) -> Ints:
        """The number of rows that have each spelling."""
        return np.bincount(self.codes, minlength=len(self.spellings))

    def __getitem__(self, rows: Bools) -> "Cells":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Cells([self.spellings[code] for code in used], codes)

    def spread(self, values: Floats | Sequence[float]) -> Floats:
        """Turn one value for each spelling into one value for each row."""
        return np.asarray(values, np.float64)[self.codes]


@dataclass
class Spelled:
    """Cells in their file, so that notes and refusals can name their column and lines."""

    name: str
    cells: Cells
    texts: list[str]
    """What each spelling says."""
    line_numbers: Ints
    reading: Reading
    is_last: bool = False

    def parse_most(self, parse: Callable[[str], T | None], words: int = 0) -> list[T | None] | None:
        """Each text parsed; or None, as soon as too many cells are something else.

        Among many different values, so many `words` may fill any number of cells.
        """
        parsed: list[T | None] = []
        good = bad = others = 0
        for text, count in zip(self.texts, self.cells.counts.tolist(), strict=True):
            if len(parsed) % 10_000 == 0:
                self.reading.progress.check()
            parsed.append(parse(text))
            if parsed[-1] is not None:
                good += count
            elif not is_mark(text) and text != "None":
                bad, others = bad + count, others + 1
                if others > words and bad > max(1, len(self.line_numbers) / 5):
                    return None
        if others <= words and len(parsed) - parsed.count(None) > 2 * FEW:
            return parsed
        return parsed if good > bad and bad <= max(1, (good + bad) / 5) else None

    def count(self, which: Which) -> int:
        return int(self.cells.counts[which].sum())

    def some_texts(self, which: Which) -> tuple[str, ...]:
        return tuple(sorted(set(compress(self.texts, which)))[:FEW])

    def rows(self, which: Which) -> Ints:
        return np.flatnonzero(np.asarray(which)[self.cells.codes])

    def note(self, what: str, *examples: str) -> None:
        self.reading.remark(what, self.name, listed(examples))

    def note_cells(self, what: str, which: Which) -> None:
        """Note that these cells, if there are any, were given other values than they spell."""
        if np.any(which):
            line, *others = self.line_numbers[self.rows(which)].tolist()
            where = f"{len(others) + 1:,} cells from line {line}" if others else f"line {line}"
            examples = listed([*dict.fromkeys(compress(self.texts, which))])
            self.reading.remark(what, self.name, f"{examples}; {where}", substituted=True)

    def refusal(self, which: Which, why: str, *fixes: Fix) -> ReadError:
        row = self.rows(which)[0]
        cell = listed([reveal(self.cells.spellings[self.cells.codes[row]])])
        cause = f"{cell} in column '{self.name}' {why}"
        return ReadError(cause, *fixes, line=int(self.line_numbers[row]))

    def doubt(self, which: Which, why: str, *fixes: Fix) -> ReadError:
        return self.refusal(which, f"could {why}, and the file does not show which.", *fixes)


def texts_of(spellings: Iterable[str], reading: Reading) -> list[str]:
    """What the cells say, without what an export added for the sake of spreadsheets."""
    # Some write ="007", to keep the zeros.
    texts = [t[2:-1] if t[:2] == '="' and t[-1] == '"' else t for t in map(reveal, spellings)]
    return list(map(unguarded, texts)) if reading.form == "text" else texts
