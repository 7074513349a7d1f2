"""Parses rows of equal length, in the plain form, into columns."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.engine.data.reading.cells import Cells
from workbench.engine.data.reading.lines import Block
from workbench.engine.data.reading.numbers import COMMON_MARKS
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

_THREADS = 2  # pandas lets go of the interpreter for only a part of its work
T = TypeVar("T")


@dataclass
class Grid:
    blocks: list[Block]
    line_numbers: Ints
    delimiter: str
    width: int
    progress: Progress
    decimal: str = "."
    marks_seen: set[str] = field(default_factory=set)
    """Which of the marks for a missing value were met in columns of plain numbers."""

    def columns(self, spelled: Iterable[int], marks: set[str]) -> list[Floats | Cells]:
        """Numbers for each column that holds only finite numbers and marks; else its cells.

        The columns in `spelled` always come as cells. Naming them saves a second pass.
        """
        numbers = np.zeros((self.width, len(self.line_numbers)))
        ends = np.cumsum([len(block) for block in self.blocks])
        parts = dict(zip(self.blocks, np.split(numbers, ends, 1), strict=False))
        known, late = set(spelled), set[int]()

        def first_pass(block: Block) -> list[Cells]:
            frame = self._parse(block, known, list(COMMON_MARKS | marks), None)
            for column, (_, series) in enumerate(frame.items()):
                if series.dtype.kind in "if":
                    parts[block][column] = series.to_numpy()
                elif column not in known:
                    late.add(column)
            late.update(self._doubtful(block, parts[block], known))
            return self._cells(block, frame, known)

        def second_pass(block: Block) -> list[Cells]:
            return self._cells(block, self._parse(block, late, [], sorted(late)), late)

        cells = dict(zip(known, map(_joined, self._parts(first_pass)), strict=True))
        if late:
            cells.update(zip(late, map(_joined, self._parts(second_pass)), strict=True))
        return [cells.get(column, numbers[column]) for column in range(self.width)]

    def spellings(self, columns: list[int]) -> dict[int, NDArray[np.bytes_]]:
        """The cells of columns of plain numbers, as they were typed."""
        parts = self._parts(lambda block: block.spellings(self.delimiter, self.width, columns))
        return dict(zip(columns, map(np.concatenate, parts), strict=True))

    def _parts(self, read: Callable[[Block], list[T]]) -> Iterator[tuple[T, ...]]:
        """Read some columns from every block, and give the parts of each column in turn."""
        pool, found = ThreadPoolExecutor(_THREADS), []
        try:
            for done, parts in enumerate(pool.map(read, self.blocks)):
                found.append(parts)
                self.progress.report(0.4 + 0.6 * done / len(self.blocks), "Reading the rows")
        finally:
            pool.shutdown(cancel_futures=True)
        for column in zip(*found, strict=True):
            self.progress.check()
            yield column

    def _parse(
        self, block: Block, spelled: set[int], marks: list[str], only: list[int] | None
    ) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(block.data),
            sep=self.delimiter,
            decimal=self.decimal,
            names=range(self.width),
            skiprows=1,
            usecols=only,
            dtype=dict.fromkeys(spelled, object),
            na_values=marks,
            keep_default_na=False,
            quoting=csv.QUOTE_NONE,
            skipinitialspace=f"{self.delimiter} " in block[0],
            skip_blank_lines=False,
            low_memory=False,
        )

    def _cells(self, block: Block, frame: pd.DataFrame, columns: set[int]) -> list[Cells]:
        # Marks for each column cost pandas more than fetching back those that it took as missing.
        cells_of = cache(lambda row: block[row].split(self.delimiter))
        found = []
        for column in columns:
            codes, distinct = pd.factorize(np.asarray(frame[column]))
            places = {spelling: place for place, spelling in enumerate(distinct)}
            missing = np.flatnonzero(codes < 0).tolist()
            codes[missing] = [places.setdefault(cells_of(r)[column], len(places)) for r in missing]
            found.append(Cells(list(places), codes.astype(np.int32)))
        return found

    def _doubtful(self, block: Block, values: Floats, spelled: set[int]) -> set[int]:
        """Columns that parsed as numbers, but may be codes (007, 18 digits) or hold infinity."""
        size = np.maximum(values.max(axis=1), -values.min(axis=1))
        incomplete = np.flatnonzero(np.isnan(size))
        for column in incomplete[:50].tolist():
            line = block[values[column].argmax()]  # the first missing value
            self.marks_seen.add(line.split(self.delimiter, column + 1)[column].strip())
        if len(incomplete):
            size = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1))
        doubtful = set(np.flatnonzero(size >= 2**53).tolist())
        whole = set(np.flatnonzero(~(np.modf(values[:, :20])[0] > 0).any(axis=1)).tolist())
        if whole - spelled:
            doubtful |= whole.intersection(block.zero_padded_columns(self.delimiter, self.width))
        return doubtful - spelled


def _joined(parts: Iterable[Cells]) -> Cells:
    places, codes = dict[str, int](), []
    for part in parts:
        own = [places.setdefault(spelling, len(places)) for spelling in part.spellings]
        codes.append(np.array(own, np.int32)[part.codes])
    return Cells(list(places), np.concatenate(codes))
