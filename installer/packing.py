"""The frozen folder into the one file that a user downloads."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from installer.icons import DRAWING
from installer.names import COMMAND, FROZEN, ICONS, INSTALLER, ROOT, TITLE, product_for
from installer.windows import make_setup


def pack() -> Path:
    system, suffix, make = {
        "linux": ("linux", "tar.xz", _archive),
        "win32": ("windows", "exe", make_setup),
        "darwin": ("macos", "dmg", _disk_image),
    }[sys.platform]
    product = product_for(system, platform.machine(), suffix)
    make(product)
    return product


def _archive(product: Path) -> None:
    def for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    extras = {file.name: file for file in (INSTALLER / "linux").iterdir()}
    extras |= {f"{COMMAND}.svg": DRAWING, f"{COMMAND}.png": ICONS / "icon.png"}
    extras |= {"LICENSE": ROOT / "LICENSE"}
    with tarfile.open(product, "w:xz", preset=3) as archive:
        archive.add(FROZEN / COMMAND, COMMAND, filter=for_anyone)
        for name, file in extras.items():
            archive.add(file, f"{COMMAND}/{name}", filter=for_anyone)


def _disk_image(product: Path) -> None:
    disk = FROZEN / "disk"
    shutil.rmtree(disk, ignore_errors=True)
    # ditto keeps the links and attributes on which the app's signature depends.
    subprocess.run(["ditto", FROZEN / f"{TITLE}.app", disk / f"{TITLE}.app"], check=True)
    (disk / "Applications").symlink_to("/Applications")
    options = ["-volname", TITLE, "-fs", "HFS+", "-format", "ULMO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", disk, product], check=True)
