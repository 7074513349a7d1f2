"""Where the program's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel and a bundle hold them inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _HOME / "resources"
DOCS = _HOME / "docs"
