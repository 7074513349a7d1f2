"""Runs Windows' Python on Debian, under Wine: python3 -m installer.wine ARGUMENTS

    python3 -m installer.wine main.py --self-test
    python3 -m installer.wine -m pytest tests/cli
    python3 -m installer.wine installer/check.py dist/*.exe

The first use sets it up in build/, with the Windows wheels. That needs the network, and micromamba.
"""

import os
import re
import shutil
import subprocess
import sys
import venv
from collections.abc import Mapping, Sequence
from pathlib import Path

from installer.bootstrap import has_stamp, install, install_system_packages, requirements_digest
from installer.names import BUILD, ROOT

_PYTHON, _ICU = "3.11", "78"
_DEBIAN_PACKAGES = {
    "wine": ("wine", "wine64"),
    "xvfb-run": ("xvfb", "xauth"),
    "ld": ("binutils",),
    "makensis": ("nsis",),
}
"""For each program that is needed."""
_ONLY_ON_WINDOWS = {
    "test": ("colorama", "tzdata"),
    "bundle": ("pefile", "pywin32-ctypes", "tzdata"),
}
"""Even for another system, pip takes the dependencies that suit the one that it runs on."""
_WITHOUT_WHEELS = ("liac-arff",)
"""For another system, pip takes only wheels. These are plain Python, so it can make them first."""
_OVERRIDES = (
    "mscoree,mshtml=",  # Wine would ask to download .NET and a browser,
    "winemenubuilder.exe=",  # copy the Start menu to the Linux desktop,
    "winedbg.exe=",  # and wait for a click after a crash.
    "ucrtbase,mscms=native,builtin",
)


class Wine:
    """A Windows of its own, whose Python has this checkout and one of the project's extras."""

    def __init__(self, extra: str) -> None:
        self._extra = extra
        self._folder = BUILD / f"wine-{extra}"
        self._python = self._folder / "python"
        self.program = self._python / "python.exe"
        self._stamp, self._made_for = self._folder / "made-for", f"{ROOT} {requirements_digest()}"
        self._packages = self._python / "Lib" / "site-packages"
        self._system = self._folder / "prefix" / "drive_c" / "windows" / "system32"

    @property
    def is_set_up(self) -> bool:
        return has_stamp(self._stamp, self._made_for)

    def python(self, arguments: Sequence[str]) -> int:
        if not self.is_set_up:
            self._set_up()
        return self._run(["wine", str(self.program), *arguments])

    def _run(self, command: Sequence[str]) -> int:
        settings = os.environ | {
            "WINEPREFIX": str(self._folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
            "WINEPATH": f"Z:{self._python / 'Library' / 'bin'}",
            "LC_ALL": "C.UTF-8",
        }
        if platform := os.environ.get("QT_QPA_PLATFORM"):  # Wine passes on no QT_ variable.
            settings["WINEQT_QPA_PLATFORM"] = platform
        screen = [] if os.environ.get("DISPLAY") else ["xvfb-run", "--auto-servernum"]
        # Under Wine 8, Python cannot start unless each of its standard streams is a pipe.
        with subprocess.Popen(
            [*screen, *command],
            env=settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdin and process.stdout
            process.stdin.close()
            for line in process.stdout:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
        return process.returncode

    def _set_up(self) -> None:
        if not shutil.which("micromamba"):
            sys.exit("Install micromamba, which fetches Windows' Python, and run this again.")
        lacking = (names for tool, names in _DEBIAN_PACKAGES.items() if not shutil.which(tool))
        install_system_packages([name for names in lacking for name in names])
        print(f"Setting up Wine in {self._folder}. This needs the network.", flush=True)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        self._fetch_python()
        self._fetch_packages()
        if self._run(["sh", "-c", "wineboot --init && wine winecfg -v win10 && wineserver -w"]):
            sys.exit("Wine could not be set up, for the reason above.")
        self._add_what_wine_lacks()
        self._stamp.write_text(self._made_for, encoding="utf-8")

    def _fetch_python(self) -> None:
        create = ["micromamba", "create", "--quiet", "--yes", f"--prefix={self._python}"]
        source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
        install([*create, *source, f"python={_PYTHON}", f"icu={_ICU}"])
        # On Linux, micromamba puts pip in `lib`, which Wine cannot tell from `Lib`.
        shutil.rmtree(self._python / "lib", ignore_errors=True)
        shutil.copy(self._python / "LICENSE_PYTHON.txt", self._python / "LICENSE.txt")

    def _fetch_packages(self) -> None:
        """With a pip that runs on Linux, where the user's settings for the network hold."""
        venv.create(tools := self._folder / "pip", with_pip=True, symlinks=True)
        pip = [str(tools / "bin" / "pip"), "--disable-pip-version-check", "--quiet"]
        install([*pip, "wheel", "--no-deps", f"--wheel-dir={tools}", ".", *_WITHOUT_WHEELS])
        wanted = [f"{next(tools.glob('ensemble*.whl'))}[{self._extra}]", f"--find-links={tools}"]
        wanted += _ONLY_ON_WINDOWS[self._extra]
        for_windows = ["--platform=win_amd64", f"--python-version={_PYTHON}", "--only-binary=:all:"]
        place = [f"--target={self._packages}", "--no-compile"]
        install([*pip, "install", *for_windows, *place, *wanted])
        # Only the project's metadata stays. Its code is that of the checkout.
        shutil.rmtree(self._packages / "workbench")
        (self._packages / "checkout.pth").write_text(f"Z:{ROOT}\n", encoding="utf-8")

    def _add_what_wine_lacks(self) -> None:
        """Parts of Windows 10. As they lie in the system's folder, no bundle takes them in."""
        # Microsoft's C library, for numpy's complex numbers.
        (self._system / "ucrtbase.dll").unlink()
        shutil.copy(self._python / "ucrtbase.dll", self._system)
        # Random bytes, for python-calamine. The older function takes the same arguments.
        self._add_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
        # Unicode, for Qt. Windows has ICU without the version in its names.
        for file in (self._python / "Library" / "bin").glob("icu*"):
            if file.stem in (f"icuuc{_ICU}", f"icudt{_ICU}"):
                shutil.copy(file, self._system)
            file.unlink()
        qt = self._packages / "PySide6"
        used = _imported(qt / "Qt6Core.dll", "icuuc")
        self._add_library("icuuc", {name: f"icuuc{_ICU}.{name}_{_ICU}" for name in used})
        # The screen's colour profile, for Qt. Each function answers 0, so there is none.
        used = _imported(qt / "plugins" / "platforms" / "qwindows.dll", "mscms")
        self._add_library("mscms", dict.fromkeys(used, "kernel32.IsDebuggerPresent"))

    def _add_library(self, name: str, forwards: Mapping[str, str]) -> None:
        """One that only passes each call on to another library needs a linker, but no compiler."""
        exports, library = self._folder / f"{name}.def", self._system / f"{name}.dll"
        lines = [f"LIBRARY {library.name}", "EXPORTS", *map("=".join, forwards.items())]
        exports.write_text("\n".join(lines) + "\n", encoding="ascii")
        library.unlink(missing_ok=True)
        linker = ["ld", "-m", "i386pep", "--shared", "--entry=0"]
        subprocess.run([*linker, f"--output={library}", exports], check=True)


def _imported(program: Path, library: str) -> list[str]:
    """The functions that a Windows program takes from that library."""
    headers = subprocess.check_output(["objdump", "--private-headers", program], text=True)
    table = headers.partition(f"DLL Name: {library}.dll")[2].partition("\n\n")[0]
    return re.findall(r"^\s+[0-9a-f]+\s.*\s(\w+)\s*$", table, re.MULTILINE)


if __name__ == "__main__":
    sys.exit(Wine("test").python(sys.argv[1:]) if sys.argv[1:] else __doc__)
