"""The PyInstaller spec for every system. build.py runs it."""

import os
import re
import sys
from importlib import resources
from pathlib import Path

from PIL import Image
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from desktop_app.support.licences import libraries

HERE, WORK = Path(CONF["specpath"]), Path(CONF["distpath"]).resolve()
sys.path.append(str(HERE))

from bundle import VERSION  # noqa: E402
from linux.installer import CARRIED  # noqa: E402

UNUSED_MODULES = [
    "readline",  # GPL
    *("ssl", "_ssl", "PySide6.QtNetwork"),  # the app uses no network
    *("curses", "sqlite3", "tkinter", "setuptools", "pkg_resources", "pydoc_data", "numpy.f2py"),
    *("core.estimator", "sklearn", "scipy", "lxml", "pyxform", "openpyxl"),  # an optional extra, and the tests' tools
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
]
WHOLE_PACKAGES = ("core", "desktop_app", "chardet", "pyreadstat", "wcwidth")  # they import by computed names
QT_LIBRARIES = "Core|DBus|Gui|OpenGL|PrintSupport|Svg|WaylandClient|Widgets|WlShellIntegration|XcbQpa"
QT_PLUGINS = (
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)|styles/|printsupport/|iconengines/|imageformats/(lib)?qsvg"
    r"|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus)|wayland-(decoration|shell)|.*plugin-wayland-egl"
)
UNUSED_FILES = re.compile(
    rf"(^|/)(lib)?Qt6?(?!{QT_LIBRARIES})[A-Z]\w*(\.|$)|^PySide6/(Qt/)?(translations|plugins/(?!{QT_PLUGINS}))"
    r"|mpl-data/(images|sample_data|fonts/(afm|pdfcorefonts))|\.dist-info/(direct_url|uv_\w+)\.json"
    r"|opengl32sw|^(api-ms-win|ucrtbase|icu\w*\.dll)"  # Windows 10 has these, or can do without
)
MAC_FILE_TYPES = {"nextdx": "model", "nextdx-case": "case", "nextdx-project": "project"}


def is_wanted(name, source, kind):
    from_system = kind == "BINARY" and source.startswith(("/lib", "/usr/lib"))
    if from_system and name not in CARRIED and not name.startswith("libpython"):
        return False
    return not UNUSED_FILES.search(Path(name).as_posix())


def carried_licences(binaries):
    missing = CARRIED.keys() - {name for name, _, _ in binaries}
    if missing:
        sys.exit("Install these first: sudo apt install " + " ".join(sorted(CARRIED[name] for name in missing)))
    return [(f"resources/licences/{p}.txt", f"/usr/share/doc/{p}/copyright", "DATA") for p in CARRIED.values()]


def draw_icons():
    reader = QImageReader(str(resources.files("resources") / "icons" / "nextdx.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(WORK / "nextdx.png"))
    Image.open(WORK / "nextdx.png").save(WORK / "nextdx.ico")


def program(name, console):
    return EXE(
        modules,
        # Matplotlib's hook would throw its list of fonts away, and search the whole system again, at every start.
        [script for script in analysis.scripts if script[0] != "pyi_rth_mplconfig"],
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        contents_directory="nextdx-files",
        icon=str(WORK / "nextdx.ico") if sys.platform == "win32" else None,
        version=windows_version() if sys.platform == "win32" else None,
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
    )


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"ProductName": "NextDx", "FileDescription": "NextDx", "ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def mac_properties():
    return {
        "LSMinimumSystemVersion": "14.0",
        "CFBundleDocumentTypes": [
            {"CFBundleTypeName": f"NextDx {kind}", "CFBundleTypeRole": "Editor", "CFBundleTypeExtensions": [suffix]}
            for suffix, kind in MAC_FILE_TYPES.items()
        ],
    }


draw_icons()
analysis = Analysis(
    [str(HERE / "launch.py")],
    datas=[
        *(file for package in ("resources", "core", "desktop_app") for file in collect_data_files(package)),
        *(folder for library in libraries() for folder in copy_metadata(library.name)),
    ],
    hiddenimports=[
        *(name for package in WHOLE_PACKAGES for name in collect_submodules(package) if name not in UNUSED_MODULES),
        "PySide6.QtSvg",
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
files = [entry for entry in analysis.binaries + analysis.datas if is_wanted(*entry)]
modules = PYZ(analysis.pure)
programs = [program("nextdx", console=sys.platform != "darwin")]
if sys.platform == "linux":
    files += carried_licences(files)
if sys.platform == "win32":  # a program either prints or opens without a console, so there are two
    programs.append(program("nextdx-window", console=False))
folder = COLLECT(*programs, files, name="NextDx")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="NextDx.app",
        icon=str(WORK / "nextdx.png"),
        bundle_identifier="org.nextdx.NextDx",
        version=VERSION,
        info_plist=mac_properties(),
    )
