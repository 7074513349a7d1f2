"""Parses rows of equal length, in the plain form, into columns."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.engine.data.reading.cells import Cells
from workbench.engine.data.reading.lines import Block
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

_THREADS = 2  # pandas lets go of the interpreter for only a part of its work


@dataclass
class Grid:
    blocks: list[Block]
    line_numbers: Ints
    delimiter: str
    width: int
    decimal: str = "."
    marks_seen: set[str] = field(default_factory=set)
    """Which of the marks for a missing value were met in columns of plain numbers."""

    def columns(
        self, spelled: Iterable[int], marks: Collection[str], progress: Progress
    ) -> list[Floats | Cells]:
        """Numbers for each column that holds only finite numbers and `marks`; else its cells.

        The columns in `spelled` always come as cells. Naming them saves a second pass.
        """
        numbers = np.zeros((self.width, len(self.line_numbers)))
        parts = np.split(numbers, np.cumsum([len(b) for b in self.blocks[:-1]], dtype=int), 1)
        known, late = set(spelled), set[int]()

        def first_pass(block: Block, part: Floats) -> dict[int, Cells]:
            frame = self._parse(block, known, list(marks), None)
            for column, (_, series) in enumerate(frame.items()):
                if series.dtype.kind in "if":
                    part[column] = series.to_numpy()
                elif column not in known:
                    late.add(column)
            late.update(self._doubtful(block, part, known))
            return self._cells(block, frame, known)

        def second_pass(block: Block, _: Floats) -> dict[int, Cells]:
            frame = self._parse(block, late, [], sorted(late))
            return self._cells(block, frame, late)

        cells = self._each_block(first_pass, parts, progress)
        if late:
            cells |= self._each_block(second_pass, parts, progress)
        return [cells.get(column, numbers[column]) for column in range(self.width)]

    def spellings(self, columns: list[int], progress: Progress) -> dict[int, NDArray[np.bytes_]]:
        """The cells of columns of plain numbers, as they were typed."""

        def of_block(block: Block) -> list[NDArray[np.bytes_]]:
            progress.check()
            return block.spellings(self.delimiter, self.width, columns)

        with ThreadPoolExecutor(_THREADS) as pool:
            joined = map(np.concatenate, zip(*pool.map(of_block, self.blocks), strict=True))
        return dict(zip(columns, joined, strict=True))

    def _each_block(
        self,
        read: Callable[[Block, Floats], dict[int, Cells]],
        parts: list[Floats],
        progress: Progress,
    ) -> dict[int, Cells]:
        spellings: dict[int, dict[str, int]] = defaultdict(dict)
        codes: dict[int, list[Ints]] = defaultdict(list)
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for done, found in enumerate(pool.map(read, self.blocks, parts)):
                for column, cells in found.items():
                    index = spellings[column]
                    places = [index.setdefault(cell, len(index)) for cell in cells.spellings]
                    codes[column].append(np.array(places, np.int32)[cells.codes])
                progress.report(0.4 + 0.6 * done / len(parts), "Reading the rows")
        finally:
            pool.shutdown(cancel_futures=True)
        progress.check()
        return {c: Cells(list(spellings[c]), np.concatenate(codes[c])) for c in codes}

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

    def _cells(self, block: Block, frame: pd.DataFrame, columns: set[int]) -> dict[int, Cells]:
        # Marks for each column cost pandas more than fetching back those that it took as missing.
        cells_of = cache(lambda row: block[row].split(self.delimiter))
        found = {}
        for column in columns:
            codes, distinct = pd.factorize(np.asarray(frame[column]))
            places = {spelling: place for place, spelling in enumerate(distinct)}
            missing = np.flatnonzero(codes < 0)
            codes[missing] = [
                places.setdefault(cells_of(r)[column], len(places)) for r in missing.tolist()
            ]
            found[column] = Cells(list(places), codes)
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
