"""The files of the statistical packages SPSS, Stata and SAS."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from workbench.engine.data.reading import readstat
from workbench.engine.data.reading.options import ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.reading.variables import Variable, columns_of
from workbench.engine.data.table import Table


class Format(NamedTuple):
    package: str
    reader: str
    """As in pyreadstat's `read_sav`."""
    beginning: bytes


_FORMATS = (
    Format("SPSS", "sav", rb"\$FL[23]@\(#\)|\$FL[23].{60}(?:[\2\3]\0{3}|\0{3}[\2\3])"),
    # Its mark follows 456 characters, in lines of 80.
    Format("SPSS", "por", rb".{456,480}S[\r\n]*P[\r\n]*S[\r\n]*S[\r\n]*PORT"),
    # Before Stata 13: the version, the byte order, and a 1.
    Format("Stata", "dta", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"),
    Format("SAS", "sas7bdat", rb"\0{12}\xc2\xea\x81\x60"),
    Format("SAS", "xport", rb"HEADER RECORD\*{7}LIB"),
)
_REFUSALS = {
    rb"\0{12}\xc2\xea\x81\x63": (
        "This SAS catalog holds only value labels. Open the .sas7bdat file that it goes with."
    ),
    rb"\*\*COMPRESSED\*\*": (
        "This file was made by SAS's PROC CPORT, which only SAS can read. "
        "Save the table as .sas7bdat, or with the XPORT engine."
    ),
    rb".{8}ENCRYPTEDSAV": "This SPSS file is locked with a password. Save a copy without one.",
}
_XPORT_RECORD = 80


def package_format(file: BinaryIO) -> Format | None:
    """The file's format, if it is one of these. Their relatives that cannot be read are refused."""
    start = file.read(512)
    file.seek(0)
    for beginning, refusal in _REFUSALS.items():
        if re.match(beginning, start, re.DOTALL):
            raise ReadError(refusal)
    return next((form for form in _FORMATS if re.match(form.beginning, start, re.DOTALL)), None)


def read_package(
    name: str,
    path: Path,
    file: BinaryIO,
    form: Format,
    opened: Callable[[Path], AbstractContextManager[BinaryIO]],
    reading: Reading,
) -> Table:
    reading.form = "package"
    # A transport file does not count its rows, so only its length shows that some are lost.
    if form.reader == "xport" and file.seek(0, io.SEEK_END) % _XPORT_RECORD:
        raise _damaged(path, form)
    file.seek(0)
    if not (parsed := readstat.parse(file, form.reader, reading)):
        raise _damaged(path, form)
    frame, metadata = parsed
    check_size(*frame.shape)
    if frame.empty:
        raise ReadError(f"'{path.name}' has no rows, so there is nothing to learn from.")
    label_sets = metadata.value_labels
    if form.package == "SAS" and (catalog := _catalog_beside(path)):
        with opened(catalog) as other:
            if not (parsed := readstat.parse(other, "sas7bcat", reading)):
                raise _damaged(catalog, form)
        label_sets = parsed[1].value_labels
        reading.notes.append(f"Value labels were looked up in '{catalog.name}'.")
    variables = list(_variables(frame, metadata, label_sets, reading))
    return Table(name, columns_of(variables, form.package, reading), notes=tuple(reading.notes))


def _damaged(path: Path, form: Format) -> ReadError:
    return ReadError(
        f"'{path.name}' is a file of {form.package}, but it is damaged or cut short. "
        f"Get a new copy, or save it again in {form.package}."
    )


def _catalog_beside(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    names = (f"{path.name.partition('.')[0]}.sas7bcat", "formats.sas7bcat")
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _variables(
    frame: Any, metadata: Any, label_sets: dict[str, Any], reading: Reading
) -> Iterator[Variable]:
    given = [name or f"column_{place}" for place, name in enumerate(frame.columns, 1)]
    for name, (key, cells) in zip(reading.distinct_names(given), frame.items(), strict=True):
        label_set = metadata.variable_to_label.get(key) or ""
        without_width = re.sub(r"[\d.]+$", "", label_set)
        yield Variable(
            name,
            cells,
            stored_as=metadata.readstat_variable_types.get(key, ""),
            shown_as=metadata.original_variable_types.get(key) or "",
            description=(metadata.column_names_to_labels.get(key) or "").strip(),
            value_labels=label_sets.get(label_set) or label_sets.get(without_width, {}),
            missing=[(ends["lo"], ends["hi"]) for ends in metadata.missing_ranges.get(key, ())],
        )
