"""A file's lines, kept in blocks of bytes: a string for each would cost as much as parsing."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.reading.hiding import PADDING, reveal
from workbench.engine.data.reading.options import ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.runtime.arrays import Bools, Ints


class Block:
    def __init__(self, text: str) -> None:
        """Each line of `text` ends in a line feed. `data` also has one before the first."""
        self.data = f"\n{text}".encode()
        self._feeds = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Block":
        return cls("\n".join([*lines, ""]))

    def __len__(self) -> int:
        return len(self._feeds) - 1

    def __getitem__(self, place: int) -> str:
        return self.data[self._feeds[place] + 1 : self._feeds[place + 1]].decode()

    def split(self) -> list[str]:
        return self.data.decode().split("\n")[1:-1]

    def part(self, start: int, stop: int) -> "Block":
        if start <= 0 and stop >= len(self):
            return self
        first, last = self._feeds[np.clip([start, stop], 0, len(self))]
        return Block(self.data[first + 1 : last + 1].decode())

    def odd_lines(self, delimiter: str, width: int, starts: str, ends: str, header: str) -> Ints:
        """Find the lines that are blank, uneven, copies of the header, or have such an end."""
        text, feeds = np.frombuffer(self.data, np.uint8), self._feeds
        # Delimiters are counted 64 characters at a time, ten times as fast as str.count.
        bits = np.packbits(text == ord(delimiter), bitorder="little")
        words = np.concatenate([bits, np.zeros(8 - len(bits) % 8, np.uint8)]).view("<u8")
        through = np.cumsum(np.bitwise_count(words), dtype=np.int64)
        after = np.bitwise_count(words[feeds >> 6] >> (feeds & 63).astype("u8"))
        odd = np.diff(through[feeds >> 6] - after) != width - 1
        first, last = text[feeds[:-1] + 1], text[feeds[1:] - 1]
        blank = f"\n{delimiter} \t\xa0"
        odd |= (
            _among(first, starts) | _among(last, ends) | _among(first, blank) & _among(last, blank)
        )
        if header and f"\n{header}\n".encode() in self.data:
            odd |= np.array(self.split(), object) == header
        return np.flatnonzero(odd)

    def spellings(self, delimiter: str, width: int, columns: list[int]) -> list[NDArray[np.bytes_]]:
        """The cells of these columns. Every line must have `width` cells."""
        data = self.data.replace(PADDING.encode(), b"") if b"\v" in self.data else self.data
        text = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero((text == ord(delimiter)) | (text == ord("\n")))
        starts = ends[:-1].reshape(-1, width).T[columns] + 1
        lengths = np.diff(ends).reshape(-1, width).T[columns] - 1
        longest = max(1, int(lengths.max(initial=0)))
        # An item of this view is the text from one character on, so one look-up copies a cell.
        onward = np.ndarray(len(data), f"S{longest}", data + bytes(longest), strides=(1,))
        cells = onward[starts]
        characters = cells.view(np.uint8).reshape(*cells.shape, longest)
        characters *= np.tri(longest + 1, longest, -1, np.uint8).take(lengths, axis=0)
        return list(np.strings.strip(cells) if b" " in data else cells)

    def zero_padded_columns(self, delimiter: str, width: int) -> list[int]:
        """Return the columns in which a cell starts with a zero and a digit, as in 007."""
        text = np.frombuffer(self.data, np.uint8)
        padded = np.flatnonzero((text[1:-1] == ord("0")) & (text[2:] >= ord("0")))
        padded = padded[_among(text[padded], f"{delimiter}\n ") & (text[padded + 2] <= ord("9"))]
        if not len(padded):
            return []
        ends = np.flatnonzero((text == ord(delimiter)) | (text == ord("\n")))
        cells = np.searchsorted(ends, padded, "right") - 1
        return [int(column) for column in np.unique(cells % width)]


def _among(text: NDArray[np.uint8], characters: str) -> Bools:
    table = np.zeros(256, bool)
    table[list(characters.encode())] = True
    return table[text]


class Lines:
    """As a context, it leaves in `reading` the lines that the import dialog is to show."""

    def __init__(self, blocks: Iterable[Block], reading: Reading) -> None:
        self._blocks, self._starts, self._reading = list[Block](), [0], reading
        for block in blocks:
            self._blocks.append(block)
            self._starts.append(len(self) + len(block))
            check_size(len(self), 1)

    def __enter__(self) -> "Lines":
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        refused = error.line if isinstance(error, ReadError) else 0
        for line in (*range(20, 100, 20), *self._reading.table_lines, refused, len(self)):
            for place in range(max(0, line - 21), min(line + 20, len(self))):
                self._reading.excerpt.setdefault(place + 1, reveal(f"|{self[place][:1000]}")[1:])

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, place: int) -> str:
        block = bisect_right(self._starts, place) - 1
        return self._blocks[block][place - self._starts[block]]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split() for block in self._blocks)

    def blocks(self, places: range) -> Iterator[tuple[int, Block]]:
        """Just these lines, each block with the place of its first."""
        for start, block in zip(self._starts, self._blocks, strict=False):
            if part := block.part(places.start - start, places.stop - start):
                yield max(start, places.start), part
