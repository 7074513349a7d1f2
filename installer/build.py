"""Builds the bundle for this system, into dist/. `bootstrap.py bundle` sets up and runs this."""

import os
import shutil
import subprocess
import sys

from installer import packing
from installer.icons import draw_icons
from installer.names import BUILD, FROZEN, INSTALLER, KERNELS, ROOT, announce
from installer.windows import find_nsis
from workbench.engine.native.processor import compiling_for, families_supported


def compile_kernels() -> None:
    """Compiling runs each kernel, so it is for the families that this computer can run."""
    shutil.rmtree(KERNELS, ignore_errors=True)
    KERNELS.mkdir(parents=True)
    for family in families_supported():
        print(f"Compiling the kernels for {family}.", flush=True)
        settings = compiling_for(family) | {"NUMBA_CACHE_DIR": str(KERNELS)}
        command = [sys.executable, "-m", "workbench.engine.warmup"]
        subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=True)
        (KERNELS / "ensemble-workbench").rename(KERNELS / family)
    for lock in KERNELS.rglob("*.lock"):
        lock.unlink()


def freeze() -> None:
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={FROZEN}"]
    command = [sys.executable, "-m", "PyInstaller", *options, f"--workpath={BUILD / 'work'}"]
    subprocess.run([*command, INSTALLER / "bundle.spec"], cwd=ROOT, check=True)


def main(arguments: list[str]) -> None:
    """With `--unpacked`, it ends at the frozen folder."""
    packs = arguments != ["--unpacked"]
    if packs and sys.platform == "win32":
        find_nsis()  # before the minutes of work
    compile_kernels()
    draw_icons()
    freeze()
    if packs:
        announce(packing.pack())


if __name__ == "__main__":
    main(sys.argv[1:])
