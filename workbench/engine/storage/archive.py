"""The zip that holds a model or a project: contents.json, and arrays/N.npy."""

import json
import logging
import math
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Generic, TypeVar

import numpy as np

from workbench.engine.runtime.arrays import Records
from workbench.engine.runtime.atomic import replacing
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.codec import Decoder, Encoder, Unknown
from workbench.engine.storage.registry import VERSION

T = TypeVar("T")

MOST_BYTES = 8_000_000_000
MOST_JSON_BYTES = 1_000_000_000

_CONTENTS = "contents.json"
_PREFIX = "ensemble-workbench-"


class Damaged(UserError):
    """The file itself is at fault, so that trying again cannot help."""


class _Refusal(UserError):
    pass


@dataclass(frozen=True)
class _Stoppable:
    """numpy moves an array a block at a time, so Stop need not wait for the end of a large one."""

    file: IO[bytes]
    progress: Progress

    def read(self, size: int = -1, /) -> bytes:
        self.progress.check()
        return self.file.read(size)

    def write(self, block: bytes) -> int:
        self.progress.check()
        return self.file.write(block)


@dataclass(frozen=True)
class FileKind(Generic[T]):
    noun: str
    suffix: str
    holds: type[T]

    def save(self, value: T, path: Path | str, progress: Progress | None = None) -> None:
        """Write the value. An existing file is replaced only when the new one is complete."""
        progress, encoder = progress or Progress(), Encoder()
        header = {"format": _PREFIX + self.noun, "version": VERSION}
        text = json.dumps(header | {"value": encoder.encode(value)}, allow_nan=False)
        sizes = np.cumsum([len(text), *(array.nbytes + 128 for array in encoder.arrays)])
        if sizes[-1] > MOST_BYTES or len(text) > MOST_JSON_BYTES:
            raise UserError(f"The {self.noun} is over {MOST_BYTES / 1e9:g} GB, too large to save.")
        with (
            replacing(Path(path)) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(_CONTENTS, text)
            for number, array in enumerate(encoder.arrays):
                progress.report(sizes[number] / sizes[-1], f"Saving the {self.noun}")
                with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as file:
                    stream = _Stoppable(file, progress)
                    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)

    def load(self, path: Path | str, progress: Progress | None = None) -> T:
        """Read and check a value, or raise a `UserError` that names the cause."""
        path, refusal_kind = Path(path), UserError
        try:
            with path.open("rb") as file:
                if file.read(2) != b"PK":
                    raise self._foreign()
                with zipfile.ZipFile(file) as archive:
                    return self._read(archive, progress or Progress())
        except Stopped:
            raise
        except _Refusal as refusal:
            cause = str(refusal)
        except Unknown as unknown:
            cause = (
                f"It uses {unknown}, which this Ensemble Workbench does not have. "
                "Upgrade, or open it with the program that saved it."
            )
        except MemoryError:
            cause = "There is not enough memory. Close other programs, and try again."
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            cause = f"{error.strerror}."
        except Exception as error:  # a damaged file can fail in any way at all
            logging.getLogger(__name__).info("Could not read %s", path, exc_info=error)
            refusal_kind, cause = Damaged, "It is damaged. Use another copy, or save it again."
        raise refusal_kind(f"The {self.noun} '{path.name}' cannot be opened. {cause}")

    def _read(self, archive: zipfile.ZipFile, progress: Progress) -> T:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if _CONTENTS not in sizes:
            raise self._foreign()
        if sum(sizes.values()) > MOST_BYTES or sizes[_CONTENTS] > MOST_JSON_BYTES:
            raise _Refusal(f"It unpacks to more than the limit of {MOST_BYTES / 1e9:g} GB.")
        # Without a hook the parser would hold the GIL, and so stall a window, until its end.
        stored = json.loads(archive.read(_CONTENTS), object_hook=lambda entry: entry)
        noun, version = str(stored.get("format")).removeprefix(_PREFIX), stored.get("version")
        if noun != self.noun:
            raise _Refusal(f"It is a {noun}.") if noun in ("model", "project") else self._foreign()
        if version > VERSION:
            raise _Refusal("It comes from a newer Ensemble Workbench. Upgrade to open it.")
        need(version >= 1)

        @cache
        def array(number: int) -> Records:
            progress.report(number / len(sizes), f"Opening the {self.noun}")
            with archive.open(f"arrays/{number}.npy") as file:
                try:
                    read = np.lib.format.read_array(_Stoppable(file, progress), allow_pickle=False)
                except MemoryError as error:  # a damaged header can ask for any size
                    need(math.prod(getattr(error, "shape", ())) <= sizes[file.name])
                    raise
                if file.read(1):  # reading to the end is also what verifies the checksum
                    raise ValueError("an array is longer than its shape")
            return np.ascontiguousarray(read)

        value = Decoder(version, array).decode(stored["value"])
        if not isinstance(value, self.holds):
            raise self._foreign()
        return value

    def _foreign(self) -> _Refusal:
        return _Refusal(
            f"It is not an Ensemble Workbench {self.noun}. Choose a {self.suffix} file."
        )
