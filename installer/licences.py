"""The licence of everything in the bundle. The build stops if one cannot be found."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path, PurePath

from installer.contents import Entry
from installer.names import BUILD, COMMAND, INSTALLER, ROOT, TITLE

_NOTICE = re.compile(r"\.dist-info/(licenses/|licen[sc]e|copying|notice)", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")
"""Their wheels hold no licence, so installer/notices does."""


def gather_licences(entries: list[Entry]) -> list[Entry]:
    folder = BUILD / "licences"
    shutil.rmtree(folder, ignore_errors=True)
    for owner, files in dict(_notices(entries)).items():
        if not files:
            raise SystemExit(f"{owner} is in the bundle, but its licence was not found.")
        for name, file in files.items():
            (folder / owner / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / owner / name)
    found = (file for file in folder.rglob("*") if file.is_file())
    return [(str(file.relative_to(BUILD)), str(file), "DATA") for file in found]


def _notices(entries: list[Entry]) -> Iterator[tuple[str, dict[str, Path]]]:
    yield TITLE, {"LICENSE": ROOT / "LICENSE"}
    yield "Inter font", {"OFL.txt": ROOT / "resources/fonts/OFL.txt"}
    yield "Example tables", {"README.md": ROOT / "resources/examples/README.md"}
    yield "Qt", {file.name: file for file in (INSTALLER / "notices").iterdir()}
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    yield "Python", {file.name: file for home in homes for file in home.glob("LICENSE.txt")}
    owners = packages_distributions()
    packages = {re.split(r"[./\\]", place)[0] for place, _, _ in entries}
    names = {name for package in packages for name in owners.get(package, ())}
    for name in names - {COMMAND}:
        if name.lower().replace("-", "_") not in _QT:
            library = distribution(name)
            yield f"{library.name} {library.version}", _licence_files(library)
    for place, source, kind in entries:
        if sys.platform == "linux" and kind == "BINARY" and source.startswith(("/lib", "/usr/lib")):
            yield PurePath(place).name, _debian_notices(Path(source))


def _licence_files(library: Distribution) -> dict[str, Path]:
    files = (file for file in library.files or () if _NOTICE.search(file.as_posix()))
    return {
        "/".join(file.parts[1:]).removeprefix("licenses/"): Path(file.locate()) for file in files
    }


def _debian_notices(library: Path) -> dict[str, Path]:
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build on Debian or Ubuntu, which keep their libraries' licences at hand.")
    pattern = f"*/{library.parent.name}/{library.name}"
    owner = subprocess.check_output(["dpkg-query", "--search", pattern], text=True).split(":")[0]
    notice = Path("/usr/share/doc", owner, "copyright")
    if not notice.exists():
        return {}
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(encoding="utf-8"))
    return {file.name: file for file in (notice, *map(Path, cited)) if file.exists()}
