"""Every form of file is brought to one plain form, which pandas parses at full speed.

That form is a list of lines with the same number of cells and no quoting. Inside a cell,
characters that could mean something else are hidden behind Unicode noncharacters.
"""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.progress import Progress

_SPECIAL = "\n\r\t ,;|{}#%?"
_HIDDEN = "".join(chr(0xFDD0 + place) for place in range(len(_SPECIAL)))
HIDDEN_NEWLINE = _HIDDEN[0]
LITERAL = "\ufdef"
"""Stands for nothing. It keeps a quoted cell from being taken for a gap."""
_HIDE = str.maketrans(_SPECIAL, _HIDDEN)
_REVEAL = str.maketrans(_HIDDEN + "\xa0", _SPECIAL + " ", LITERAL)
_has_special = re.compile(f"[{re.escape(_SPECIAL)}]").search

_BLOCK_CELLS = 500_000
_BLOCK_ROWS = 500  # at least, since pandas pays for every column of every block


def hide(text: str) -> str:
    return text.translate(_HIDE) if _has_special(text) else text


def reveal(cell: str) -> str:
    """A cell's text. Only blanks that were inside quotes survive at its ends."""
    cell = cell.strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.translate(_REVEAL))


@dataclass(frozen=True)
class Cells:
    """A column that is not plain numbers. Each spelling needs thinking about only once."""

    spellings: list[str]
    codes: Ints

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.spellings))

    def first_row(self, spellings: Bools | Sequence[bool]) -> int:
        return int(np.asarray(spellings)[self.codes].argmax())

    def spread(self, values: Floats | Sequence[float]) -> Floats:
        """One value a spelling, as one value a row."""
        return np.asarray(values, np.float64)[self.codes]


@dataclass
class Grid:
    lines: list[str]
    line_numbers: Ints
    delimiter: str
    width: int
    decimal: str = "."
    marks_seen: set[str] = field(default_factory=set)
    """Which of the marks for a gap were met in columns of plain numbers."""

    def columns(
        self, spelled: Collection[int], marks: Collection[str], progress: Progress
    ) -> list[Floats | Cells]:
        """Numbers for each column that holds only finite numbers and `marks`; else its cells.

        The columns in `spelled` always come as cells. Naming them saves a second pass.
        """
        rows, spelled = len(self.lines), set(spelled)
        step = max(_BLOCK_ROWS, _BLOCK_CELLS // self.width)
        numbers = np.empty((self.width, rows))
        codes: dict[int, Ints] = defaultdict(lambda: np.empty(rows, np.int32))
        known: dict[int, dict[str, int]] = defaultdict(dict)
        pending = [(start, set(range(self.width))) for start in range(0, rows, step)]
        finished: list[tuple[int, set[int]]] = []
        while pending:
            for start, wanted in pending:
                progress.report(0.4 + 0.5 * start / rows, "Reading the rows")
                lines = self.lines[start : start + step]
                block = slice(start, start + step)
                as_cells = wanted & spelled
                data = "\n".join(["", *lines, ""]).encode()
                frame = self._parse(data, wanted, as_cells, marks)
                kinds = zip(sorted(wanted), frame.dtypes, strict=True)
                plain = [column for column, kind in kinds if kind.kind in "if"]
                values = frame[plain].to_numpy(np.float64).T
                numbers[plain, block] = values
                spelled |= wanted.difference(plain) | self._doubtful(data, lines, plain, values)
                for column in as_cells:
                    places, spellings = pd.factorize(frame[column].to_numpy())
                    index = known[column]
                    renumbered = [index.setdefault(cell, len(index)) for cell in spellings]
                    codes[column][block] = np.array(renumbered)[places]
                finished.append((start, wanted - as_cells))
            # Where a column showed its first odd cell late, go back for its spellings.
            pending = [(start, read & spelled) for start, read in finished if read & spelled]
            finished = []
        return [
            Cells(list(known[column]), codes[column]) if column in spelled else numbers[column]
            for column in range(self.width)
        ]

    def _parse(
        self, data: bytes, wanted: set[int], as_cells: set[int], marks: Collection[str]
    ) -> pd.DataFrame:
        # Keyed by position, which pandas allows and its stubs do not.
        gaps: Any = dict.fromkeys(wanted - as_cells, marks)
        return pd.read_csv(
            io.BytesIO(data),
            sep=self.delimiter,
            decimal=self.decimal,
            names=range(self.width),
            skiprows=1,
            usecols=sorted(wanted) if len(wanted) < self.width else None,
            dtype=dict.fromkeys(as_cells, object),
            na_values=gaps,
            keep_default_na=False,
            quoting=csv.QUOTE_NONE,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )

    def _doubtful(
        self, data: bytes, lines: list[str], plain: list[int], values: Floats
    ) -> set[int]:
        """Columns that parsed as numbers, but may be codes (007, 18 digits) or hold infinity."""
        columns, gaps = np.array(plain, int), np.isnan(values)
        for place in np.flatnonzero(gaps.any(axis=1))[:50]:
            cells = lines[gaps[place].argmax()].split(self.delimiter)
            self.marks_seen.add(cells[plain[place]].strip())
        size = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1))
        doubtful = set(columns[size >= 2**53].tolist())
        whole = ~(np.modf(values[:, :20])[0] > 0).any(axis=1)
        if whole.any():
            doubtful |= self._zero_padded(data) & set(columns[whole].tolist())
        return doubtful

    def _zero_padded(self, data: bytes) -> set[int]:
        text = np.frombuffer(data, np.uint8)
        before, delimiter = text[:-2], ord(self.delimiter)
        starts = (before == delimiter) | (before <= ord(" "))
        padded = np.flatnonzero(starts & (text[1:-1] == ord("0")) & (text[2:] - ord("0") < 10))
        if not len(padded):
            return set()
        ends = np.flatnonzero((text == delimiter) | (text == ord("\n")))
        return set(np.unique((np.searchsorted(ends, padded, "right") - 1) % self.width).tolist())
