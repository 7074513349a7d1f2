"""Writing a file so that a full disk or a kill never harms the one that was there."""

from collections.abc import Iterable
from pathlib import Path

from workbench.engine.errors import UserError


def write_atomically(path: Path, pieces: Iterable[str]) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"'{path}' cannot be written: {error.strerror}.") from None
