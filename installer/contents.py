"""What goes into the bundle, and what is left out. The self-test shows that nothing is lacking."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path, PurePath

from installer.bootstrap import QT_LIBRARIES
from installer.names import BUILD, COMMAND, KERNELS, ROOT

Entry = tuple[str, str, str]
"""PyInstaller's: the place in the bundle, the source, and the kind."""

_SCIKIT_LEARN_S_LEARNERS = (
    "_loss cluster covariance decomposition discriminant_analysis ensemble gaussian_process "
    "isotonic linear_model manifold metrics model_selection neighbors svm tree"
)
UNUSED_MODULES = [
    *("_curses", "_pyrepl", "curses", "readline", "tkinter", "pydoc_data", "lib2to3"),
    *("_ssl", "ssl", "_sqlite3", "sqlite3", "setuptools", "pkg_resources", "distutils"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "numba.pycc", "numba.tests"),
    *("pandas.io.formats.style", "pandas.plotting._matplotlib"),
    *("numba.cuda", "scipy.signal"),
    # The learners are our own: scikit-learn is there to read LIBSVM files.
    *(f"sklearn.{part}" for part in _SCIKIT_LEARN_S_LEARNERS.split()),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
]
# PyInstaller would find them only by way of modules that are left out.
_IMPORTED_BY_COMPILED_CODE = ("numba._devicearray", "sklearn.utils._vector_sentinel")

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)|iconengines/"
    r"|imageformats/(lib)?q(ico|jpeg|svg)\.|platformthemes/libqxdg"
    r"|platforminputcontexts/lib(compose|ibus)|wayland-decoration-client/"
    r"|wayland-shell-integration/libxdg"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|pyqtgraph/(examples|colors/maps/.*\.txt)"
    r"|sklearn/datasets/(data|descr|images)/"
    r"|/tests/|\.(pyi|pyx|pxd|pxi|tp|h|hpp|c|cpp|lib|a|build)$"
    r"|\.dist-info/(?!METADATA)"
)
# Every Linux desktop has these, and its drivers and fonts need its own versions.
_SYSTEM_S_OWN = {*QT_LIBRARIES} - {"libxkbcommon.so.0"} | {
    *("libX11.so.6", "libX11-xcb.so.1", "libfreetype.so.6", "libgcc_s.so.1"),
    *("libgthread-2.0.so.0", "libstdc++.so.6", "libz.so.1"),
}
# Stripping breaks the libraries that a wheel's builder has patched, so only these.
_WORTH_STRIPPING = re.compile(r"libllvmlite|libpython|lib-dynload/")


def modules_imported_by_name() -> list[str]:
    """Every module of ours, so that no list needs keeping up."""
    files = (file.relative_to(ROOT).with_suffix("") for file in (ROOT / "workbench").rglob("*.py"))
    ours = sorted(".".join(file.parts).removesuffix(".__init__") for file in files)
    return [*ours, *_IMPORTED_BY_COMPILED_CODE]


def own_data() -> list[tuple[str, str]]:
    """(source, folder in the bundle). The metadata is for `importlib.metadata.version`."""
    from PyInstaller.utils.hooks import copy_metadata

    needed = (text for text in distribution(COMMAND).requires or () if "extra ==" not in text)
    names = [COMMAND, "llvmlite", *(re.split(r"[^\w-]", text)[0] for text in needed)]
    word = Path(str(distribution("python-docx").locate_file("docx")))
    return [
        (str(word / "templates" / "default*.*"), "docx/templates"),
        # It opens parts/../templates, which Linux and macOS refuse unless that folder exists.
        (str(word / "parts" / "__init__.py"), "docx/parts"),
        (str(ROOT / "resources"), "workbench/resources"),
        (str(ROOT / "docs"), "workbench/docs"),
        (str(KERNELS), "workbench/engine/native/compiled"),
        *(pair for name in names for pair in copy_metadata(name)),
    ]


def without_unused(entries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in entries if is_used(PurePath(entry[0]).as_posix())]
    if sys.platform == "linux":
        kept = [_stripped(entry) for entry in _without_unlinked(kept)]
    return kept


def is_used(place: str) -> bool:
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.*)", place):
        return bool(_QT_PLUGINS.match(plugin[1]))
    return place.startswith("workbench/") or not _UNUSED_FILES.search(place)


def _without_unlinked(entries: list[Entry]) -> list[Entry]:
    """Drops the libraries that only a dropped plugin, or one of the system's own, would load."""
    libraries = {
        PurePath(place).name: source
        for place, source, kind in entries
        if kind == "BINARY" and not re.search("/plugins/|libllvmlite|libpython", place)
    }
    waiting = [
        source
        for place, source, kind in entries
        if kind in ("BINARY", "EXTENSION") and PurePath(place).name not in libraries
    ]
    while waiting:
        headers = subprocess.check_output(["objdump", "-p", waiting.pop()], text=True)
        for name in set(re.findall(r"NEEDED\s+(\S+)", headers)) - _SYSTEM_S_OWN:
            if name in libraries:
                waiting.append(libraries.pop(name))
    return [entry for entry in entries if PurePath(entry[0]).name not in libraries]


def _stripped(entry: Entry) -> Entry:
    place, source, kind = entry
    if kind not in ("BINARY", "EXTENSION") or not _WORTH_STRIPPING.search(place):
        return entry
    copy = BUILD / "stripped" / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", shutil.copy(Path(source), copy)], check=True)
    return place, str(copy), kind
