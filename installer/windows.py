"""The Windows installer. Run on Debian, this builds it under Wine. It needs only Python."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from installer.names import COMMAND, FROZEN, ICONS, INSTALLER, TITLE, VERSION, announce, product_for
from installer.wine import Wine

_ADDED_FILES = ("uninstall.exe", r"_internal\installed-files.txt")


def make_setup(
    product: Path, frozen: Path = FROZEN / COMMAND, icon: Path = ICONS / "icon.ico"
) -> None:
    files = sorted(file for file in frozen.rglob("*") if file.is_file())
    names = [*(PureWindowsPath(file.relative_to(frozen)) for file in files), *_ADDED_FILES]
    with TemporaryDirectory() as folder:
        listing = Path(folder, "files.txt")
        listing.write_bytes("".join(f"{name}\r\n" for name in names).encode("utf-16-le"))
        values = {
            "TITLE": TITLE,
            "COMMAND": COMMAND,
            "VERSION": VERSION,
            "NUMBERS": ".".join(map(str, version_numbers())),
            "KILOBYTES": sum(file.stat().st_size for file in files) // 1024,
            "EVERY_FILE": frozen / "*",
            "FILES": listing,
            "ICON": icon,
            "PRODUCT": product,
        }
        options = ["-V2", "-WX", *(f"-D{name}={value}" for name, value in values.items())]
        settings = os.environ | {"LC_ALL": "C.UTF-8"}  # for names with accents
        command = [find_nsis(), *options, str(INSTALLER / "nsis" / "setup.nsi")]
        subprocess.run(command, env=settings, check=True)


def find_nsis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if compiler := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return compiler
    raise SystemExit("Install NSIS 3.08 or later, and run this command again.")


def version_numbers(version: str = VERSION) -> tuple[int, ...]:
    """Windows wants exactly four, and knows nothing of a suffix such as rc1."""
    release = re.split(r"[^\d.]", version)[0].strip(".")
    return (*map(int, release.split(".")), 0, 0, 0)[:4]


def version_details(name: str) -> object:
    """For PyInstaller: what the Properties of that executable and the Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo as info

    texts = {
        **dict.fromkeys(("ProductName", "FileDescription"), TITLE),
        **dict.fromkeys(("ProductVersion", "FileVersion"), VERSION),
        "OriginalFilename": f"{name}.exe",
        "LegalCopyright": "MIT licence",
    }
    english, unicode = 0x0409, 0x04B0
    entries = [info.StringStruct(*pair) for pair in texts.items()]
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=version_numbers(), prodvers=version_numbers()),
        [
            info.StringFileInfo([info.StringTable(f"{english:04X}{unicode:04X}", entries)]),
            info.VarFileInfo([info.VarStruct("Translation", [english, unicode])]),
        ],
    )


def build_under_wine() -> int:
    """Windows' Python freezes the program, and Debian's own NSIS packs it."""
    if status := Wine("bundle").python(["-m", "installer.build", "--unpacked"]):
        return status
    make_setup(product := product_for("windows", "amd64", "exe"))
    announce(product)
    return 0


if __name__ == "__main__":
    sys.exit(build_under_wine())
