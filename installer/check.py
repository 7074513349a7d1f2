"""Installs a built bundle as a user would, and has it test itself: python3 installer/check.py FILE

On Linux it needs root, to take the network away and to become an ordinary user. With a screen,
the second launch uses it. On Windows it ends by uninstalling, which removes your settings too.
It imports nothing of the project, so any Python 3.11 will do.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zlib import crc32

TITLE, COMMAND = "Ensemble Workbench", "ensemble-workbench"
AWKWARD = "Mes outils, été à Zürich"
NOBODY = 65534
IN_APPS = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\EnsembleWorkbench"
CLASSES = r"Software\Classes"
CREATE_SUSPENDED = 4
"""The program then counts as running for as long as the check needs, and does nothing."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The bundle failed its check. {otherwise}")


def run(*command: object) -> str:
    words = [str(word) for word in command]
    ended = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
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
    require(os.name == "nt", "On Debian, run: python3 -m installer.wine installer/check.py FILE")
    require(not registered(IN_APPS), f"It would replace your own {TITLE}. Uninstall that first.")
    os.environ["PATH"] = str(Path(os.environ["SYSTEMROOT"], "System32"))  # so with no Python
    place, before = scratch / AWKWARD, windows_entries()
    programs = [place / f"{name}.exe" for name in (TITLE, COMMAND)]

    print("== Install")
    mine = {place / "my table.csv": b"1", place / "_internal" / "my notes.txt": b"2"}
    in_the_way = {programs[1]: b"another program"}
    write_files(mine | in_the_way)
    install = f'"{setup}" /S /D={place}'  # NSIS wants the folder last, and without quotes.
    require_refusal(install, place, "another file is in the way")
    programs[1].unlink()
    require(subprocess.call(install) == 0, "It did not install.")
    require_entries(place)
    self_test([[program] for program in programs], scratch / "cache")
    use_commands(programs[1:], scratch)

    print("\n== Upgrade")
    installed, entries = contents(place), windows_entries()
    write_files({place / "_internal" / "earlier" / "library.dll": b"3"})
    with (place / "_internal" / "installed-files.txt").open("ab") as listing:
        listing.write("_internal\\earlier\\library.dll\r\n".encode("utf-16-le"))
    upgrade = f'"{setup}" /S'
    # The uninstaller starts a copy of itself and does not wait, unless it is given the folder.
    uninstall = f'"{shutil.copy(place / "uninstall.exe", scratch)}" /S _?={place}'
    for command in (upgrade, uninstall):
        for program in programs:
            with subprocess.Popen([program], creationflags=CREATE_SUSPENDED) as running:
                try:
                    require_refusal(command, place, f"{program.name} runs")
                    require(running.poll() is None, "The running program was ended.")
                finally:
                    running.kill()
        with (place / "_internal" / "earlier" / "library.dll").open("rb"):
            require_refusal(command, place, "one of its files is open")
    require(subprocess.call(upgrade) == 0, "It did not upgrade.")
    require(contents(place) == installed, "An upgrade gave other files than a first install.")
    require(windows_entries() == entries, "An upgrade changed the entries in Windows.")

    print("== Uninstall")
    local = Path(os.environ["LOCALAPPDATA"], COMMAND)
    write_files({local / "Cache" / "kernel": b"4", local / "Logs" / "workbench.log": b"5"})
    require(subprocess.call(uninstall) == 0, "It did not uninstall.")
    require(
        set(contents(place)) == {*mine, place / "_internal"}, "Other files than yours are left."
    )
    require(not any((local / name).exists() for name in ("Cache", "Logs")), "Its cache is left.")
    require(windows_entries() == before, "Entries in Windows are left, or were lost.")


def require_refusal(command: str, place: Path, reason: str) -> None:
    before = contents(place), windows_entries()
    require(subprocess.call(command) == 2, f"{command} did not refuse, although {reason}.")
    require((contents(place), windows_entries()) == before, f"It changed things, but {reason}.")


def require_entries(place: Path) -> None:
    entries = windows_entries()
    require(entries["Start menu"], "It is not in the Start menu.")
    in_apps = entries.get(rf"{IN_APPS}\UninstallString")
    require(in_apps == f'"{place / "uninstall.exe"}"', "It cannot be removed in Apps.")
    require(
        str(place) in str(entries.get(r"Environment\Path")).split(";"), "It is not on the Path."
    )
    for suffix in (".ewproject", ".ewmodel"):
        kind = entries.get(f"{CLASSES}\\{suffix}\\")
        opener = entries.get(f"{CLASSES}\\{kind}\\shell\\open\\command\\")
        require(opener == f'"{place / TITLE}.exe" "%1"', f"{suffix} files would not open.")


def windows_entries() -> dict[str, object]:
    """All that the installer may change outside its folder."""
    kinds = [f"EnsembleWorkbench.{kind}" for kind in ("Project", "Model", "Table")]
    kinds += [".ewproject", ".ewmodel", ".arff", ".csv"]
    keys = [IN_APPS, "Environment", *(f"{CLASSES}\\{kind}" for kind in kinds)]
    menu = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
    found = {name: value for key in keys for name, value in registered(key).items()}
    return found | {"Start menu": (menu / f"{TITLE}.lnk").exists()}


def registered(key: str) -> dict[str, object]:
    """The keys and values under one of the user's keys in the registry, by their paths."""
    found: dict[str, object] = {}
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            keys, values, _ = winreg.QueryInfoKey(opened)
            found[key] = None
            for name, value, _ in (winreg.EnumValue(opened, at) for at in range(values)):
                found[f"{key}\\{name}"] = value
            for at in range(keys):
                found |= registered(f"{key}\\{winreg.EnumKey(opened, at)}")
    return found


def contents(folder: Path) -> dict[Path, int | None]:
    """A checksum for each file, and None for each folder."""
    return {
        path: crc32(path.read_bytes()) if path.is_file() else None for path in folder.rglob("*")
    }


def write_files(files: dict[Path, bytes]) -> None:
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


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
