"""Installs a built bundle as a user would, and has it test itself: python3 installer/check.py FILE

On Linux it needs root, to take the network away and to become an ordinary user. With a screen,
the second launch uses it. It imports nothing of the project, so any Python 3.11 will do.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

TITLE, COMMAND = "Ensemble Workbench", "ensemble-workbench"
AWKWARD = "Mes outils, été à Zürich"
NOBODY = 65534


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The bundle failed its check. {otherwise}")


def run(*command: object) -> str:
    ended = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, errors="replace"
    )
    print(ended.stdout, ended.stderr, sep="", end="", flush=True)
    require(ended.returncode == 0, f"{command} ended with {ended.returncode}.")
    return ended.stdout


def self_test(launches: Sequence[Sequence[object]], cache: Path) -> None:
    """The bundle brings its kernels, so no launch may compile one, in a helper or by itself."""
    for launch in launches:
        print("\n== Self-test", flush=True)
        output = run(*launch, "--self-test")
        require("The self-test passed." in output, "It did not say that it passed.")
        require("Compiled" not in output and not any(cache.rglob("*")), "It compiled kernels.")


def check_linux(archive: Path, scratch: Path) -> None:
    require(sys.platform == "linux" and os.geteuid() == 0, "Run this check as root, with sudo.")
    place, home, no_programs = scratch / AWKWARD, scratch / "home", scratch / "bin"
    for folder in (place, home, no_programs):
        folder.mkdir()
    run("tar", "--extract", "--file", archive, "--directory", place)
    run("chmod", "-R", "a+rX", scratch)
    run("chmod", "-R", "a-w", place)
    shutil.chown(home, NOBODY, NOBODY)
    program = place / COMMAND / COMMAND
    user = ["unshare", "--net", "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}"]
    user += ["--clear-groups", "env", "--ignore-environment", f"--chdir={home}", f"HOME={home}"]
    bare = [*user, f"PATH={no_programs}"]

    print("== The setting")
    run(*bare, "/bin/sh", "-c", '! test -w "$0" && ! command -v python3 python', program.parent)
    routes = run(*bare, "/bin/cat", "/proc/net/route").splitlines()[1:]
    require(not routes, "The network is still there.")

    screen = [f"DISPLAY={os.environ['DISPLAY']}"] if os.environ.get("DISPLAY") else []
    if screen and (key := os.environ.get("XAUTHORITY")):
        shutil.chown(shutil.copy(key, home / "key"), NOBODY)
        screen.append(f"XAUTHORITY={home / 'key'}")
    launches = ([*bare, program], [*bare, *screen, "LANG=C.UTF-8", program])
    self_test(launches, home / ".cache" / COMMAND)
    left = [path for path in home.rglob("*") if COMMAND in path.relative_to(home).as_posix()]
    require(not left, f"The self-test left {left} behind.")

    print("\n== The menu entry and the command line")
    run(*user, "PATH=/usr/bin:/bin", place / COMMAND / "add-to-menu")
    entry = (home / f".local/share/applications/{COMMAND}.desktop").read_text(encoding="utf-8")
    require(f'Exec="{program}" %f' in entry, "The menu entry starts something else.")
    use_commands([*bare, home / ".local/bin" / COMMAND], home)


def check_windows(setup: Path, scratch: Path) -> None:
    place = scratch / AWKWARD
    run(setup, "/VERYSILENT", "/SUPPRESSMSGBOXES", f"/DIR={place}")
    try:
        for suffix in (".ewproject", ".ewmodel"):
            kind = run("reg", "query", rf"HKCU\Software\Classes\{suffix}", "/ve").split()[-1]
            opener = run("reg", "query", rf"HKCU\Software\Classes\{kind}\shell\open\command")
            require(f"{TITLE}.exe" in opener, f"{suffix} files would not open.")
        self_test([[place / f"{name}.exe"] for name in (TITLE, COMMAND)], scratch / "cache")
        use_commands([place / f"{COMMAND}.exe"], scratch)
    finally:
        run(place / "unins000.exe", "/VERYSILENT")


def check_macos(image: Path, scratch: Path) -> None:
    place = scratch / AWKWARD
    run("hdiutil", "attach", "-readonly", "-nobrowse", "-mountpoint", place, image)
    try:
        run("codesign", "--verify", "--deep", place / f"{TITLE}.app")
        program = place / f"{TITLE}.app/Contents/MacOS" / COMMAND
        self_test([[program], [program]], scratch / "cache")
        use_commands([program], scratch)
    finally:
        run("hdiutil", "detach", "-force", place)


def use_commands(launch: Sequence[object], folder: Path) -> None:
    table, model = folder / "sizes.csv", folder / "sizes.ewmodel"
    rows = (f"{size},{size % 7},{'big' if size > 30 else 'small'}\n" for size in range(60))
    table.write_text("size,noise,kind\n" + "".join(rows) * 2, encoding="utf-8")
    run(*launch, "stack", table, "--json", "--save", model, "--report", folder / "report.pdf")
    run(*launch, "predict", model, table, "--output", folder / "predicted.csv")
    require((folder / "report.pdf").exists(), "The command line wrote no report.")
    require((folder / "predicted.csv").exists(), "The command line wrote no predictions.")


def main(arguments: list[str]) -> None:
    checks = {".xz": check_linux, ".exe": check_windows, ".dmg": check_macos}
    if len(arguments) != 1 or (product := Path(arguments[0]).resolve()).suffix not in checks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(scratch, "cache"))
        checks[product.suffix](product, Path(scratch))
    print(f"\n{product.name} passed every check.")


if __name__ == "__main__":
    main(sys.argv[1:])
