"""MNIST's format: one file holds the images, and another beside it their labels."""

import math
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import product
from pathlib import Path
from typing import BinaryIO

import numpy as np

from workbench.engine.data.reading.options import ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Records

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_PART = re.compile(r"images?|labels?", re.IGNORECASE)


def is_idx(file: BinaryIO) -> bool:
    start = file.read(4)
    file.seek(0)
    # Two zeros, the type of its cells, and the number of its axes.
    return re.match(rb"\0\0[\x08\x09\x0b-\x0e][\1-\4]", start) is not None


def names_labels(path: Path) -> bool:
    """Whether, by its name, this is the half of a pair that holds the labels."""
    parts = _PART.findall(path.name.lower())
    named_idx = path.name.lower().removesuffix(".gz").endswith((".idx", "-ubyte"))
    return named_idx and bool(parts) and parts[-1].startswith("label")


def read_idx(
    path: Path,
    file: BinaryIO,
    opened: Callable[[Path], AbstractContextManager[BinaryIO]],
    reading: Reading,
) -> Table:
    """Read a column for each pixel, and then the label. Either file of the pair can be given."""
    reading.form = "idx"
    own = _array(path, file)
    other_path = _partner(path, "images" if own.ndim == 1 else "labels")
    with opened(other_path) as other_file:
        other = _array(other_path, other_file)
    pair = [(own, path), (other, other_path)]
    (labels, label_path), (images, image_path) = sorted(pair, key=lambda one: one[0].ndim)
    if labels.ndim > 1 or images.ndim == 1 or len(labels) != len(images):
        raise ReadError(
            f"'{image_path.name}' and '{label_path.name}' are no pair: they hold "
            f"{_contents(images)} and {_contents(labels)}. Put the right two files in one folder."
        )
    lines, columns = images.reshape(len(images), -1), []
    for position, place in enumerate(product(*(range(1, n + 1) for n in images.shape[1:]))):
        reading.progress.report(position / lines.shape[1], "Reading the images")
        name = "_".join(("pixel", *map(str, place)))
        columns.append(Column(name, Kind.NUMERIC, _numbers(lines[:, position])))
    columns.append(Column("label", Kind.NUMERIC, _numbers(labels)).as_nominal())
    note = (
        f"'{image_path.name}' holds {_contents(images)}; the labels are from '{label_path.name}'."
    )
    return Table(_plain_name(image_path), tuple(columns), notes=(note,))


def _array(path: Path, file: BinaryIO) -> Records:
    if not is_idx(file):
        raise ReadError(f"'{path.name}' is not an IDX file. Get a new copy.")
    _, _, code, axes = file.read(4)
    sizes, kind = file.read(4 * axes), np.dtype(_TYPES[code])
    shape = [int.from_bytes(sizes[first : first + 4]) for first in range(0, 4 * axes, 4)]
    cells = file.read()
    if len(sizes) < 4 * axes or len(cells) != math.prod(shape) * kind.itemsize:
        raise ReadError(f"'{path.name}' is damaged or cut short. Get a new copy.")
    if not cells:
        raise ReadError(f"'{path.name}' is empty. Get a new copy.")
    check_size(shape[0], math.prod(shape[1:]) + 1)
    return np.frombuffer(cells, kind).reshape(shape)


def _partner(path: Path, part: str) -> Path:
    """The file whose name differs by this part, however it is packed, cased or punctuated."""
    name = _plain_name(path)
    if words := list(_PART.finditer(name)):
        name = name[: words[-1].start()] + part + name[words[-1].end() :]
        for other in sorted(path.parent.iterdir()):
            if other != path and other.is_file() and _key(_plain_name(other)) == _key(name):
                return other
        example = f"{name}-idx{1 if part == 'labels' else 3}-ubyte"
        advice = f"Put '{example}', gzipped or not, in the same folder."
    else:
        advice = "Name the two files alike, such as train-images.idx and train-labels.idx."
    raise ReadError(f"The {part} that go with '{path.name}' were not found. {advice}")


def _plain_name(path: Path) -> str:
    """train-images, for train-images-idx3-ubyte.gz or train-images.idx3-ubyte."""
    ending = r"([-._]idx\d?([-._][a-z]+)?)?( ?\(\d+\))?(\.gz)?$"
    return re.sub(ending, "", path.name, count=1, flags=re.IGNORECASE)


def _key(name: str) -> str:
    return re.sub(r"[\W_]|(?<=image|label)s", "", name.lower())


def _contents(array: Records) -> str:
    if array.ndim == 1:
        return counted(len(array), "label")
    return f"{counted(len(array), 'image')} of {' × '.join(map(str, array.shape[1:]))}"


def _numbers(cells: Records) -> Records:
    return np.where(np.isfinite(cells), cells.astype(np.float64), np.nan)
