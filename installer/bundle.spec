# PyInstaller's recipe. build.py runs it, once the kernels and icons are made.

import sys

from installer import contents
from installer.licences import gather_licences
from installer.names import COMMAND, ICONS, OLDEST_MACOS, OWN_FILES, ROOT, TITLE, VERSION
from installer.windows import version_details
from workbench.engine.data.reading import SUFFIXES

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.modules_imported_by_name(),
    datas=contents.own_data(),
    excludes=contents.UNUSED_MODULES,
    # Compiled kernels are found by a digest of their source.
    module_collection_mode={"workbench": "pyz+py"},
)
files = contents.without_unused([*found.binaries, *found.datas])
loader = ("PyInstaller", "", "EXECUTABLE")
files += gather_licences([loader, *found.pure, *files])
modules = PYZ(found.pure)


def executable(name, console):
    icon = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
    return EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(ICONS / icon),
        version=version_details(name) if sys.platform == "win32" else None,
        upx=False,
    )


executables = [executable(COMMAND, console=sys.platform != "darwin")]
if sys.platform == "win32":  # One program cannot both print and open with no console behind it.
    executables.append(executable(TITLE, console=False))
folder = COLLECT(*executables, files, name=COMMAND, upx=False)


def document_type(name, suffixes, rank):
    return {
        "CFBundleTypeName": name,
        "CFBundleTypeExtensions": [suffix[1:] for suffix in suffixes],
        "CFBundleTypeRole": "Editor" if rank == "Owner" else "Viewer",
        "CFBundleTypeIconFile": "icon.icns",
        "LSHandlerRank": rank,
    }


if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=str(ICONS / "icon.icns"),
        bundle_identifier="org.ensemble-workbench.app",
        version=VERSION,
        info_plist={
            "LSMinimumSystemVersion": OLDEST_MACOS,
            "CFBundleDocumentTypes": [
                *(document_type(name, [suffix], "Owner") for suffix, name in OWN_FILES.items()),
                document_type("Table", SUFFIXES, "Alternate"),
            ],
        },
    )
