"""Where the program's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel holds the resources inside the package; a checkout has them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
