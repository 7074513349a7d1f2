"""LIBSVM's sparse rows: a label, and then pairs of a column's number and its value."""

import io
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import numpy as np

from workbench.engine.data.reading.declared_roles import with_declared_roles
from workbench.engine.data.reading.options import ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.table import EXACT, Column, Kind, Role, Table
from workbench.engine.runtime.arrays import Floats

_ROW = re.compile(r"\s*[-+.\d][-+.,\deE]*+(?:\s++(?:qid|\d++):[-+.\w]++)*+\s*")
_PAIR = re.compile(r"\d+:\S+")
_CLOCK_TIME = re.compile(r"\d\d?:[0-5]\d")
_STUDIED_LINES = 20


def is_libsvm(start: str) -> bool:
    lines = (line.partition("#")[0] for line in start.split("\n", 1000)[:1000])
    rows = [line for line in lines if line.strip()][:_STUDIED_LINES]
    if not rows or not _ROW.fullmatch(rows[0]):
        return False
    # A damaged line among them is for the reader to name.
    fitting = [row for row in rows if _ROW.fullmatch(row)]
    pairs = (pair[0] for row in fitting for pair in _PAIR.finditer(row))
    return 2 * len(fitting) >= len(rows) and not all(map(_CLOCK_TIME.fullmatch, pairs))


def read_libsvm(name: str, pieces: Iterable[str], reading: Reading) -> Table:
    reading.form = "libsvm"
    text = "".join(pieces).encode()
    if not (loaded := _load(text, reading)):
        lines = text.splitlines(keepends=True)
        sound = bisect_left(
            range(1, len(lines)), True, key=lambda n: not _load(b"".join(lines[:n]), reading)
        )
        raise ReadError(
            "A LIBSVM row needs one number as its label, and then pairs such as 3:0.5, "
            "with their column numbers in rising order.",
            line=sound + 1,
        )
    matrix, labels, queries = loaded
    # New rows need not mention a training column that is 0 in all of them.
    trained = [int(heading) for heading in reading.headings or () if heading.isdecimal()]
    first = min(1, matrix.indices.min(initial=1), *trained)
    width = max([matrix.shape[1], *(number + 1 for number in trained)])
    check_size(len(labels), width)
    matrix.resize(len(labels), width)
    cells = matrix.T.toarray(order="C")
    columns = [_column(str(number), cells[number]) for number in range(first, width)]
    if len(queries) == len(labels):
        columns.append(_column("qid", queries.astype(np.float64)))
    reading.notes.append("These are LIBSVM rows. A value that a row leaves out was read as 0.")
    table = Table(name, (*columns, _column("label", labels)), notes=tuple(reading.notes))
    return with_declared_roles(table, {"qid": Role.GROUP}, reading)


def _load(text: bytes, reading: Reading) -> Any:
    """The sparse matrix, the labels and any query numbers; or None if a line is malformed."""
    from sklearn.datasets import load_svmlight_file

    reading.progress.check()
    try:
        # Columns go by their numbers as written, so that two files never count differently.
        return load_svmlight_file(io.BytesIO(text), zero_based=True, query_id=True)
    except (ValueError, OverflowError):
        return None


def _column(name: str, values: Floats) -> Column:
    values[np.isinf(values)] = np.nan
    return Column(name, Kind.NUMERIC, values, notation=EXACT)
